"""Starting a game: against the computer, by link, by name, by seek, or on one device."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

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

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Way(NamedTuple):
    tab: "StrOrPromise"
    title: "StrOrPromise"
    about: "StrOrPromise"
    button: "StrOrPromise"
    clock: str
    needs_account: bool = False


WAYS = {
    "computer": Way(
        # Translators: Each "way to start" is one short word: five of them share a phone's width.
        tab=pgettext_lazy("way to start", "Computer"),
        title=gettext_lazy("Play the computer"),
        about=gettext_lazy("No account needed"),
        button=gettext_lazy("Play"),
        clock="none",
    ),
    "invite": Way(
        tab=pgettext_lazy("way to start", "Link"),
        title=gettext_lazy("Invite a friend"),
        about=gettext_lazy("Send a link to anyone"),
        button=gettext_lazy("Get the link"),
        clock="10+5",
    ),
    "challenge": Way(
        tab=pgettext_lazy("way to start", "Name"),
        title=pgettext_lazy("heading: challenge someone", "Challenge"),
        about=gettext_lazy("A player or a bot"),
        button=gettext_lazy("Send the challenge"),
        clock="5+3",
        needs_account=True,
    ),
    "seek": Way(
        tab=pgettext_lazy("way to start", "Anyone"),
        title=gettext_lazy("Find an opponent"),
        about=gettext_lazy("Whoever comes first"),
        button=gettext_lazy("Find a game"),
        clock="5+3",
        needs_account=True,
    ),
    "device": Way(
        tab=pgettext_lazy("way to start", "Local"),
        title=gettext_lazy("Share a device"),
        # Translators: The players hand the phone to each other.
        about=gettext_lazy("Pass it around"),
        button=gettext_lazy("Play"),
        clock="none",
    ),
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
        raise Refusal(400, "invalid", _("Name the player or bot that you want to challenge."))
    return follow(challenges.challenge(actor, terms, opponents))


def follow(challenge: Challenge) -> HttpResponse:
    """To the game if it has started, or else to where one waits for it."""
    if challenge.game_id:
        return redirect("game", challenge.game_id)
    return redirect("challenge", challenge.pk)


urlpatterns = [path("new/<slug:way>/", new_game, name="new-game")]
