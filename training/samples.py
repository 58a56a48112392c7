"""From games to the arrays that are fitted, each position as the search's own kernels see it."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from games.house import Budget
from games.house.engines.pattern import PatternEngine
from games.house.kernels import CELL, SIZE, WON
from games.house.layers import ODDS
from games.house.patterns.ordering import situation
from games.house.patterns.position import place
from games.house.patterns.search import list_candidates
from games.house.patterns.state import CODE_SHIFT, FEATURES, OPEN_FOUR, RELATIONS, THREAT, Patterns
from games.house.patterns.threats import LONGEST_FOURS, wins_by_fours
from games.house.patterns.traits import list_features
from games.rules import BUILT_IN, Game
from training.games import Played, Turn

LOOK_AHEAD = 0.7  # How much of a position's target comes from the next position's.


class Sample(NamedTuple):
    seat: int
    counts: np.ndarray  # Of each feature: the mover's, and the other seat's.
    target: float  # The mover's expected score.
    # A column for each move, the best first; empty if all lose. The rows are the mover's kind of
    # cell, the other seat's kind, and the places in the tables that `prioritise` reads.
    moves: np.ndarray
    pressed: bool


class Kinds:
    """Numbers the kinds of cells alike for all variants, which the search does not."""

    def __init__(self) -> None:
        self._state = Patterns()
        self._numbers: dict[bytes, int] = {}
        self.features = np.zeros((SIZE, FEATURES), np.int16)
        self.number = cache(self._number)

    def _number(self, traits: int) -> int:
        count = list_features(self._state, traits >> CODE_SHIFT, traits & THREAT) if traits else 0
        row = np.bincount(self._state.features[:count], minlength=FEATURES)
        number = self._numbers.setdefault(row.tobytes(), len(self._numbers))
        self.features[number] = row
        return number

    def of(self, traits: np.ndarray) -> np.ndarray:
        distinct, places = np.unique(traits, return_inverse=True)
        return np.array([self.number(each) for each in distinct.tolist()])[places]


def targets(game: Played) -> list[float]:
    """Each mover's expected score, blended with later ones while the best moves were played."""
    found, later = [], None
    for turn in reversed(game.turns):
        blacks_lead = -turn.score if turn.stones % 2 else turn.score
        black = 1 / (1 + np.exp(-np.clip(blacks_lead / ODDS, -20, 20)))
        followed = game.moves[turn.stones : turn.stones + 1] == [turn.best]
        if later is not None and followed and abs(turn.score) < WON:
            black += LOOK_AHEAD * (later - black)
        later = black
        found.append(1 - black if turn.stones % 2 else black)
    return found[::-1]


def samples(games: Iterable[Played], kinds: Kinds) -> Iterator[Sample]:
    for game in games:
        engine, placed = PatternEngine(Game(BUILT_IN[game.slug]), compiled=True), 0
        engine.state.horizon = 0
        for turn, target in zip(game.turns, targets(game), strict=True):
            for cell in game.moves[placed : turn.stones]:
                engine.run(place, engine.grid.index(*cell))
            placed = turn.stones
            with Budget().spend(engine.state, 1):
                # The search finds these wins for itself, and needs no weights for them.
                if not engine.run(wins_by_fours, 0, LONGEST_FOURS, 0):
                    yield _sample(engine, turn, target, kinds)


def _sample(engine: PatternEngine, turn: Turn, target: float, kinds: Kinds) -> Sample:
    state, seat = engine.state, turn.stones % 2
    traits = state.traits[: 2 * state.last].reshape(-1, 2).T[[seat, 1 - seat]]
    traits[:, : state.first] = 0
    numbers = kinds.of(traits)
    best = engine.grid.index(*turn.best)
    listed = state.moves[: engine.run(list_candidates, 0)] & CELL
    cells = np.array([best, *listed[listed != best]] if turn.score > -WON else [], int)
    makes, spoils = traits[:, cells] & THREAT
    setting = engine.run(situation) * 32
    their_last, own_last = state.played[state.empties : state.empties + 2]
    moves = [
        *numbers[:, cells],
        makes * 16 + spoils,
        setting + makes,
        setting + 16 + spoils,
        state.relations[SIZE - their_last + cells].astype(int) * 16 + spoils,
        (state.relations[SIZE - own_last + cells].astype(int) + RELATIONS) * 16 + makes,
    ]
    pressed = bool(state.threat_counts[2 * OPEN_FOUR + 1 - seat])
    counts = kinds.features[numbers].sum(1, dtype=np.int16)
    return Sample(seat, counts, target, np.array(moves, np.int16), pressed)
