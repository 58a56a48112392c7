"""The form at the door: a name, and then, if it may mean someone, a choice."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from players import lookup
from players.likeness import tagged_name, told_apart
from players.models import Player
from players.pages import posted
from players.services.duplicates import near_duplicates
from tournaments.admin.pages import go, helper_page, organises, show
from tournaments.models import Entry, Tournament
from tournaments.queries import regulars
from tournaments.services.entrants import walk_ins
from web.forms import refusals_on

_MOST_CHOICES = 10
_MOST_SUGGESTED = 300


class WalkInForm(forms.Form):
    name = forms.CharField(
        label="Who has come?",
        max_length=150,
        widget=forms.TextInput(
            {"list": "regulars", "autocapitalize": "words", "autocomplete": "off"}
        ),
    )
    junior = forms.BooleanField(label="A junior, if they are new", required=False)
    player = forms.CharField(required=False, max_length=40)


class Choice(NamedTuple):
    player: Player
    entry: Entry | None
    is_member: bool


def door(event: Tournament) -> dict[str, Any]:
    """What admin/tournaments/walk_in_form.html needs, if the event takes walk-ins."""
    if not walk_ins.takes_walk_ins(event):
        return {}
    inside = event.entries.filter(status=Entry.Status.ACTIVE, checked_in=True).values("player")
    expected = list(regulars.regulars(event).exclude(pk__in=inside)[: _MOST_SUGGESTED + 1])
    # A part of a long list would look as if the others had no account.
    suggested = expected if len(expected) <= _MOST_SUGGESTED else []
    names = sorted((f"{one.label} (@{one.name})" for one in suggested), key=str.casefold)
    return {"walk_in": WalkInForm(), "regulars": names}


@helper_page
def walk_in(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    form, choices = WalkInForm(posted(request, "admit")), []
    if not form.is_bound:
        return go(event, "entrants")
    if form.is_valid():
        name, seen = form.cleaned_data["name"], request.POST.getlist("seen")
        with refusals_on(form):
            if account := form.cleaned_data["player"] or tagged_name(name):
                entry = walk_ins.admit(actor, event, Player.objects.named(account))
                return _done(request, actor, event, entry)
            choices = _choices(event, name)
            if all(choice.player.name in seen for choice in choices):
                junior = form.cleaned_data["junior"]
                entry = walk_ins.admit_newcomer(actor, event, name, junior=junior, confirm=seen)
                return _done(request, actor, event, entry)
    context = door(event) | {"walk_in": form, "choices": [] if form.errors else choices}
    return show(request, event, "walk_in", "entrants", title="Walk-in", **context)


def _choices(event: Tournament, name: str) -> list[Choice]:
    among = regulars.likely(event, name)
    alike = [each.player for each in near_duplicates(name, "", among)]
    in_part = among.filter(lookup.matching(name)).order_by("name")[:_MOST_CHOICES]
    people = list(dict.fromkeys([*alike, *in_part]))
    entries = {entry.player_id: entry for entry in event.entries.filter(player__in=people)}
    members = Player.objects.filter(memberships__club=event.club_id or 0)
    in_club = set(members.filter(pk__in=[one.pk for one in people]))
    return [Choice(one, entries.get(one.pk), one in in_club) for one in people]


def _done(request: HttpRequest, actor: Player, event: Tournament, entry: Entry) -> HttpResponse:
    stage, player = event.stage(), entry.player
    who = told_apart(player.label, player.name, player.has_namesake)
    paired = stage.rules.pairs_by_round and stage.rounds_paired
    if not paired or entry.bookings.exists():
        text = f"{who} is checked in."
    elif organises(actor, event):
        text = f"{who} is checked in, and plays from round {paired + 1}."
    else:
        text = (
            f"{who} is checked in, and plays from round {paired + 1}. "
            "The organiser can give two latecomers an extra board before then."
        )
    messages.success(request, text)
    return go(event, "entrants")
