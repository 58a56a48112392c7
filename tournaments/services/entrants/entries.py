"""Entering an event."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.services.play.start import require_able
from players.models import Player
from tournaments.formats.size import MAX_ENTRIES
from tournaments.models import Entry, Stage, Tournament
from tournaments.queries.advice import check_field
from tournaments.queries.references import references_in
from tournaments.services import jobs, rights
from tournaments.services.entrants import viewers, withdrawals
from tournaments.services.event_log import log
from tournaments.services.locking import locked, managing
from tournaments.services.matchplay import programs
from tournaments.services.rights import System
from tournaments.services.validation import check_fields, why_refused
from web.refusals import Refusal
from web.wording import number


@dataclass(frozen=True)
class Entrant:
    player: Player
    seed: int | None = None
    rating: float | None = None
    alias: str = ""
    provisional: bool = False
    """A bot that may still say that it follows the variant's procedure. Until then it is absent."""
    for_a_team: bool = False
    """The caller puts the entry in a team, and has seen to the room for that team."""


def enter(
    actor: Player | System,
    tournament: Tournament,
    player: Player,
    *,
    seed: int | None = None,
    rating: float | None = None,
    code: str = "",
) -> Entry:
    """Enter a player, or bring back one who withdrew."""
    rights.require_may_act_for(actor, tournament, player)
    if seed is not None or rating is not None:
        rights.require_manager(actor, tournament)
    with locked(tournament) as t:
        if earlier := t.entries.filter(player=player).first():
            if earlier.is_active:
                detail = _("{name} is already entered.").format(name=player.name)
                raise Refusal(409, "already_entered", detail)
            return withdrawals.rejoin(actor, t, player)
        if not (rights.manages(actor, t) or t.teams):
            _check_access(t, player, code)
        return _add(actor, t, [Entrant(player, seed, rating)])[0]


def enter_many(
    actor: Player | System, tournament: Tournament, entrants: Sequence[Entrant]
) -> list[Entry]:
    """Enter all who are not in yet, or nobody."""
    with managing(actor, tournament) as t:
        seen = set(t.entries.values_list("player", flat=True))
        new = []
        for entrant in entrants:
            if entrant.player.pk not in seen:
                seen.add(entrant.player.pk)
                new.append(entrant)
        return _add(actor, t, new) if new else []


def edit_entry(actor: Player | System, entry: Entry, **changes: Any) -> Entry:
    """Change `seed`, `rating` or `alias`. The first two are frozen at the start."""
    with managing(actor, entry.tournament) as t:
        entry = rights.entry_of(t, entry.player)
        for field in ("seed", "rating", "alias"):
            if field in changes and changes[field] != getattr(entry, field):
                if field != "alias":
                    rights.require_open(t)
                setattr(entry, field, changes[field])
        check_fields(entry)
        entry.save(update_fields=["seed", "rating", "alias"])
        return entry


def check_in(
    actor: Player | System, tournament: Tournament, player: Player, present: bool = True
) -> Entry:
    if not rights.helps(actor, tournament):
        rights.require_may_act_for(actor, tournament, player)
    with locked(tournament) as t:
        rights.require_open(t)
        entry = rights.entry_of(t, player)
        mark_present(actor, t, entry, present)
        return entry


def mark_present(actor: Player | System, t: Tournament, entry: Entry, present: bool) -> None:
    """The caller has checked the actor's rights, and holds the lock."""
    if entry.checked_in != present:
        entry.checked_in = present
        entry.save(update_fields=["checked_in"])
        if not (rights.is_self_or_owner(actor, entry.player) or rights.manages(actor, t)):
            log(t, actor, "checked_in" if present else "checked_out", entry=entry)


def enter_present(actor: Player, t: Tournament, player: Player) -> Entry:
    """A new entry that is checked in. The caller has checked rights, and holds the lock."""
    [entry] = _add(actor, t, [Entrant(player)])
    entry.checked_in = True
    entry.save(update_fields=["checked_in"])
    return entry


def check_in_everyone(actor: Player | System, tournament: Tournament) -> None:
    with managing(actor, tournament) as t:
        rights.require_open(t)
        t.entries.filter(status=Entry.Status.ACTIVE).update(checked_in=True)


