"""The control page: where the event stands, what holds it up, and what to do next."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse

from players.models import Player
from tournaments.admin.pages import address, event_page, go, number_in, show
from tournaments.formats.base import count
from tournaments.models import Entry, LogEntry, Match, Stage, Tournament, Venue
from tournaments.queries import advice, standings
from tournaments.queries.availability import waiting_matches
from tournaments.queries.blockers import MOST, Blocker, awaited_matches, blockers
from tournaments.queries.matches import current_step
from tournaments.queries.submissions import awaits_check
from tournaments.scoring.results import BYE
from tournaments.services.advancing import lifecycle, rounds
from tournaments.services.entrants import entries
from web.forms import reporting
from web.time import now_ms

_SHOWN = 25
# What needs the organiser comes before what will sort itself out.
_URGENCY = ["check_in", "absent", "result", "time", "busy", "playing"]


class Step(NamedTuple):
    """The one thing to do now: a link if it has a `url`, a button if it has an `action`."""

    heading: str
    text: str
    label: str = ""
    url: str = ""
    action: str = ""


@event_page
def control(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    if request.method == "POST":
        with reporting(request):
            _act(request, actor, event)
        return go(event, "control")
    stage, found = event.stage(), blockers(event)
    figures = _figures(event, stage)
    listed = [blocker for blocker in found if blocker.row or blocker.entries]
    listed.sort(key=lambda blocker: [*_URGENCY, blocker.kind].index(blocker.kind))
    total = awaited_matches(stage).count() if len(listed) >= MOST else len(listed)
    step = _next_step(event, stage, found, figures)
    return show(
        request,
        event,
        "control",
        "control",
        stage=stage,
        figures=figures,
        step=step,
        failed_start=_failed_start(event),
        blockers=listed[:_SHOWN],
        more_blockers=max(total - _SHOWN, 0),
        warnings=[warning for warning in advice.warnings(event) if warning != step.text],
        pairing=stage.round_set.filter(number=figures["round"]).exclude(note_values={}).first(),
        podium=standings.podium(event),
        self_entry=entries.lets_players_enter(event) and not entries.why_closed(event),
    )


def _act(request: HttpRequest, actor: Player, event: Tournament) -> None:
    action = request.POST.get("action")
    if action == "pause":
        lifecycle.pause(actor, event)
        messages.success(request, "Paused. Clocks stand still until you resume.")
    elif action == "resume":
        lifecycle.resume(actor, event)
        messages.success(request, "Resumed.")
    elif action == "pair":
        # The button names its round, so pressing it twice never pairs two.
        number = number_in(request.POST.get("round")) or 0
        rounds.pair_round(actor, event, number, stage=number_in(request.POST.get("stage")))


def _failed_start(event: Tournament) -> LogEntry | None:
    """The last automatic start, if it failed and no new one has been set since."""
    if event.status != Tournament.Status.OPEN or event.starts_at:
        return None
    return event.log.filter(action="not_started").first()


def _figures(event: Tournament, stage: Stage) -> dict[str, Any]:
    active = Q(status=Entry.Status.ACTIVE)
    bots = active & Q(player__kind=Player.Kind.BOT)
    figures = event.entries.aggregate(
        entrants=Count("pk", filter=active),
        present=Count("pk", filter=active & Q(checked_in=True)),
        bots=Count("pk", filter=bots),
        connected=Count("pk", filter=bots & Q(player__present_until_ms__gt=now_ms())),
    )
    figures["round"] = current_step(stage)
    # Where rounds do not wait for each other, later ones are played while an earlier one is open.
    this_round, finished = Q(step=figures["round"]), Q(status=Match.Status.FINISHED)
    under_way = Q(status__in=[Match.Status.READY, Match.Status.PLAYING])
    by_hand = under_way & Q(venue=Venue.BOARD)
    return figures | stage.matches.exclude(outcome=BYE).aggregate(
        matches=Count("pk"),
        finished=Count("pk", filter=finished),
        round_matches=Count("pk", filter=this_round),
        round_finished=Count("pk", filter=this_round & finished),
        playing=Count("pk", filter=Q(status=Match.Status.PLAYING)),
        online=Count("pk", filter=under_way & Q(venue=Venue.ONLINE)),
        by_hand=Count("pk", filter=by_hand),
        round_by_hand=Count("pk", filter=this_round & by_hand),
    )


def _next_step(
    event: Tournament, stage: Stage, found: list[Blocker], figures: dict[str, Any]
) -> Step:
    kinds = [blocker.kind for blocker in found]
    if event.status == Tournament.Status.CANCELLED:
        return Step("Cancelled", "The games that were finished stay on record.")
    if event.status == Tournament.Status.FINISHED:
        text = "You can still correct any result; everything that follows from it is repaired."
        return Step("Finished", text, "Export the results", address(event, "export"))
    if event.status == Tournament.Status.PAUSED:
        return Step("Paused", "No clock runs and no game starts.", "Resume", action="resume")
    if event.status == Tournament.Status.OPEN:
        return _before_the_start(event, stage, found[0], figures["entrants"])
    following = stage.rounds_paired + 1
    if "organiser" in kinds:
        text = "Enter withdrawals and requested byes first."
        return Step(
            f"Round {following} can be paired", text, f"Pair round {following}", action="pair"
        )
    if "pairing" in kinds and following == 1 and awaits_check(event).exists():
        text = "Round 1 is paired once every submission has passed or failed."
        return Step("The work is being checked", text, "See the work", address(event, "work"))
    if "pairing" in kinds:
        return Step(f"Pairing round {following}…", "This takes a few seconds at most.")
    if figures["by_hand"]:
        return _enter_results(event, figures)
    absent = kinds.count("absent")
    if len(found) >= MOST:  # The list was cut short, so it cannot give the number.
        waiting = waiting_matches(event=event.pk)
        absent = sum(not all(side.here for side in match.sides) for match in waiting)
    if absent:
        heading = f"{count(absent, 'match', 'matches')} held up by an absent player"
        return Step(
            heading, "Whoever stays away forfeits when the wait is over, or you can rule now."
        )
    if set(kinds) == {"time"} and not figures["online"]:
        heading = "Waiting for the round's start time"
        return Step(heading, found[0].text, "Timetable", address(event, "timetable"))
    return Step("Nothing needs you", "Games start and are scored by themselves.")


def _before_the_start(event: Tournament, stage: Stage, start: Blocker, entrants: int) -> Step:
    if entrants < 2 and event.teams:
        text = "Import a roster with a team column, or enter each team by its players' accounts."
        return Step("Add the teams", text, "Add teams", address(event, "teams"))
    if entrants < 2 and not stage.rules.has_queue:
        text = "Import a roster, add accounts by name, or let players enter themselves."
        return Step("Add the entrants", text, "Add entrants", address(event, "entrants"))
    if obstacle := lifecycle.why_no_start(event):
        return Step("It cannot start yet", obstacle)
    text = start.text if event.starts_at else "You see a summary before it starts."
    return Step("Ready when you are", text, "Start…", address(event, "start"))


def _enter_results(event: Tournament, figures: dict[str, Any]) -> Step:
    heading, notes = f"Waiting for {count(figures['by_hand'], 'result')} from the boards", []
    if 0 < figures["round_by_hand"] < figures["by_hand"]:
        notes.append(f"Round {figures['round']} lacks {figures['round_by_hand']:,} of them.")
    if figures["online"]:
        notes.append("Online matches report themselves.")
    return Step(heading, " ".join(notes), "Enter results", address(event, "sheet"))
