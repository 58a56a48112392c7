"""Appointing and removing an event's helpers."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from players import lookup
from players.models import Membership, Player
from players.pages import posted
from tournaments.admin.pages import event_page, go, show
from tournaments.models import Tournament
from tournaments.services.planning import helpers
from web.forms import refusals_on


class HelperForm(forms.Form):
    # Anyone can take a display name, so it is not enough to give someone rights.
    player = forms.CharField(
        label="Account name",
        max_length=200,
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
        help_text="Any person's account will do. They need not be an organiser.",
    )


@event_page
def helpers_page(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    if posted(request, "remove"):
        helpers.remove(actor, event, request.POST.get("player", ""))
        return go(event, "helpers")
    form, meant = HelperForm(posted(request, "appoint")), []
    if form.is_valid():
        typed = form.cleaned_data["player"].removeprefix("@")
        meant = [] if Player.objects.find(typed) else lookup.candidates(typed)
        if not meant:
            with refusals_on(form):
                player = Player.objects.named(typed)
                helpers.appoint(actor, event, player)
                messages.success(request, f"{player.label} finds this event on their home page.")
                return go(event, "helpers")
    of_club = Membership.objects.filter(club=event.club_id or 0, role=Membership.Role.HELPER)
    return show(
        request,
        event,
        "helpers",
        "entrants",
        title="Helpers",
        form=form,
        meant=meant,
        helpers=event.helpers.order_by("name"),
        of_club=of_club.select_related("player").order_by("player__name"),
    )
