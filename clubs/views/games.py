"""Recording a game, the list of recorded games, and one game's page."""

import secrets
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from clubs.models import RecordedGame
from clubs.models.recorded_game import Result
from clubs.queries import clubs, games
from clubs.services import recording, rights
from clubs.views.frame import paged, show
from players.likeness import told_apart
from players.models import Club, Player
from players.pages import form_page, fresh_page, personal_page, posted
from web.forms import refusals_on, reporting
from web.lists import searched
from web.widgets import DayInput, LongSelect

_RESULTS = [
    (Result.FIRST, gettext_lazy("First player won")),
    (Result.DRAW, gettext_lazy("Draw")),
    (Result.SECOND, gettext_lazy("Second player won")),
]
_ANSWERS = {
    "confirm": (recording.confirm_game, gettext_lazy("Confirmed. The game counts now.")),
    "decline": (recording.decline_game, gettext_lazy("Declined. The game does not count.")),
    "void": (recording.void_game, gettext_lazy("The game is void, and does not count.")),
}
_JUST_RECORDED = 5


class GameForm(forms.Form):
    first = forms.ChoiceField(label=gettext_lazy("First player"), widget=LongSelect)
    second = forms.ChoiceField(label=gettext_lazy("Second player"), widget=LongSelect)
    result = forms.ChoiceField(
        label=gettext_lazy("Result"), choices=_RESULTS, widget=forms.RadioSelect
    )
    played_on = forms.DateField(label=gettext_lazy("Played on"), widget=DayInput, required=False)

    def __init__(self, data: Any, club: Club, initial: dict[str, Any], *also: Player) -> None:
        """`also` are the players of a stored game, who may have left since."""
        super().__init__(data, initial=initial)
        members = Q(pk__in=club.memberships.values("player"), is_active=True)
        offered = Player.objects.filter(members | Q(pk__in=[one.pk for one in also]))
        self._players = {one.shown_name: one for one in offered.order_by("label_look", "pk")}
        looks = [one.label_look for one in self._players.values()]
        choices = [("", _("Choose a member"))]
        for name, one in self._players.items():
            shared = looks.count(one.label_look) > 1 and not one.is_hidden
            choices.append((name, told_apart(one.label, name, True) if shared else one.shown_label))
        for side in ("first", "second"):
            self.fields[side].choices = choices  # type: ignore[attr-defined]

    def facts(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        return given | {side: self._players[given[side]] for side in ("first", "second")}


class NewGameForm(GameForm):
    key = forms.CharField(widget=forms.HiddenInput, required=False, max_length=64)


@personal_page
def record(request: HttpRequest, actor: Player, slug: str) -> HttpResponse:
    club = clubs.find_club(slug)
    if not (trusted := club.helped_by(actor)):
        rights.require_member(actor, club)
    initial = {"key": secrets.token_hex(8), "played_on": recording.today()}
    initial["first"] = "" if trusted else actor.name
    form = NewGameForm(posted(request, "record"), club, initial)
    if form.is_valid():
        with refusals_on(form):
            game = recording.record_game(actor, club, **form.facts())
            if game.awaits:
                waits = _("Recorded. It counts once {name} confirms it.")
                messages.success(request, waits.format(name=game.awaits.shown_label))
            else:
                messages.success(request, _("Recorded. The game counts."))
            return redirect("record-game", club.slug)
    latest = games.games_for(actor, club).order_by("-number")[:_JUST_RECORDED]
    context = {"form": form, "trusted": trusted, "games": latest, "may_record": False}
    return show(request, club, "club-games", "record", title=_("Record a game"), **context)


@fresh_page
def all_games(request: HttpRequest, slug: str) -> HttpResponse:
    club, search = clubs.find_club(slug), searched(request)
    page = paged(request, games.games_for(request.user, club, search))
    return show(request, club, "club-games", "games", page=page, search=search)


@form_page
@never_cache
def one_game(request: HttpRequest, slug: str, game_id: str) -> HttpResponse:
    club, me = clubs.find_club(slug), request.user
    game = games.find_game(me, club, game_id)
    if not isinstance(me, Player):
        if request.method == "POST":
            return redirect_to_login(request.path)
        return show(request, club, "club-games", "game", game=game)
    if answer := _ANSWERS.get(request.POST.get("action", "")):
        with reporting(request):
            answer[0](me, game)
            messages.success(request, str(answer[1]))
        return redirect(game)
    form = _correction(request, game) if recording.may_correct(me, game) else None
    if form and form.is_valid():
        with refusals_on(form):
            recording.correct_game(me, games.find_game(me, club, game_id), **form.facts())
            messages.success(request, _("Saved. The game counts as it now stands."))
            return redirect(game)
    involved = me.pk in game.scores or club.helped_by(me)
    return show(
        request,
        club,
        "club-games",
        "game",
        game=game,
        alert_subject=game.pk,
        form=form,
        may_answer=game.awaits_id and recording.may_answer(me, game),
        may_void=game.status in ("pending", "counted") and recording.may_void(me, game),
        notes=game.notes.select_related("by", "first", "second") if involved else [],
    )


def _correction(request: HttpRequest, game: RecordedGame) -> GameForm:
    initial = {"first": game.first.shown_name, "second": game.second.shown_name}
    facts = initial | {"result": game.result, "played_on": game.played_on}
    return GameForm(posted(request, "correct"), game.club, facts, game.first, game.second)


urlpatterns = [
    path("clubs/<slug:slug>/record/", record, name="record-game"),
    path("clubs/<slug:slug>/games/", all_games, name="club-games"),
    path("clubs/<slug:slug>/games/<slug:game_id>/", one_game, name="recorded-game"),
]
