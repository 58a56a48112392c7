"""What a merge does with entries.

An account has one entry in an event. Where both accounts have one and the event has begun, its
pairings and standings must stay as they were played. So the kept account gets the entry that is
still active, or else has played more, and the other stays with the closed duplicate.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.services import reassigning
from players.services import references
from players.services.merge_parts import Part, Preview, fill_blanks
from tournaments import store
from tournaments.formats.registry import keys_with
from tournaments.models import Booking, Entry, MatchGame, Tournament
from tournaments.models.tournament import TournamentQuerySet
from tournaments.services import jobs
from tournaments.services.locking import locked

_NOBODY = 0


class Entries(Part):
    def _events(self) -> TournamentQuerySet:
        entered = Entry.everyone.filter(player=self.duplicate).values("tournament")
        return Tournament.objects.filter(pk__in=entered).order_by("pk")

    def _unfinished(self) -> QuerySet[Tournament]:
        return self._events().exclude(status__in=Tournament.OVER)

    def hold(self) -> None:
        for event_id in self._unfinished().values_list("pk", flat=True):
            store.lock(event_id)

    def describe(self, preview: Preview) -> None:
        events = list(self._events().order_by("-created_at", "pk"))
        visible = set(self._events().visible_to(preview.viewer).values_list("pk", flat=True))
        names = {t: t.name if t.pk in visible else _("A private event") for t in events}
        preview.name("entries", _("Entries"), names.values())
        for kind, label, rows in (
            ("events_organised", _("Events that it organises"), self.duplicate.tournaments),
            ("events_helped", _("Events that it helps at"), self.duplicate.events_helped),
            ("teams_captained", _("Teams that it captains"), self.duplicate.teams_captained),
        ):
            preview.count(kind, label, rows.count())
        shared = Entry.everyone.filter(player=self.kept, tournament__in=self._events())
        shared_ids = set(shared.values_list("tournament", flat=True))
        for t in events:
            if t.pk in shared_ids:
                self._describe_shared(preview, t, names[t])
        # Between two games of a match, no game is running.
        playing = Booking.objects.filter(slot__isnull=False)
        mid_match = playing.filter(player=self.duplicate) | playing.filter(entry__in=shared)
        if mid_match.exists() and "running_game" not in dict(preview.obstacles):
            preview.refuse("running_game", _("A match is being played. Let it end first."))

    def _describe_shared(self, preview: Preview, t: Tournament, name: str) -> None:
        entries = self._entries_in(t)
        if _can_fold(t, entries):
            note = _("Both are entered in “{event}”. The two entries become one.")
            preview.notes.append(note.format(event=name))
        elif t.status not in Tournament.OVER and all(entry.is_active for entry in entries):
            detail = _("Both are playing in “{event}”. Withdraw one, or wait until it is over.")
            preview.refuse("both_entered", detail.format(event=name))
        else:
            second = _main_first(t, entries)[1].player
            note = _(
                "Both took part in “{event}”. Its standings stay as they are, "
                "with the row of {name} under “Merged account”."
            )
            preview.notes.append(note.format(event=name, name=second))

    def _entries_in(self, t: Tournament) -> list[Entry]:
        """The kept account's first."""
        entries = Entry.everyone.filter(tournament=t, player__in=[self.kept, self.duplicate])
        return sorted(entries, key=lambda entry: entry.player_id != self.kept.pk)

    def begin(self) -> None:
        """These cannot wait, since a closed account is withdrawn from its events."""
        for t in self._unfinished():
            self._move_entry(t)
            jobs.serve_event(t.pk)

    def move(self) -> Iterator[None]:
        for event_id in self._events().values_list("pk", flat=True):
            with locked(event_id) as t:
                self._move_entry(t)
            yield

    def _move_entry(self, t: Tournament) -> None:
        entries = self._entries_in(t)
        if len(entries) < 2:
            for entry in entries:
                _give(entry, self.kept.pk)
        elif _can_fold(t, entries):
            _fold(*entries)
        else:
            main, second = _main_first(t, entries)
            # No two entries may share a player even for a moment, so one steps aside first.
            _give(second, _NOBODY)
            _give(main, self.kept.pk)
            _give(second, self.duplicate.pk, alias="")

    def left_behind(self) -> list[QuerySet[Any]]:
        own = Entry.everyone.filter(player=self.kept).values("tournament")
        second = Entry.everyone.filter(player=self.duplicate, tournament__in=own)
        return [second, Booking.objects.filter(entry__in=second)]


def _can_fold(t: Tournament, entries: list[Entry]) -> bool:
    """Only the organiser can say which of two places in teams, or which role, is meant."""
    return t.started_at is None and not any(e.is_reference or e.team_id for e in entries)


def _fold(staying: Entry, other: Entry) -> None:
    fill_blanks(staying, other, ["alias", "seed", "rating"])
    staying.checked_in |= other.checked_in
    if other.status == Entry.Status.DISQUALIFIED or staying.status == Entry.Status.WITHDRAWN:
        staying.status, staying.left_stage = other.status, other.left_stage
    list(references.repoint(other, staying))
    other.delete()
    staying.save()


def _main_first(t: Tournament, entries: list[Entry]) -> list[Entry]:
    lineups = MatchGame.objects.filter(match__tournament=t, void=False).values_list("match__lineup")
    games = Counter(entry_id for (lineup,) in lineups for entry_id in lineup)
    goes_on = t.status not in Tournament.OVER
    return sorted(entries, key=lambda entry: (goes_on and not entry.is_active, -games[entry.pk]))


def _give(entry: Entry, player_id: int, **changes: Any) -> None:
    Entry.everyone.filter(pk=entry.pk).update(player=player_id, **changes)
    Booking.objects.filter(entry=entry).update(player=player_id)


def _terms_of(event_ids: Collection[str]) -> dict[str, reassigning.Terms]:
    events = Tournament.objects.filter(pk__in=event_ids).select_related("organiser")
    comparisons = set(events.filter(stages__format__in=keys_with("is_comparison")))
    return {
        t.pk: reassigning.Terms(
            t.organiser_id if t.organiser.is_organiser else None, t in comparisons
        )
        for t in events
    }


reassigning.terms_finders.append(_terms_of)

PARTS = [Entries]
