"""Something to watch on a new site."""

from datetime import timedelta
from importlib.resources import files

from games.house import LEVELS
from games.models import Variant
from hosting import demo as programs
from hosting.services import submissions
from players.models import Player
from players.services import accounts
from players.services.names import FreeNames
from tournaments.models import Tournament
from tournaments.services import timetable
from tournaments.services.advancing import lifecycle
from tournaments.services.entrants import entries
from tournaments.services.planning import setup
from web.time import now

# The house moves fast, so the rounds are spaced out: a visitor minutes later still finds play.
_ROUND_SECONDS = 30
_LEAGUE: dict[str, str | int] = {"format": "round_robin"}
_CUP_CYCLES = 2
_HOSTED_CYCLES = 4


def start_demo(organiser: Player) -> Tournament:
    """Start a league and play-off of the house players, and an event that new bots can join."""
    gomoku = Variant.objects.named("gomoku")
    house = [
        entries.Entrant(Player.objects.named(name), seed)
        for seed, name in enumerate(reversed(LEVELS), 1)
    ]
    endless = setup.create_tournament(
        organiser,
        name="Gomoku ladder",
        description="Enter a bot at any time for rated games against opponents of its strength.",
        variant=gomoku,
        initial_ms=None,
        move_ms=5000,
        openings={},
        admits=Tournament.Admits.BOTS,
        stages=[{"format": "ladder"}],
    )
    entries.enter_many(organiser, endless, house)
    lifecycle.start(organiser, endless)

    cup = setup.create_tournament(
        organiser,
        name="House Cup",
        description="The house players meet in a league, then in a knockout.",
        variant=gomoku,
        initial_ms=60_000,
        increment_ms=2000,
        openings={},
        stages=[
            _LEAGUE | {"cycles": _CUP_CYCLES},
            {"format": "single_elimination", "third_place": True},
        ],
    )
    entries.enter_many(organiser, cup, house)
    _start_spaced_out(organiser, cup, _CUP_CYCLES)
    return cup


def start_hosted_demo(organiser: Player) -> Tournament:
    """Start a league in which two uploaded programs meet the house. It needs the sandbox."""
    league = setup.create_tournament(
        organiser,
        name="Hosted League",
        description="The site runs two uploaded Python programs in its sandbox.",
        variant=Variant.objects.named("connect4"),
        initial_ms=None,
        move_ms=1000,
        openings={},
        hosting={},
        admits=Tournament.Admits.BOTS,
        stages=[_LEAGUE | {"cycles": _HOSTED_CYCLES}],
    )
    names = FreeNames()
    bots = {
        f"{name}.py": accounts.create_for(organiser, name=names.like(f"demo-{name}"), kind="bot")
        for name in ("counter", "centrist")
    }
    field = [*bots.values(), *map(Player.objects.named, ("house-medium", "house-easy"))]
    entries.enter_many(organiser, league, [entries.Entrant(player) for player in field])
    for filename, bot in bots.items():
        submissions.submit(organiser, bot, filename, (files(programs) / filename).read_bytes())
    _start_spaced_out(organiser, league, _HOSTED_CYCLES)
    return league


def _start_spaced_out(organiser: Player, league: Tournament, cycles: int) -> None:
    entrants = league.entries.count()
    rounds = entrants if entrants % 2 else entrants - 1  # An odd field takes turns to sit out.
    for number in range(1, cycles * rounds):
        starts_at = now() + timedelta(seconds=number * _ROUND_SECONDS)
        timetable.set_round_times(organiser, league, number + 1, starts_at=starts_at)
    lifecycle.start(organiser, league)
