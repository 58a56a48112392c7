"""The house players, from the weakest to the strongest."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from games.house import simple
from games.house.budget import UNLIMITED, Budget
from games.house.engines.choice import TINY, empty_cells, engine_for
from games.house.people.person import Person
from games.house.procedures import procedure_step
from games.house.strong import strong_move
from games.rules import Game
from games.rules.values import PASS, Cell, Step
from games.rules.words import gettext, gettext_noop, pgettext, pgettext_noop

STRONGEST = "house-strong"
# Grades rest on this figure: changing it changes how every reference plays.
REFERENCE_NODES = 100_000
# Enough to see the reply to each stone. A shallower search favours whoever places the next one.
QUICK_PROCEDURE_NODES = 300
# Each level's title, and its player's name. A language may need another form of the word in each.
_NAMES = {
    "random": (pgettext_noop("computer level", "Random"), gettext_noop("Computer (random)")),
    "easy": (pgettext_noop("computer level", "Easy"), gettext_noop("Computer (easy)")),
    "modest": (pgettext_noop("computer level", "Modest"), gettext_noop("Computer (modest)")),
    "fair": (pgettext_noop("computer level", "Fair"), gettext_noop("Computer (fair)")),
    "medium": (pgettext_noop("computer level", "Medium"), gettext_noop("Computer (medium)")),
    "keen": (pgettext_noop("computer level", "Keen"), gettext_noop("Computer (keen)")),
    "sharp": (pgettext_noop("computer level", "Sharp"), gettext_noop("Computer (sharp)")),
    "tough": (pgettext_noop("computer level", "Tough"), gettext_noop("Computer (tough)")),
    "strong": (pgettext_noop("computer level", "Strong"), gettext_noop("Computer (strong)")),
}


class Level(NamedTuple):
    name: str
    english_about: str  # For whoever chooses an opponent.
    move: Callable[[Game, Random, Budget], Cell]
    nodes: int = 0  # The most positions that it visits with the compiled search.
    by_chance: bool = False  # Whether it judges nothing, not even in an opening procedure.

    @property
    def thinks(self) -> bool:
        """Whether it takes time and needs the compiled search. The others move at once."""
        return self.nodes > 0

    @property
    def word(self) -> str:
        return self.name.removeprefix("house-")

    @property
    def title(self) -> str:
        return pgettext("computer level", _NAMES[self.word][0])

    @property
    def display_name(self) -> str:
        """In English, as its player's account and seats store it."""
        return _NAMES[self.word][1]

    @property
    def about(self) -> str:
        return gettext(self.english_about)

    @property
    def number(self) -> int:
        return list(LEVELS).index(self.name) + 1


def _person(name: str, about: str, traits: Person) -> Level:
    return Level(name, about, traits.move, traits.nodes)


# The traits are tuned so that `bench_levels` finds even gaps. Run it after changing a search.
_WEAKEST_FIRST = (
    Level(
        "house-random", gettext_noop("Plays anywhere at all."), simple.random_move, by_chance=True
    ),
    Level(
        "house-easy",
        gettext_noop("Takes a win and usually blocks one, but has no plan."),
        simple.easy_move,
    ),
    _person(
        "house-modest",
        gettext_noop("Builds its own lines, and often overlooks yours."),
        Person(
            counts=0,
            counts_drops=0,
            misses_diagonal=0.35,
            misses_broken=0.4,
            misses_far=0.45,
            follows_plan=0.25,
            misjudges=0.5,
        ),
    ),
    _person(
        "house-fair",
        gettext_noop("Stops most threats, but can miss a diagonal or a line with a gap."),
        Person(
            counts=1,
            counts_drops=2,
            misses_diagonal=0.08,
            misses_broken=0.1,
            misses_far=0.12,
            follows_plan=0.04,
            misjudges=0.3,
        ),
    ),
    Level(
        "house-medium",
        gettext_noop("Sees every direct threat, but not a trap."),
        simple.medium_move,
    ),
    _person(
        "house-keen",
        gettext_noop("Sets short traps, but often misjudges."),
        Person(
            counts=4,
            counts_drops=6,
            misses_diagonal=0.02,
            misses_broken=0.03,
            misses_far=0.05,
            follows_plan=0.02,
            misjudges=0.27,
            nodes=20_000,
        ),
    ),
    _person(
        "house-sharp",
        gettext_noop("Counts a few moves ahead, and now and then slips."),
        Person(
            counts=6,
            counts_drops=7,
            misses_diagonal=0.004,
            misses_broken=0.007,
            misses_far=0.012,
            follows_plan=0.004,
            misjudges=0.1,
            nodes=20_000,
        ),
    ),
    _person(
        "house-tough",
        gettext_noop("Counts far ahead, and seldom slips."),
        Person(
            counts=13,
            counts_drops=8,
            misses_diagonal=0.0005,
            misses_broken=0.001,
            misses_far=0.001,
            follows_plan=0.0005,
            misjudges=0.01,
            nodes=50_000,
        ),
    ),
    Level(
        STRONGEST,
        gettext_noop("Plays as well as it can, and finds long forced wins."),
        strong_move,
        UNLIMITED,
    ),
)
LEVELS = {level.name: level for level in _WEAKEST_FIRST}


def choose_move(name: str, game: Game, seed: int | str, budget: Budget) -> Step:
    """A legal step for the player on turn. The same seed and node budget give the same step."""
    if game.to_move is None:
        raise ValueError("The game is over.")
    level, rng = LEVELS[name], Random(f"{seed}:{len(game.steps)}")
    if game.phase and not level.by_chance:
        return procedure_step(game, rng, _within(budget, level.nodes or QUICK_PROCEDURE_NODES))
    if game.choices and not game.legal_moves():
        return rng.choice(game.choices)
    if level.thinks:
        budget = _within(budget, level.nodes)
        if _would_lose_after_a_pass(game, budget):
            return PASS  # A second pass draws.
    return level.move(game, rng, budget)


def reference_step(name: str, game: Game, seed: str) -> Step:
    """The level's step in a hosted event. No clock is read, so a busy machine changes nothing."""
    return choose_move(name, game, seed, Budget(nodes=REFERENCE_NODES))


def reflex_move(name: str, game: Game, seed: int | str) -> Step:
    """The level's move when there is no time to search: a win, a block or what looks best."""
    if LEVELS[name].thinks and empty_cells(game) > TINY:
        name = "house-medium"
    return choose_move(name, game, seed, Budget(nodes=0))


def _within(budget: Budget, nodes: int) -> Budget:
    return budget if budget.nodes <= nodes else Budget(nodes, budget.seconds_left)


def _would_lose_after_a_pass(game: Game, budget: Budget) -> bool:
    if PASS not in game.choices or game.steps[-1] != PASS:
        return False
    engine = engine_for(game, budget)
    return bool(engine.prove(1 - engine.seat, budget, 0.1).wins)
