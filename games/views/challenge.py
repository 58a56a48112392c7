"""A challenge's page: the invitation for those asked, the waiting room for those who joined."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from games.queries import lobby
from games.queries.visitors import actor_of, seatable_actor
from games.services.lobby import challenges, seeks
from games.views.actions import by_script
from games.views.new_game import follow
from players.pages import form_page, fresh_page
from web.refusals import Refusal


@form_page
@never_cache
def challenge_page(request: HttpRequest, challenge_id: str) -> HttpResponse:
    context = _context(request, challenge_id)
    if request.method == "POST":
        try:
            return _answer(request, challenge_id)
        except Refusal as refusal:
            messages.error(request, refusal.detail)
            return redirect("challenge", challenge_id)
    if context["challenge"].game_id and context["me"]:
        return follow(context["challenge"])
    page = reverse("challenge", args=[challenge_id])
    # Without a public address, the one that this visitor used is the best that is known.
    context["link"] = (
        settings.PUBLIC_URL + page if settings.PUBLIC_URL else request.build_absolute_uri(page)
    )
    return render(request, "games/challenge.html", context)


@fresh_page
def challenge_parts(request: HttpRequest, challenge_id: str) -> HttpResponse:
    return render(request, "games/challenge_parts.html", _context(request, challenge_id))


def _context(request: HttpRequest, challenge_id: str) -> dict[str, Any]:
    actor = actor_of(request)
    found = lobby.get_challenge(challenge_id, actor)
    seeks.renew(found, actor)
    challenges.mark_told(found, actor)
    return {
        "alert_subject": found.pk,
        "challenge": found,
        "me": next(iter(found.parties_of(actor)), None),
        "has_vacancy": any(party.vacant for party in found.parties.all()),
    }


def _answer(request: HttpRequest, challenge_id: str) -> HttpResponse:
    action = request.POST.get("action")
    if action == "accept":
        symbol = request.POST.get("symbol", "")
        return follow(challenges.accept(challenge_id, seatable_actor(request), symbol=symbol))
    if action == "dismiss":
        # Reading the challenge has already marked its news as seen.
        if by_script(request):
            return JsonResponse({})
    elif action == "decline":
        challenges.decline(challenge_id, actor_of(request))
    elif action == "cancel":
        challenges.cancel(challenge_id, actor_of(request))
    else:
        raise Refusal(400, "invalid", _("Accept, decline or cancel."))
    return redirect("home")


urlpatterns = [
    path("challenges/<slug:challenge_id>/", challenge_page, name="challenge"),
    path("challenges/<slug:challenge_id>/parts/", challenge_parts, name="challenge-parts"),
]
