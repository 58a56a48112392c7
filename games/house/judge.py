"""How far Black is ahead in an opening, by the scores of the house's search."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from math import dist
from random import Random

from games.house.budget import Budget
from games.house.engines.choice import engine_for
from games.rules import Game, Variant
from games.rules.symmetry import symmetries
from games.rules.values import Cell

BREADTH = 10
# The search may find a move better than it looked, so a few more are rated than are needed.
SPARE_OFFERS = 4
FOURTH_STONES = 3


class Judge:
    """`stones` alternate in colour from Black. Each `share` is of what is left of the budget."""

    def __init__(self, variant: Variant, rng: Random, budget: Budget) -> None:
        self.variant, self.rng, self.budget = variant, rng, budget
        # The whole budget decides whether to run compiled, however little of it is left.
        self._whole = replace(budget)

    def leads(self, stones: Sequence[Cell], cells: Sequence[Cell], share: float) -> dict[Cell, int]:
        """Black's lead after the next stone, for each of these cells."""
        engine = engine_for(self._position(stones), self._whole)
        sign = -1 if engine.seat else 1
        return {cell: sign * s for cell, s in engine.rate(cells, self.budget, share).items()}

    def best(
        self, stones: Sequence[Cell], count: int, share: float, allowed: Collection[Cell] = ()
    ) -> list[tuple[Cell, int]]:
        """About `count` likely next stones with Black's lead after each, the mover's best first."""
        position = self._position(stones)
        listed = engine_for(position, self._whole).candidates(self.rng)
        near = sorted(position.legal_moves(), key=lambda at: sum(dist(at, s) for s in stones))
        cells = self.distinct(stones, (at for at in listed + near if at in allowed or not allowed))
        leads = self.leads(stones, cells[:count], share)
        return sorted(leads.items(), key=lambda pair: pair[1], reverse=not position.to_move)

    def lead(self, stones: Sequence[Cell], share: float) -> int:
        return self.best(stones, BREADTH, share)[0][1]

    def leads_by_offers(self, stones: Sequence[Cell], most: int, share: float) -> list[int]:
        """Black's lead if Black offers 1, 2, up to `most` fifth stones and is left the worst."""
        if len(stones) % 2 == 0:
            leads = [lead for _, lead in self.best(stones, most + SPARE_OFFERS, share)]
            return (leads + leads[-1:] * most)[:most]
        # White's fourth stone is still to come, and White will play whichever suits the number.
        replies = self.best(stones, BREADTH, share / 4)[: 1 if self.budget.spent else FOURTH_STONES]
        by_reply = [
            self.leads_by_offers([*stones, reply], most, share / (len(replies) - done))
            for done, (reply, _) in enumerate(replies)
        ]
        return [min(leads) for leads in zip(*by_reply, strict=True)]

    def distinct(self, stones: Sequence[Cell], cells: Iterable[Cell]) -> list[Cell]:
        """The cells in order, without those that are symmetric to an earlier one."""
        images = symmetries(self._position(stones).moves) if stones else []
        kept: list[Cell] = []
        seen: set[Cell] = set()
        for cell in cells:
            if cell not in seen:
                kept.append(cell)
                seen.update(image(*cell) for image in images)
        return kept

    def _position(self, stones: Sequence[Cell]) -> Game:
        return Game.replay(self.variant.plain, stones)
