"""Games of the pattern search against itself, with what it made of each position."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from games.house import Budget
from games.house.engines.pattern import PatternEngine
from games.house.kernels import WON
from games.rules import BUILT_IN, Game, IllegalMove, Variant
from games.rules.values import Cell

BREADTH = 24
# The search judges positions after poor moves too, so some are played.
STRAYING, STRAY_CHOICES = 0.08, 10
LONGEST_GAME = 120


class Turn(NamedTuple):
    stones: int
    score: int
    best: Cell


class Played(NamedTuple):
    slug: str
    moves: list[Cell]
    turns: list[Turn]  # Those with a choice of moves.


def opening(variant: Variant, rng: Random, nodes: int, most_lead: int) -> Game:
    """A few random stones, after which a search finds neither side ahead by `most_lead`."""
    while True:
        game = Game(variant)
        row, col = rng.randint(2, variant.height - 3), rng.randint(2, variant.width - 3)
        try:
            for _ in range(rng.randint(2, 7)):
                game.play(row + rng.randint(-3, 3), col + rng.randint(-3, 3))
        except IllegalMove:
            continue
        engine = PatternEngine(game, compiled=True)
        if abs(engine.deepen(engine.candidates(rng)[:BREADTH], Budget(nodes), 1)) < most_lead:
            return game


def self_play(slug: str, seed: str, nodes: int) -> Played:
    rng = Random(seed)
    game, turns = opening(BUILT_IN[slug], rng, nodes // 5, 250), list[Turn]()
    while game.legal_moves() and len(game.moves) < LONGEST_GAME:
        engine = PatternEngine(game, compiled=True, repeatable=not turns)
        moves = engine.candidates(rng)[:BREADTH]
        other = rng.choice(moves[:STRAY_CHOICES])
        if len(moves) > 1:
            score = engine.deepen(moves, Budget(nodes), 1)
            turns.append(Turn(len(game.moves), score, moves[0]))
            if sum(abs(turn.score) >= WON for turn in turns[-4:]) == 4:
                break
            if abs(score) < WON and rng.random() < STRAYING:
                moves[0] = other
        game.play(*moves[0])
    return Played(slug, [move[1:] for move in game.moves], turns)


def read(path: Path) -> Iterator[Played]:
    """The games of a file that has one on each line, in JSON."""
    for slug, moves, turns in map(json.loads, path.read_text().splitlines()):
        listed = [Turn(stones, score, (row, col)) for stones, score, (row, col) in turns]
        yield Played(slug, [(row, col) for row, col in moves], listed)
