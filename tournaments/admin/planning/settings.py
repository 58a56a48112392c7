"""Creating an event, and changing its settings."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from players.models import Club, Player
from players.pages import personal_page
from tournaments.admin.pages import event_page, go, show
from tournaments.admin.planning.event_form import EventForm
from tournaments.admin.planning.presets import PRESETS, Preset
from tournaments.admin.planning.stage_form import StageForm
from tournaments.models import Stage, Tournament
from tournaments.services.planning import setup
from tournaments.services.validation import MAX_STAGES
from web.forms import refusals_on


def _can_grow(event: Tournament) -> bool:
    """Whether a stage can be added. None can follow one that has begun and must come last."""
    begun = [stage.rules for stage in event.stages.all() if stage.status != Stage.Status.WAITING]
    final = any(rules.eliminates or rules.open_ended for rules in begun)
    return not final and event.status not in Tournament.OVER


class _Forms:
    def __init__(self, request: HttpRequest, event: Tournament | None) -> None:
        data = request.POST if request.method == "POST" else None
        blank = Preset("", "", {}, [])
        preset = blank if event else PRESETS.get(request.GET.get("preset", ""), blank)
        self.preset = preset
        stored = dict(enumerate(event.stages.all(), 1)) if event else {}
        suggested = dict(enumerate(preset.stages, 1))
        last = len(stored) if event and not _can_grow(event) else MAX_STAGES
        self.event = EventForm(data, event, preset.settings)
        self.stages = [
            StageForm(data, number, stored.get(number), suggested.get(number, {}))
            for number in range(1, last + 1)
        ]

    def is_valid(self) -> bool:
        if not all(form.is_valid() for form in (self.event, *self.stages)):
            return False
        # No stage can be added once the last has finished, so a forgotten one is asked for now.
        last = next(form for form in reversed(self.stages) if form.settings())
        qualifiers = (last.settings() or {}).get("qualifiers")
        if (
            qualifiers
            and not last.fields["qualifiers"].disabled
            and "qualifiers" in last.changed_data
        ):
            last.add_error("qualifiers", "Choose a format for the next stage, or clear this.")
        return last.is_valid()

    def settings(self) -> dict[str, Any]:
        stages = [given for form in self.stages if (given := form.settings())]
        return self.event.settings() | {"stages": stages}

    def context(self) -> dict[str, Any]:
        sections = self.event.sections()
        return {
            "form": self.event,
            "stage_forms": self.stages,
            "sections": sections,
            "faulty": any(form.errors for form in (self.event, *self.stages)),
            "teams_in_use": self.event["boards"].value()
            or any(field.errors for field in sections["teams"]),
            "rare_in_use": self.event.initial["openings"]
            or any(field.errors for field in (*sections["points"], *sections["openings"])),
        }


def _likely_club(actor: Player, preset: Preset) -> str:
    """A club evening outside its club would know neither the members nor the helpers."""
    own = list(Club.objects.staffed_by(actor)) if preset.for_a_club else []
    return own[0].slug if len(own) == 1 else ""


@personal_page
def create(request: HttpRequest, actor: Player) -> HttpResponse:
    forms = _Forms(request, None)
    forms.event.offer_clubs(actor, request.GET.get("club") or _likely_club(actor, forms.preset))
    if forms.is_valid():
        with refusals_on(forms.event):
            event = setup.create_tournament(actor, **forms.settings())
            messages.success(request, "The event is created. Now add its entrants.")
            return go(event, "teams" if event.teams else "entrants")
    context = {"title": "New event", **forms.context()}
    return render(request, "admin/tournaments/create.html", context)


@event_page
def edit(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    forms = _Forms(request, event)
    # A refused form keeps its digest, since it still shows the settings as they were then.
    seen = request.POST.get("seen", "") if request.POST else setup.settings_digest(event)
    if forms.is_valid():
        with refusals_on(forms.event):
            setup.edit_tournament(actor, event, based_on=seen, **forms.settings())
            messages.success(request, "The settings are saved.")
            return go(event, "control")
    outdated = seen not in ("", setup.settings_digest(event))
    context = {"seen": seen, "outdated": outdated, **forms.context()}
    return show(request, event, "settings", "settings", **context)
