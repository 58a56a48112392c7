"""The puzzles with which a new site starts, from games that the house played against itself.

`python -m study.puzzles.starter [SEED]` plays such games, and rewrites starter.txt.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from games.house import Budget, choose_move
from games.records.notation import parse_pos
from games.rules import BUILT_IN, Game, Variant, cell_name
from games.rules.values import Cell
from study.puzzles.finding import Found, digest, puzzles_in
from study.puzzles.threats import FIVE, Threats

FILE = Path(__file__).with_suffix(".txt")
MOST_GAMES = {"gomoku": 50, "standard": 50, "renju": 110, "connect4": 110}
SLUGS = tuple(MOST_GAMES)
WANTED = {2: 6, 3: 8, 4: 8, 5: 5, 6: 3}  # In each variant, by length.
_MOST_STONES = 50


def read() -> Iterator[tuple[str, Found]]:
    """Each line is a variant, the moves that lead to the position, and the solution."""
    for line in FILE.read_text().splitlines():
        slug, *lists = line.split()
        yield slug, Found(*(parse_pos(moves, BUILT_IN[slug]) for moves in lists))


def house_game(variant: Variant, seed: str) -> list[Cell]:
    """The easy level overlooks long wins. The medium one meets threats, so that play goes on."""
    game = Game(variant)
    while game.to_move is not None and len(game.moves) < _MOST_STONES:
        threats, opponent = Threats(game), 1 - game.to_move
        threatened = (threats.forks(opponent) | threats.of(opponent, FIVE)) & threats.open_cells()
        level = "house-medium" if threatened else "house-easy"
        game.take(choose_move(level, game, seed, Budget(nodes=2000)))
    return [(row, col) for _, row, col in game.moves]


def make(slug: str, seed: str) -> list[Found]:
    """Two puzzles come from one game only if their solutions have no cell in common."""
    variant, wanted, made = BUILT_IN[slug], Counter(WANTED), dict[int, Found]()
    for number in range(MOST_GAMES[slug]):
        in_game = puzzles_in(variant, house_game(variant, f"{seed}:{slug}:{number}"))
        used: set[Cell] = set()
        for found in sorted(in_game, key=lambda found: -found.length):
            key = digest(variant, found.moves)
            if wanted[found.length] and used.isdisjoint(found.solution) and key not in made:
                made[key] = found
                wanted[found.length] -= 1
                used.update(found.solution)
        if not wanted.total():
            break
    return sorted(made.values(), key=lambda found: found.length)


def _line(slug: str, found: Found) -> str:
    lists = ("".join(cell_name(*cell, BUILT_IN[slug]) for cell in cells) for cells in found)
    return f"{slug} {' '.join(lists)}\n"


if __name__ == "__main__":
    chosen_seed = sys.argv[1] if len(sys.argv) > 1 else "1"
    FILE.write_text("".join(_line(s, found) for s in SLUGS for found in make(s, chosen_seed)))
