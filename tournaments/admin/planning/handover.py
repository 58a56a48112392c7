"""Handing an event to another organiser, and moving it into or out of a club."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from players.models import Club, Membership, Player
from players.pages import posted
from tournaments.admin.pages import event_page, go, show
from tournaments.models import Tournament
from tournaments.services.planning import handover
from web.forms import refusals_on


class _AccountField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj.label} (@{obj.name})" if obj.display_name else obj.name


class SuccessorForm(forms.Form):
    def __init__(self, data: Any, actor: Player, event: Tournament) -> None:
        super().__init__(data)
        able = Player.objects.visible_to(actor).filter(is_active=True)
        if event.club:
            able = able.filter(memberships__club=event.club, memberships__role__in=Membership.STAFF)
        else:
            able = able.filter(is_organiser=True)
        others = able.exclude(pk=event.organiser_id).order_by("label_look", "pk")
        self.has_choices = others.exists()
        self.fields["organiser"] = _AccountField(
            others, to_field_name="name", label="New organiser", empty_label="Choose someone"
        )


class ClubForm(forms.Form):
    def __init__(self, data: Any, actor: Player, event: Tournament) -> None:
        super().__init__(data, initial={"club": event.club and event.club.slug})
        clubs = Club.objects.managed_by(actor)
        self.has_choices = event.club.led_by(actor) if event.club else clubs.exists()
        self.fields["club"] = forms.ModelChoiceField(
            clubs, to_field_name="slug", required=False, empty_label="No club"
        )


@event_page
def hand_over(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    successor = SuccessorForm(posted(request, "hand_over"), actor, event)
    club = ClubForm(posted(request, "move"), actor, event)
    if successor.is_valid():
        with refusals_on(successor):
            handover.hand_over(actor, event, successor.cleaned_data["organiser"])
            messages.success(request, f"{event.organiser.label} now organises {event.name}.")
            return go(event, "control") if event.managed_by(actor) else redirect("admin:index")
    if club.is_valid():
        with refusals_on(club):
            handover.move(actor, event, club.cleaned_data["club"])
            messages.success(request, "Saved.")
            return go(event, "control")
    context = {"title": "Hand over", "successor_form": successor, "club_form": club}
    return show(request, event, "handover", "control", **context)
