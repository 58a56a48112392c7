"""Starting a game: against the computer, by link, by name, by seek, or on one device."""

from dataclasses import replace
from typing import Any, NamedTuple

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from games.house import LEVELS
from games.models import Variant
from games.models.challenge import Challenge
from games.queries import lobby
from games.queries.visitors import seatable_actor
from games.services.lobby import casual, challenges, seeks
from games.views.start_form import StartForm
from players import lookup
from players.models import Player
from players.pages import form_page
from web.refusals import Refusal


class Way(NamedTuple):
    tab: str
    title: str
    about: str
    button: str
    clock: str
    needs_account: bool = False


WAYS = {
    "computer": Way("Computer", "Play the computer", "No account needed", "Play", "none"),
    "invite": Way("Link", "Invite a friend", "Send a link to anyone", "Get the link", "10+5"),
    "challenge": Way("Name", "Challenge", "A player or a bot", "Send the challenge", "5+3", True),
    "seek": Way("Anyone", "Find an opponent", "Whoever comes first", "Find a game", "5+3", True),
    "device": Way("Local", "Share a device", "Pass it around", "Play", "none"),
}


@form_page
def new_game(request: HttpRequest, way: str) -> HttpResponse:
    if way not in WAYS:
        raise Http404
    player = request.user if isinstance(request.user, Player) else None
    if WAYS[way].needs_account and player is None:
        return redirect_to_login(request.get_full_path())
    stakes = "rated" if WAYS[way].needs_account else "casual"
    initial: dict[str, Any] = {"variant": "gomoku", "level": "medium", "stakes": stakes}
    initial |= {"clock": WAYS[way].clock, "minutes": 15, "increment": 10}
    initial |= {"side": "0" if way == "computer" else "", **request.GET.dict()}
    form = StartForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            return _start(request, way, form, player)
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
    variants = list(Variant.objects.all())
    most_seats = max(variant.seats for variant in variants)
    side: Any = form.fields["side"]
    side.choices = side.choices[: most_seats + 1]
    names, symbols = request.POST.getlist("names"), request.POST.getlist("symbols")
    blanks = [""] * most_seats
    context = {
        "form": form,
        "way": way,
        "ways": WAYS,
        "chosen": WAYS[way],
        "variants": variants,
        "levels": LEVELS.values(),
        "device_seats": list(zip(names + blanks, symbols + blanks, strict=False))[:most_seats],
        "opponents": lobby.likely_opponents(player) if player and way == "challenge" else [],
    }
    return render(request, "games/new_game.html", context, status=400 if form.errors else 200)


def _start(request: HttpRequest, way: str, form: StartForm, player: Player | None) -> HttpResponse:
    actor, terms = seatable_actor(request), form.terms()
    if way == "device":
        names, symbols = request.POST.getlist("names"), request.POST.getlist("symbols")
        return redirect("game", casual.share_device(actor, terms, names, symbols))
    if way == "computer":
        house = Player.objects.named(f"house-{form.cleaned_data['level'] or 'medium'}")
        others = [house] * (terms.variant.seats - 1)
        return follow(challenges.challenge(actor, replace(terms, rated=False), others))
    if way == "seek" and player:
        return follow(seeks.seek(player, terms))
    opponents = lookup.all_meant(form.cleaned_data["opponent"]) if way == "challenge" else []
    if way == "challenge" and not opponents:
        raise Refusal(400, "invalid", "Name the player or bot that you want to challenge.")
    return follow(challenges.challenge(actor, terms, opponents))


def follow(challenge: Challenge) -> HttpResponse:
    """To the game if it has started, or else to where one waits for it."""
    if challenge.game_id:
        return redirect("game", challenge.game_id)
    return redirect("challenge", challenge.pk)


urlpatterns = [path("new/<slug:way>/", new_game, name="new-game")]
