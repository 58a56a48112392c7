"""An event's rules in sentences, published before anyone enters."""

from django.template.defaultfilters import pluralize

from games.clock import Clock
from tournaments.models import Stage, Tournament, Venue
from tournaments.views.standings import tiebreaks_of

_DECIDERS: dict[str, str] = {
    Stage.Decider.HIGHER_SEED: "the higher seed",
    Stage.Decider.LESS_TIME: "whoever used less time, or failing that to the higher seed",
}


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{pluralize(number)}"


def _span(seconds: int) -> str:
    units = ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))
    size, unit = next(each for each in units if each[0] == 1 or (seconds and not seconds % each[0]))
    return _count(seconds // size, unit)


def clock_text(event: Tournament) -> str:
    if not event.timed:
        return "Untimed"
    return str(Clock(event.initial_ms, event.increment_ms, event.move_ms))


def event_rules(event: Tournament, first: Stage) -> list[str]:
    online = event.venue == Venue.ONLINE
    rules = [
        _how_games_start(event, first),
        event.openings
        and f"Games start from {_count(len(event.openings), 'set opening')}, the same for all "
        "in a round.",
        online and event.allow_undo and "Moves may be taken back if the opponent agrees.",
        event.check_in and "Whoever has not checked in by the start is left out.",
        event.late_entry and "Entries are also taken after the start; missed rounds score nothing.",
        event.max_per_owner
        and f"One person may make {event.max_per_owner} of the entries at most.",
    ]
    return [rule for rule in rules if isinstance(rule, str) and rule]


def _how_games_start(event: Tournament, first: Stage) -> str:
    if event.venue == Venue.BOARD:
        return "Games are played over the board, and the organiser enters the results."
    if first.is_open_ended:
        return "Games start by themselves while their players are connected."
    return (
        "A game starts once its players are there: people press Ready, bots connect. "
        f"Whoever keeps a match waiting for {_span(event.grace_seconds)} forfeits it."
    )


def stage_rules(event: Tournament, stage: Stage) -> list[str]:
    rules = [_shape(stage)]
    if stage.games_per_match > 1:
        rules.append(f"A match is {stage.games_per_match} games, taking turns to move first.")
    if stage.is_knockout:
        playoff = f"a play-off of up to {_count(stage.playoff_games, 'game')}, and then to "
        rules.append(
            f"A level match goes to {playoff if stage.playoff_games else ''}"
            f"{_DECIDERS[stage.decider]}."
        )
    elif not stage.is_open_ended:
        bye = f", a bye {event.points_bye:g}" if stage.is_swiss else ""
        rules.append(f"A match won scores {event.points_win:g}, a draw {event.points_draw:g}{bye}.")
        order = ", ".join(tiebreak.label for _, tiebreak in tiebreaks_of(stage))
        rules.append(f"Tie-breaks, in order: {order}." if order else "Level players share a rank.")
    if stage.qualifiers:
        rules.append(f"The best {stage.qualifiers} go on to the next stage.")
    return rules


def _shape(stage: Stage) -> str:
    match stage.format:
        case Stage.Format.ROUND_ROBIN:
            times = {1: "once", 2: "twice"}.get(stage.cycles, f"{stage.cycles} times")
            where = f" within each of {stage.groups} groups" if stage.groups > 1 else ""
            return f"Everyone meets everyone {times}{where}."
        case Stage.Format.SWISS:
            rounds = _count(stage.rounds, "round") if stage.rounds else "Rounds to suit the field"
            return f"{rounds}, pairing players of like score by the FIDE Dutch rules."
        case Stage.Format.SINGLE_ELIMINATION:
            third = " The losing semi-finalists play for third place." if stage.third_place else ""
            return f"One lost match and you are out.{third}"
        case Stage.Format.DOUBLE_ELIMINATION:
            return (
                "Two lost matches and you are out, so the grand final is played again "
                "if the unbeaten player loses it."
            )
        case Stage.Format.LADDER:
            return "Players who are present keep meeting others of near rating. Come and go freely."
    return "Two bots play pairs of games until a sequential test says which is stronger."
