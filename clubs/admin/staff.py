"""Who runs a club, and who is about to join it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from clubs.admin.pages import address, club_page, done, show
from clubs.queries import clubs
from clubs.services import keys, membership, roles
from players import lookup
from players.models import Club, Membership, Player
from players.pages import posted
from tournaments.admin.pages import paged
from web.forms import refusals_on, reporting
from web.widgets import LongSelect

Role = Membership.Role


class PersonForm(forms.Form):
    player = forms.CharField(label="Name or account", max_length=150)


class AppointForm(PersonForm):
    role = forms.ChoiceField(
        choices=[(Role.HELPER, "Helper"), (Role.STAFF, "Staff")],
        initial=Role.HELPER,
        widget=forms.RadioSelect,
    )


class SuccessorForm(forms.Form):
    player = forms.ChoiceField(label="The new secretary", widget=LongSelect)

    def __init__(self, data: Any, actor: Player, club: Club) -> None:
        super().__init__(data, auto_id="successor_%s")
        others = clubs.members_for(actor, club).exclude(role=Role.SECRETARY)
        choices = [(each.player.name, each.player.distinct_label) for each in others]
        self.fields["player"].choices = [("", "Choose a member"), *choices]  # type: ignore[attr-defined]


def _named(request: HttpRequest) -> Player:
    return Player.objects.named(request.POST.get("player", ""))


def _added(joined: Membership | None, player: Player) -> str:
    if joined:
        return f"{player.label} is in the club."
    return f"{player.label} is invited, and joins by accepting."


@club_page("staff/", "staff", tab="Staff", order=70)
def staff(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    form = AppointForm(posted(request, "appoint"))
    successor = SuccessorForm(posted(request, "hand_over"), actor, club)
    if form.is_valid():
        with refusals_on(form):
            player = clubs.person_meant(club, form.cleaned_data["player"])
            if membership.appoint(actor, club, player, form.cleaned_data["role"]):
                return done(request, club, "staff", f"{player.label} is appointed.")
            return done(request, club, "staff", _added(None, player))
    if successor.is_valid():
        with refusals_on(successor):
            roles.hand_over(actor, club, player := _named(request))
            return done(request, club, "staff", f"{player.label} is the secretary now.")
    if posted(request, "remove"):
        with reporting(request):
            player, trusted = _named(request), "trusted" in request.POST
            roles.remove_from_staff(actor, club, player, trusted=trusted)
            messages.success(request, f"{player.label} is an ordinary member now.")
        return redirect(address(club, "staff") if club.managed_by(actor) else club)
    reached = keys.members_reached(club)
    running = club.memberships.helping().select_related("player").order_by("pk")
    return show(
        request,
        club,
        "staff",
        running=[
            (each, each.role == Role.STAFF and reached.get(each.player_id))
            for each in sorted(running, key=lambda each: -Role.values.index(each.role))
        ],
        leads=club.led_by(actor),
        form=form,
        successor_form=successor,
    )


@club_page("joining/", "joining", tab="Joining", order=25)
def joining(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    form = PersonForm(posted(request, "invite"))
    if form.is_valid():
        with refusals_on(form):
            player = lookup.meant(form.cleaned_data["player"])
            joined = membership.add_member(actor, club, player)
            return done(request, club, "joining", _added(joined, player))
    if posted(request, "accept") or posted(request, "decline"):
        waiting = {str(each.pk): each.player for each in clubs.waiting_in(club)}
        with reporting(request):
            if (player := waiting.get(request.POST.get("application", ""))) is None:  # type: ignore[assignment]
                messages.warning(request, "That has been answered or withdrawn in the meantime.")
            elif posted(request, "accept"):
                messages.success(
                    request, _added(membership.add_member(actor, club, player), player)
                )
            else:
                membership.decline(actor, club, player)
        return redirect(address(club, "joining"))
    return show(request, club, "joining", form=form, page=paged(request, clubs.waiting_in(club)))
