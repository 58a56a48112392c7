from collections import defaultdict
from typing import ClassVar

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from players import likeness, visibility
from tournaments.models.stage import Stage
from tournaments.models.tournament import Tournament, between
from web.time import now, now_ms


class Entrants(models.Manager["Entry"]):
    def get_queryset(self) -> models.QuerySet["Entry"]:
        return super().get_queryset().filter(is_reference=False)


class Entry(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        WITHDRAWN = "withdrawn", pgettext_lazy("an entry's status", "Withdrawn")
        DISQUALIFIED = "disqualified", pgettext_lazy("an entry's status", "Disqualified")

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    player = models.ForeignKey("players.Player", models.PROTECT, related_name="entries")
    alias = models.CharField(max_length=100, blank=True)
    seed = models.PositiveIntegerField(null=True, blank=True, validators=between(1, 1_000_000))
    # The organiser's figure, which seeds the entry in place of the site's rating.
    rating = models.FloatField(null=True, blank=True, validators=between(-10_000, 10_000))
    status = models.CharField(max_length=12, choices=Status.choices, default=Status.ACTIVE)
    left_stage = models.PositiveSmallIntegerField(null=True, blank=True)
    # A reference needs an entry to stand in a lineup, but is no entrant.
    is_reference = models.BooleanField(default=False)
    checked_in = models.BooleanField(default=False)
    # Why a withdrawn entry is out: it was left out at the start, and did not choose to leave.
    missed_check_in = models.BooleanField(default=False)
    # The submission that plays for a bot, set as it begins a hosted event and null otherwise.
    # It is empty while the bot has none that is ready.
    hosted_version = models.CharField(max_length=64, null=True, blank=True)  # noqa: DJ001
    # A person is paired from a queue only until this moment. See services.scheduling.queue.
    looking_until_ms = models.BigIntegerField(default=0)
    # Until this moment a queue passes the entrant over, present or not.
    paused_until_ms = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(default=now)

    team = models.ForeignKey("Team", models.CASCADE, null=True, blank=True, related_name="members")
    board_order = models.PositiveSmallIntegerField(default=0)
    # It is out only because its team is, and so returns with the team.
    left_with_team = models.BooleanField(default=False)

    free_slots = 0  # not stored: set by queries.availability.with_room
    namesakes: set[int] | None = None  # not stored: set by a page that shows several events

    # `objects`, and so `tournament.entries`, leaves out the references.
    objects: ClassVar[Entrants] = Entrants()
    everyone: ClassVar[models.Manager["Entry"]] = models.Manager()

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="entry_once")]

    def __str__(self) -> str:
        return self.plain_label

    @property
    def label(self) -> str:
        """The name for pages: `Sam Lee (@sam-lee-2)` if it could be taken for someone else's."""
        player = self.player
        if player.is_hidden or self._alias_is_hidden:
            return player.shown_label
        namesakes = self.namesakes
        if namesakes is None:
            namesakes = visibility.once_per_viewer(namesakes_in, self.tournament_id)
        # An organiser chose the alias, so it only has to differ from the other entrants' names.
        alike = self.pk in namesakes or (player.has_namesake and not self.alias)
        return likeness.told_apart(self.plain_label, player.name, alike)

    @property
    def plain_label(self) -> str:
        """The name for data that gives the account name as well."""
        # A roster's alias is the person's real name, so it is hidden along with the account.
        if self.player.is_hidden or self._alias_is_hidden:
            return self.player.plain_label
        return self.alias or self.player.plain_label

    def seat_label(self, t: Tournament) -> str:
        """The name that a game stores, which is the same for every viewer."""
        player = self.player.merged_into or self.player
        hidden = t.hides_names and player.kind == player.Kind.BOT
        return player.label if hidden else self.alias or player.label

    @property
    def _alias_is_hidden(self) -> bool:
        of_a_bot = bool(self.alias) and self.player.kind == self.player.Kind.BOT
        return of_a_bot and visibility.once_per_viewer(_hides_names, self.tournament_id)

    @property
    def is_active(self) -> bool:
        return self.status == self.Status.ACTIVE

    @property
    def is_paused(self) -> bool:
        return self.paused_until_ms > now_ms()

    def get_status_display(self) -> str:  # type: ignore[no-redef]
        if self.status == self.Status.WITHDRAWN and self.missed_check_in:
            return _("Missed check-in")
        if self.status == self.Status.WITHDRAWN and self.hosted_version == "":
            return _("No working submission")
        return str(self.Status(self.status).label)


def _hides_names(tournament_id: str) -> bool:
    hiding = Tournament.objects.hiding_names_from(visibility.viewer())
    return hiding.filter(pk=tournament_id).exists()


def namesakes_in(*tournament_ids: str) -> set[int]:
    """Entries that look like another of their event. A tag must not give away a hidden one."""
    entries = Entry.objects.filter(tournament__in=tournament_ids, player__closed_at=None)
    looks = ("player__label_look", "player__name_look")
    rows = entries.values_list("tournament", "pk", "player", "player__listed", "alias", *looks)
    events = defaultdict(list)
    for event, pk, player, listed, alias, label_look, name_look in rows:
        if listed or visibility.knows(player):
            shown = likeness.look(alias) if alias else label_look
            events[event].append(likeness.Named(pk, shown, name_look))
    return {pk for field in events.values() for pk in likeness.namesakes(field)}


class Absence(models.Model):
    """A requested bye in one round. `points` is 0, or 0.5 for what a draw scores."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="absences")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="absences")
    round = models.PositiveIntegerField()
    points = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["stage", "round", "entry"], name="absence_once")
        ]

    def __str__(self) -> str:
        return f"{self.entry} in round {self.round}"
