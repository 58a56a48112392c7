"""An event's rules in sentences, published before anyone enters."""

from games.models.clock import Clock
from tournaments import times
from tournaments.formats.base import count
from tournaments.models import Round, Stage, Tournament, Venue
from tournaments.queries.advice import planned_field
from tournaments.queries.history import left_out, outline
from web.durations import duration


def clock_text(event: Tournament) -> str:
    """The event's clock is the site's, which does not run over the board."""
    return Venue.BOARD.label if event.venue == Venue.BOARD else _online_clock(event)


def _online_clock(event: Tournament) -> str:
    if not event.timed:
        return "Untimed"
    return str(Clock(event.initial_ms, event.increment_ms, event.move_ms))


def event_rules(event: Tournament, first: Stage) -> list[str]:
    online = event.venue == Venue.ONLINE
    moved = "to the board" if online else f"online, where the clock is {_online_clock(event)}"
    rules = [
        *(event.team_rules.describe() if event.teams else ()),
        _how_games_start(event, first),
        event.hosted
        and f"The site runs each bot's submission, with {event.memory_mb:,} MB of memory and a "
        "clock that counts its CPU time. A crash, an illegal move, too much memory or too much "
        "time loses the game. A bot with no working submission is left out at the start.",
        event.deadline
        and f"Submissions are due on {times.show(event.deadline, event.zone)}. A later one is "
        "marked late, and plays only for a bot that has no earlier one which works.",
        event.matches.exclude(venue=event.venue).exists()
        and f"The organiser has moved some matches {moved}.",
        *_procedure_rules(event),
        event.openings
        and f"Games start from {count(len(event.openings), 'set opening')}"
        + ("." if first.rules.open_ended else ", the same for all in a round."),
        online and event.allow_undo and "Moves may be taken back if the opponent agrees.",
        event.check_in and "Whoever has not checked in by the start is left out.",
        event.late_entry
        and first.rules.pairs_by_round
        and "Entries are also taken after the start; missed rounds score nothing.",
        event.max_per_owner
        and f"One person may make {event.max_per_owner} of the entries at most.",
    ]
    return [rule for rule in rules if isinstance(rule, str) and rule]


def _procedure_rules(event: Tournament) -> list[str]:
    procedure = event.variant.rules.procedure
    if procedure is None:
        return []
    rules = [
        f"Each game opens by {procedure.label}. {procedure.summary}",
        "The player named first opens a match's first game, and then the two take turns to open.",
    ]
    counting = "Pairings and tie-breaks count the opener as Black, also after a swap."
    return [*rules, counting] if procedure.swaps else rules


def _how_games_start(event: Tournament, first: Stage) -> str:
    if event.venue == Venue.BOARD and event.teams:
        return (
            "Games are played over the board. One captain reports the results and the other "
            "confirms them, or the organiser enters them."
        )
    if event.venue == Venue.BOARD:
        return "Games are played over the board, and the organiser enters the results."
    if event.hosted and event.admits == Tournament.Admits.BOTS:
        return "Games start by themselves."
    if first.rules.is_timed:
        return (
            "Games start by themselves, for people who have the event's page or one of its games "
            "open and for connected bots. Whoever has gone, and keeps a game waiting for their "
            f"first move for {duration(event.grace_seconds)}, forfeits it."
        )
    if first.rules.open_ended:
        return "Games start by themselves while their players are connected."
    rule = (
        "A game starts once its players are there: people press Ready, bots connect. "
        f"Whoever keeps a match waiting for {duration(event.grace_seconds)} forfeits it"
    )
    timed = Round.objects.filter(stage__tournament=event, due_at__isnull=False).exists()
    return f"{rule}, but not before its round is due." if timed else f"{rule}."


def stage_rules(event: Tournament, stage: Stage) -> list[str]:
    snapshot, options = outline(stage), stage.options
    rules = stage.rules.describe(snapshot)
    if stage.rules.pairs_by_round:
        paired = stage.round_set.filter(number__lte=stage.rounds_paired).exclude(method="")
        methods = dict(paired.values_list("number", "method"))
        rules += stage.rules.describe_rounds(snapshot, methods, _next_field(event, stage))
    if (games := options["games_per_match"]) > 1:
        ending = " It stops once it is decided." if stage.rules.eliminates else ""
        rules.append(
            f"Each board plays {games} games, taking turns to move first."
            if event.teams
            else f"A match is {games} games, taking turns to move first.{ending}"
        )
    if event.teams:
        rules += event.team_rules.describe_scoring(stage.rules, snapshot)
    else:
        rules += stage.rules.describe_scoring(snapshot)
    if event.stages.filter(number__gt=stage.number).exists():
        rules += _who_goes_on(options.get("qualifiers"), options.get("groups", 1))
    return rules


def _who_goes_on(qualifiers: int | None, groups: int) -> list[str]:
    absent = "Whoever forfeits every match does not go on."
    if not qualifiers:
        return [absent]
    by_group = ", taken by their places in the groups" if groups > 1 else ""
    ties = "Of those who are level on every tie-break, the higher seed goes on."
    if groups > 1:
        ties += " Between groups, points per match decide, and then the order of the groups."
    return [f"The best {qualifiers} go on to the next stage{by_group}.", ties, absent]


def _next_field(event: Tournament, stage: Stage) -> int | None:
    """The size of the field in the next round; None if there is none."""
    if event.status in Tournament.OVER or stage.status == Stage.Status.FINISHED:
        return None
    if stage.status == Stage.Status.WAITING:
        return planned_field(event, stage)
    if stage.rounds_paired == stage.rounds:
        return None
    return len(stage.seeds) - len(left_out(stage, stage.rounds_paired + 1))
