"""Setting up a class contest on one page: the event, its references and its scheme."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from games.house import LEVELS
from games.models import Variant
from hosting.queries.contests import DEFAULT_MEMORY_MB
from hosting.services.availability import why_off
from players.models import Player
from players.pages import personal_page
from players.services.accounts import time_zones
from tournaments.admin.fields import WallClockField, chips, figure, tick, whole
from tournaments.admin.grading.scheme_form import PointsForm, points
from tournaments.admin.pages import go
from tournaments.admin.planning.presets import USUAL_FORMAT
from tournaments.formats.registry import FORMATS, keys_with
from tournaments.models import Tournament
from tournaments.services.grading import schemes
from tournaments.services.planning import setup
from tournaments.services.planning.hosting import LEAST_MEMORY_MB
from tournaments.services.planning.openings import build_openings
from web.forms import refusals_on
from web.widgets import LongSelect

_INITIAL = {
    **{"working": 20, "late_percent": 10, "show_grades": True, "meet": True, "games": "2"},
    **{"reference-house-random": 30, "reference-house-easy": 30, "reference-house-medium": 20},
}
_MOST_OWN_BOTS = 12
_MEETING = FORMATS[USUAL_FORMAT].english_label
_SECTIONS = {
    "name": ("The contest", "It is private and unrated. The site runs the students' bots."),
    "games": (
        "The gauntlet",
        "Everyone plays the same references, with the same openings and seeds. Leave one empty to "
        "do without it. Your own bots are listed here too.",
    ),
    "working": ("The grade", "Missing or failed work scores nothing. You can change this later."),
    "meet": ("Among the students", "They never see each other's grades, logs or code."),
}


class ContestForm(PointsForm):
    name = forms.CharField(max_length=100, help_text="Use the assignment's name, for Canvas.")
    variant = forms.ModelChoiceField(
        Variant.objects.filter(seats=2).order_by("pk"), label="Game", empty_label=None
    )
    per_move = figure("Seconds for a move", 0.01, 60, "1", "Of the bot's own CPU time.")
    memory_mb = whole("Megabytes for each bot", LEAST_MEMORY_MB, 1 << 20, str(DEFAULT_MEMORY_MB))
    deadline = WallClockField(label="Deadline", help_text="For uploads on this site.")
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone) for zone in sorted(time_zones())], widget=LongSelect
    )
    games = chips(
        "Games in a match",
        [(str(games), str(games)) for games in (2, 4, 6, 10, 20)],
        "To beat a reference, a bot must score more than half.",
    )
    meet = tick(f"Then play a {_MEETING}", "It decides the rank. Without it, the gauntlet does.")
    real_names = tick("Students see each other's names", "Otherwise they see only bot names.")

    def __init__(self, data: Any, organiser: Player) -> None:
        here = {
            "variant": Variant.objects.filter(slug="connect4").first(),
            "time_zone": timezone.get_current_timezone_name(),
        }
        super().__init__(data, initial=_INITIAL | here)
        own = organiser.bots.filter(is_active=True).order_by("-pk").values_list("name", flat=True)
        self._names = {f"reference-{name}": name for name in (*LEVELS, *own[:_MOST_OWN_BOTS])}
        for field, name in self._names.items():
            level = LEVELS.get(name)
            note = f"Level {level.number} of {len(LEVELS)}. {level.about}" if level else ""
            self.fields[field] = points(f"Points for beating {name}", "Not used", note)
        first = ("name", "variant", "per_move", "memory_mb", "deadline", "time_zone", "games")
        self.order_fields([*first, *self._names])

    def sections(self) -> list[tuple[str, str, list[forms.BoundField]]]:
        sections: list[tuple[str, str, list[forms.BoundField]]] = []
        for field in self:
            if field.name in _SECTIONS:
                sections.append((*_SECTIONS[field.name], []))
            sections[-1][2].append(field)
        return sections

    @property
    def references(self) -> Mapping[str, float]:
        given = {name: self.cleaned_data.get(field) for field, name in self._names.items()}
        return {name: worth for name, worth in given.items() if worth is not None}

    def clean(self) -> None:
        if not (self.references or self.cleaned_data["meet"] or self.errors):
            self.add_error("meet", f"Play a {_MEETING}, or give points for a reference.")

    def settings(self) -> dict[str, Any]:
        """As the set-up service takes them."""
        given, variant = self.cleaned_data, self.cleaned_data["variant"]
        games, [gauntlet] = int(given["games"]), keys_with("has_references")
        stages: list[dict[str, Any]] = []
        if self.references:
            stages.append({"format": gauntlet, "references": list(self.references)})
        if given["meet"]:
            stages.append({"format": USUAL_FORMAT})
        return {
            **{name: given[name] for name in ("name", "variant", "time_zone", "real_names")},
            "stages": [stage | {"games_per_match": games} for stage in stages],
            "access": Tournament.Access.PRIVATE,
            "admits": Tournament.Admits.BOTS,
            "initial_ms": None,
            "move_ms": round(1000 * (given["per_move"] or 1)),
            "hosting": {
                "memory_mb": given["memory_mb"],
                "deadline": given["deadline"],
            },
            # Without openings, two bots that use no chance would repeat one pair of games.
            "openings": {} if games > 2 and not variant.rules.procedure else None,
        }


@personal_page
def create(request: HttpRequest, actor: Player) -> HttpResponse:
    form = ContestForm(request.POST if request.method == "POST" else None, actor)
    if form.is_valid():
        with refusals_on(form):
            settings = form.settings()
            # Generating openings takes a while, so it comes before the transaction.
            settings["openings"] = build_openings(settings["variant"], settings["openings"])
            with transaction.atomic():
                event = setup.create_tournament(actor, **settings)
                schemes.set_scheme(actor, event, references=form.references, **form.scheme())
            messages.success(request, "The contest is set up. Now import the gradebook.")
            return go(event, "roster")
    context = {"title": "Class contest", "form": form, "hosting_off": why_off()}
    return render(request, "admin/tournaments/grading/contest.html", context)
