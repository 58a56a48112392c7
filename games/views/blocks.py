"""The list of those whom a player has blocked. The Block buttons of other pages post here."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from games.queries.blocks import blocks_of
from games.services.lobby import blocks
from players.models import Player
from players.pages import personal_page, posted
from players.services.names import clean_line


@personal_page
def blocked(request: HttpRequest, player: Player) -> HttpResponse:
    name = clean_line(request.POST.get("player", ""), field="name", limit=100)
    if posted(request, "block"):
        other = blocks.block(player, name).blocked
        messages.success(
            request, _("{name} is blocked, and will not be told.").format(name=other.name)
        )
    elif posted(request, "unblock"):
        blocks.unblock(player, name)
        messages.success(request, _("They can challenge you again."))
    else:
        return render(request, "games/blocks.html", {"blocks": blocks_of(player)})
    return redirect("account-blocks")


urlpatterns = [path("account/blocked/", blocked, name="account-blocks")]
