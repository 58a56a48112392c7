"""What every page of an event shares: who may see it, its tabs and its live updates."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property, wraps
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import URLPattern, path, reverse
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext
from django.views.decorators.http import require_safe

from players.models import Player
from tournaments.models import Enrolment, Entry, Stage, Tournament
from tournaments.queries.matches import next_matches
from web.refusals import Refusal
from web.time import now, now_ms

# Sent by js/tournament-live.js.
REVISION_HEADER = "Inarow-Revision"
# Names, presence and grace times change without a new revision, so pages also age out.
STALE_SECONDS = 20
# Ratings and the strength fit change for a while after the last result, so pages keep refreshing.
_AFTERMATH = timedelta(minutes=10)
_NO_SUCH = {
    "stage": gettext_lazy("There is no such stage in this tournament so far."),
    "round": gettext_lazy("There is no such round in this tournament so far."),
    "bracket": gettext_lazy("There is no such bracket in this tournament so far."),
    "crosstable": gettext_lazy("There is no such crosstable in this tournament so far."),
}


def find_event(request: HttpRequest, tournament_id: str) -> Tournament:
    visible = Tournament.objects.visible_to(request.user).select_related("variant", "organiser")
    event = visible.filter(pk=tournament_id).first()
    if event is None:
        # The same for a private event, whose existence is private too.
        if request.user.is_authenticated:
            raise Refusal(404, "not_found", _("There is no such tournament."))
        detail = _("There is no such tournament. If it is private, sign in first.")
        raise Refusal(404, "not_found", detail)
    return event


def number_in(fields: QueryDict, name: str) -> int | None:
    text = fields.get(name, "").strip()
    if not text:
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        # Translators: The name is that of a parameter in the address, such as "page", in English.
        raise Refusal(400, "invalid", _("The {name} must be a whole number.").format(name=name))
    return int(text)


@dataclass
class EventPage:
    request: HttpRequest
    event: Tournament
    behind: bool = False
    """Some panel is of an earlier revision, so the browser has to ask again."""

    @property
    def revision(self) -> str:
        if self.behind:
            return ""
        ended = self.event.finished_at
        ages = ended is None or now() - ended < _AFTERMATH
        return f"{self.event.revision}.{now_ms() // (STALE_SECONDS * 1000) if ages else 0}"

    @cached_property
    def stages(self) -> list[Stage]:
        return list(self.event.stages.all())

    @cached_property
    def begun(self) -> list[Stage]:
        return [stage for stage in self.stages if stage.status != Stage.Status.WAITING]

    @cached_property
    def mine(self) -> list[Entry]:
        """The entries of the viewer and of their bots."""
        me = self.request.user
        if not isinstance(me, Player):
            return []
        us = Player.objects.filter(Q(pk=me.pk) | Q(owner=me))
        entries = self.event.entries.filter(player__in=us).select_related("player")
        return list(entries.order_by("-player__kind", "pk"))

    @cached_property
    def helps(self) -> bool:
        me = self.request.user
        return me.is_authenticated and me.pk != self.event.organiser_id and self.event.helped_by(me)

    def stage_among(self, stages: list[Stage], what: str) -> Stage:
        """The stage that the address asks for, or else the latest."""
        wanted = number_in(self.request.GET, "stage")
        for stage in reversed(stages):
            if wanted in (None, stage.number):
                return stage
        raise Refusal(404, "unknown_stage", _NO_SUCH[what])

    @property
    def brackets(self) -> list[Stage]:
        return [stage for stage in self.begun if stage.rules.eliminates]

    @property
    def leagues(self) -> list[Stage]:
        """The stages that have a crosstable."""
        return [
            stage for stage in self.begun if not (stage.rules.eliminates or stage.rules.open_ended)
        ]

    def tabs(self) -> list[tuple[str, str]]:
        begun, two_seats = bool(self.begun), self.event.variant.seats == 2
        open_ended = self.stages[0].rules.open_ended
        shown = [
            ("tournament", _("Overview"), True),
            ("tournament-standings", _("Standings") if begun else _("Entrants"), True),
            ("tournament-rounds", _("Matches") if open_ended else _("Rounds"), begun),
            ("tournament-bracket", _("Bracket"), self.brackets),
            ("tournament-crosstable", _("Crosstable"), self.leagues),
            ("tournament-players", _("Players"), begun and self.event.teams),
            ("tournament-boards", pgettext("the games being played", "Boards"), begun),
            ("tournament-strength", pgettext("of play", "Strength"), begun and two_seats),
            ("tournament-log", pgettext("of changes to an event", "Log"), True),
        ]
        tabs = [(reverse(name, args=[self.event.pk]), text) for name, text, on in shown if on]
        for pk in self.graded[:1]:
            tabs.insert(1, (reverse("tournament-grade", args=[self.event.pk, pk]), _("My grade")))
        return tabs

    @cached_property
    def graded(self) -> list[int]:
        """The viewer's entries that a class's roster made. A bot has none of its owner's rights."""
        own = [entry for entry in self.mine if entry.player.person_id == self.request.user.pk]
        if not (own and self.event.is_graded):
            return []
        return list(Enrolment.objects.filter(entry__in=own).values_list("pk", flat=True))

    def render(self, template: str, **context: Any) -> HttpResponse:
        me = self.request.user
        entered = isinstance(me, Player) and any(entry.player == me for entry in self.mine)
        context |= {
            "page": self,
            "tournament": self.event,
            "manages": self.event.managed_by(me),
            "next_rows": next_matches(me, self.event) if isinstance(me, Player) and entered else [],
        }
        return render(self.request, f"tournaments/{template}.html", context)


def event_path(route: str, view: Callable[..., HttpResponse], name: str) -> URLPattern:
    """A page under an event's address. `view(page, ...)` runs only if the browser is behind."""

    @require_safe
    @wraps(view)
    def serve(request: HttpRequest, tournament_id: str, **arguments: Any) -> HttpResponse:
        page = EventPage(request, find_event(request, tournament_id))
        unchanged = request.headers.get(REVISION_HEADER) == page.revision
        response = HttpResponse(status=204) if unchanged else view(page, **arguments)
        patch_cache_control(response, private=True, no_cache=True)
        patch_vary_headers(response, [REVISION_HEADER])
        return response

    return path(f"tournaments/<str:tournament_id>/{route}", serve, name=name)