def lets_players_enter(t: Tournament) -> bool:
    """Whether, as far as the settings go, players can enter without the organiser."""
    late = t.status in Tournament.LIVE and not (t.late_entry or t.stage().rules.open_ended)
    return t.access != Tournament.Access.PRIVATE and not (late or t.teams)


def why_closed(t: Tournament) -> str:
    """Why even the organiser could enter nobody now; empty if there is room for one more."""
    return why_refused(require_room, t, 1)


def _check_access(t: Tournament, player: Player, code: str) -> None:
    if t.access == Tournament.Access.PRIVATE:
        raise Refusal(403, "private_event", _("Only the organiser enters players in this event."))
    if t.access == Tournament.Access.CODE and not secrets.compare_digest(
        code.strip().casefold().encode(errors="replace"), t.code.casefold().encode()
    ):
        detail = _("This event needs the invitation code from its organiser.")
        raise Refusal(403, "wrong_code", detail)
    if not lets_players_enter(t):
        detail = _("This event has started and takes no late entries.")
        raise Refusal(409, "entries_closed", detail)
    rights.require_allowance(t, player)


def admissible(t: Tournament, entrants: Sequence[Entrant]) -> list[Entry]:
    """Unsaved entries for these newcomers, unless the event refuses them. Writes nothing."""
    if not t.teams:
        require_room(t, len(entrants))
    elif not all(each.for_a_team for each in entrants):
        detail = _("This is a team event. Its organiser enters each player as part of a team.")
        raise Refusal(409, "team_event", detail)
    rights.require_active_accounts([each.player for each in entrants if each.player.pk])
    references = {entry.player_id for entry in references_in(t).values()}
    for player in (each.player for each in entrants if each.player.pk in references):
        detail = _("{name} is a reference in this event, so it cannot be an entrant too.")
        raise Refusal(409, "is_reference", detail.format(name=player.name))
    return [_build(t, entrant) for entrant in entrants]


def require_room(t: Tournament, newcomers: int) -> None:
    """For so many more competitors."""
    rights.require_not_over(t)
    stages, late = list(t.stages.all()), t.status in Tournament.LIVE
    first = stages[0]
    if late and not first.rules.takes_late_entries:
        detail = _("The {format} format takes no entries after the start.")
        raise Refusal(409, "entries_closed", detail.format(format=first.rules.label))
    if late and (first.status != Stage.Status.RUNNING or first.rounds_paired == first.rounds):
        raise Refusal(409, "entries_closed", _("No round is left that a newcomer could play in."))
    field = t.competitors.filter(status=Entry.Status.ACTIVE).count() + newcomers
    limit = t.max_entries or MAX_ENTRIES
    if field > limit:
        detail = ngettext(
            "This event takes at most {count} entrant.",
            "This event takes at most {count} entrants.",
            limit,
        ).format(count=number(limit))
        raise Refusal(409, "tournament_full", detail)
    if late:
        check_field(t, stages, field, starting=False)


def _add(actor: Player | System, t: Tournament, entrants: Sequence[Entrant]) -> list[Entry]:
    entries = admissible(t, entrants)
    Entry.objects.bulk_create(entries)
    viewers.add_viewers(t, entries)
    if t.status in Tournament.LIVE and not t.teams:
        programs.pin(t, entries)
        first = t.stage(1)
        first.seeds += [entry.pk for entry in entries]
        first.save(update_fields=["seeds"])
        for entry in entries:
            log(t, actor, "entered", entry=entry)
        jobs.serve_event(t.pk)
    return entries


def _build(t: Tournament, entrant: Entrant) -> Entry:
    player = entrant.player
    human = player.kind == Player.Kind.HUMAN
    if t.admits == (Tournament.Admits.BOTS if human else Tournament.Admits.HUMANS):
        if human:
            detail = _("This event is for bots; {name} is not one.")
        else:
            detail = _("This event is for humans; {name} is not one.")
        raise Refusal(403, "not_admitted", detail.format(name=player.name))
    if not (entrant.provisional or t.hosted):
        require_able(t.variant.rules, [player])
    entry = Entry(
        tournament=t,
        player=player,
        seed=entrant.seed,
        rating=entrant.rating,
        alias=entrant.alias,
        checked_in=t.status in Tournament.LIVE or player.kind == Player.Kind.HOUSE,
    )
    check_fields(entry)
    return entry
