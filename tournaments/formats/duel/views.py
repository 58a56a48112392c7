"""The page on which a bot author starts a duel, and the panel that follows one."""

from functools import partial
from typing import Any

from django import forms
from django.db.models import Case, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from games.house import LEVELS
from games.models import Variant
from games.models.clock import Clock
from games.rules.words import numeral
from players.models import Player
from players.pages import personal_page
from players.presence import is_present
from tournaments.formats.duel.evidence import MOST_PAIRS
from tournaments.formats.duel.format import DEFAULTS, Duel
from tournaments.formats.duel.queries import progress_of
from tournaments.formats.duel.starting import start_duel
from tournaments.models import Tournament
from tournaments.openings.lists import OPENINGS_HELP
from tournaments.services.advancing import lifecycle
from web.forms import refusals_on

LISTED = 20
_SCORES = ("0", "½", "1", "1½", "2")


class DuelForm(forms.Form):
    variant = forms.ModelChoiceField(
        Variant.objects.filter(seats=2),
        label=gettext_lazy("Variant"),
        to_field_name="slug",
        initial="gomoku",
        empty_label=None,
    )
    seconds = forms.FloatField(
        label=gettext_lazy("Seconds a move"), initial=2, min_value=0.1, max_value=600
    )
    elo1 = forms.FloatField(
        label=gettext_lazy("Gain to look for, in Elo"),
        initial=DEFAULTS["elo1"],
        min_value=1,
        max_value=1000,
        help_text=gettext_lazy("Half the gain takes about four times the games."),
    )
    max_pairs = forms.IntegerField(
        label=gettext_lazy("Most pairs of games"),
        initial=DEFAULTS["max_pairs"],
        min_value=1,
        max_value=MOST_PAIRS,
    )
    openings = forms.CharField(
        label=gettext_lazy("Openings (optional)"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 3, "spellcheck": "false"}),
        help_text=format_lazy(
            "{} {}", gettext_lazy(OPENINGS_HELP), gettext_lazy("Leave it empty for generated ones.")
        ),
    )
    private = forms.BooleanField(
        label=gettext_lazy("Keep the duel and its games private"), required=False
    )

    def __init__(self, owner: Player, *args: Any) -> None:
        super().__init__(*args)
        level = Case(*(When(name=name, then=each.number) for name, each in LEVELS.items()))
        players = Player.objects.filter(is_active=True).order_by("kind", level.desc(), "-pk")
        rivals = players.filter(Q(owner=owner) | Q(kind=Player.Kind.HOUSE))
        self.own_bots = players.filter(owner=owner)
        choice = partial(forms.ModelChoiceField, to_field_name="name", empty_label=None)
        help_text = _(
            "The old version, running as another of your bots, or a house player. "
            "The strongest of those is listed first."
        )
        self.fields["candidate"] = choice(self.own_bots, label=_("New version"))
        self.fields["baseline"] = choice(rivals, label=_("Against"), help_text=help_text)
        self.order_fields(["candidate", "baseline"])
        self.initial["baseline"] = rivals[1:2].first()


@personal_page
def new_duel(request: HttpRequest, player: Player) -> HttpResponse:
    form = DuelForm(player, request.POST or None)
    if form.is_valid():
        data = form.cleaned_data
        with refusals_on(form):
            return redirect(
                start_duel(
                    player,
                    data["candidate"],
                    data["baseline"],
                    data["variant"],
                    clock=Clock(move_ms=round(data["seconds"] * 1000)),
                    openings=data["openings"] if data["openings"].strip() else None,
                    private=data["private"],
                    options={"elo1": data["elo1"], "max_pairs": data["max_pairs"]},
                )
            )
    duels = _duels_of(player).order_by("-created_at").prefetch_related("stages")[:LISTED]
    return render(request, "tournaments/formats/duel/new.html", {"form": form, "duels": duels})


@require_POST
@personal_page
def stop_duel(request: HttpRequest, player: Player, tournament_id: str) -> HttpResponse:
    t = get_object_or_404(_duels_of(player), pk=tournament_id)
    lifecycle.finish(player, t)
    return redirect(t)


def _duels_of(player: Player) -> Any:
    return Tournament.objects.filter(organiser=player, stages__format=Duel.key)


def panel_context(request: HttpRequest, t: Tournament) -> dict[str, Any]:
    progress = progress_of(t)
    if progress is None or len(progress.sides) < 2:
        return {}
    lower, upper = progress.test.bounds
    running = t.status == Tournament.Status.RUNNING
    return {
        "duel": progress,
        "candidate": progress.sides[0].entry.label,
        "baseline": progress.sides[1].entry.label,
        "lower": lower,
        "upper": upper,
        # The mark's place on a scale from the lower bound at 2 to the upper at 98.
        "mark": f"{2 + 96 * min(max((progress.tally.llr - lower) / (upper - lower), 0), 1):.1f}",
        "scores": _SCORES,
        "risks": [f"{numeral(100 * risk)}%" for risk in (progress.test.alpha, progress.test.beta)],
        "superiority": progress.comparison and 100 * progress.comparison.superiority,
        "absent": [s.entry for s in progress.sides if running and not is_present(s.entry.player)],
        "may_stop": t.status in Tournament.LIVE and t.organiser_id == request.user.pk,
    }


urlpatterns = [
    path("duels/", new_duel, name="new-duel"),
    path("duels/<str:tournament_id>/stop/", stop_duel, name="stop-duel"),
]
