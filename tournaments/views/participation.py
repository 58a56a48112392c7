"""What a player does on an event's page: enter, check in, sit out, get ready, withdraw."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _

from games.views.actions import by_script
from players.models import Player
from players.pages import personal_page
from tournaments.models import Absence, Entry, Tournament
from tournaments.queries.matches import next_matches
from tournaments.services.entrants import absences, entries, withdrawals
from tournaments.services.matchplay import matches
from tournaments.services.scheduling import scheduler
from tournaments.views.frame import EventPage, find_event, number_in
from web.forms import refusal_as_json
from web.refusals import Refusal

# An organiser may own a whole field of bots; the control page is the place for those.
_MOST_SHOWN = 20


@dataclass
class Part:
    """What the page offers the viewer. The services still decide."""

    takes_entries: bool
    candidates: list[Player] = field(default_factory=list)
    entries: list[tuple[Entry, list[Absence], str]] = field(default_factory=list)
    """Each with its byes, and why it cannot rejoin, if it is out and cannot."""
    more: int = 0
    bye_rounds: range = range(0)


def part_of(page: EventPage) -> Part:
    event, me = page.event, page.request.user
    part = Part(_takes_entries(page))
    if not isinstance(me, Player) or event.status in Tournament.OVER:
        return part
    if part.takes_entries:
        entered = {entry.player_id for entry in page.mine}
        bots = me.bots.filter(is_active=True).order_by("name")
        admitted = [
            *([me] if event.admits != Tournament.Admits.BOTS else []),
            *(bots if event.admits != Tournament.Admits.HUMANS else []),
        ]
        part.candidates = [player for player in admitted if player.pk not in entered]
    stage = page.stages[event.current_stage - 1]
    shown = page.mine[:_MOST_SHOWN]
    asked = list(stage.absences.filter(entry__in=shown, round__gt=stage.rounds_paired))
    for entry in shown:
        barred = None if entry.is_active else withdrawals.why_no_rejoin(me, event, entry)
        byes = [absence for absence in asked if absence.entry_id == entry.pk]
        part.entries.append((entry, byes, barred.detail if barred else ""))
    part.more = len(page.mine) - len(shown)
    if stage.rules.pairs_by_round and not event.teams:
        # Until the start the default number of rounds is unknown, but there will be a first.
        part.bye_rounds = range(stage.rounds_paired + 1, (stage.rounds or 1) + 1)
    return part


def _takes_entries(page: EventPage) -> bool:
    event, first = page.event, page.stages[0]
    if event.access == Tournament.Access.PRIVATE or first.rules.is_comparison or event.teams:
        return False
    if event.status not in Tournament.LIVE:
        return event.status == Tournament.Status.OPEN
    rounds_left = first.rules.takes_late_entries and first.rounds_paired != first.rounds
    return first.rules.has_queue or (event.late_entry and rounds_left)


def _act(request: HttpRequest, me: Player, event: Tournament) -> str:
    """Do what the form asks, and say what was done."""
    action = request.POST.get("action")
    if action in ("ready", "unready"):
        match = event.matches.filter(pk=number_in(request.POST, "match") or 0).first()
        if match is None:
            raise Refusal(
                404, "not_found", _("The pairings have changed. See your next match below.")
            )
        matches.declare_ready(me, match, action == "ready")
        if action == "ready":
            # Not left to a worker, so that the last to press is answered with the board.
            scheduler.start_matches_of(me.pk)
        return ""
    name = request.POST.get("player", "")
    if not name.isprintable():
        raise Refusal(400, "invalid", _("That is not an account name."))
    player = Player.objects.named(name)
    round = number_in(request.POST, "round") or 0
    match action:
        case "enter":
            entries.enter(me, event, player, code=request.POST.get("code", ""))
            own, other = _("You are entered."), _("{name} is entered.")
        case "check-in":
            entries.check_in(me, event, player)
            own, other = _("You are checked in."), _("{name} is checked in.")
        case "withdraw":
            withdrawals.withdraw(me, event, player)
            own = _("You are out of this tournament.")
            other = _("{name} is out of this tournament.")
        case "bye":
            round = absences.request_absence(me, event, player, round).round
            own = _("You are sitting out round {round}.")
            other = _("{name} is sitting out round {round}.")
        case "cancel-bye":
            absences.cancel_absence(me, event, player, round)
            own = _("You are playing that round after all.")
            other = _("{name} is playing that round after all.")
        case _:
            detail = _("The form names no action. Reload the page and try again.")
            raise Refusal(400, "invalid", detail)
    return (own if player == me else other).format(name=player.name, round=round)


@personal_page
def join(request: HttpRequest, me: Player, tournament_id: str) -> HttpResponse:
    """Takes the page's forms. As a link, it signs the visitor in and fills in the code."""
    event = find_event(request, tournament_id)
    if request.method != "POST":
        if "waiting" in request.GET:
            return _to_board(me, event)
        code = request.GET.get("code")
        return redirect(
            event.get_absolute_url() + (f"?{urlencode({'code': code})}" if code else "")
        )
    try:
        done = _act(request, me, event)
    except Refusal as refusal:
        if by_script(request):
            return refusal_as_json(refusal)
        messages.error(request, refusal.detail)
        return redirect(event)
    if by_script(request):
        return JsonResponse({})
    if done:
        messages.success(request, done)
    return _to_board(me, event) if request.POST["action"] == "ready" else redirect(event)


def _to_board(me: Player, event: Tournament) -> HttpResponse:
    """To the player's running game, or else to the event's page, where they wait for it."""
    games = [row.live_game for row in next_matches(me, event) if row.live_game]
    return redirect("game", games[0]) if games else redirect(event)


urlpatterns = [path("tournaments/<str:tournament_id>/join/", join, name="tournament-join")]
