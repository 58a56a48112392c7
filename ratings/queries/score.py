from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Score:
    """Wins, draws and losses, and the figures that follow from them."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    @classmethod
    def of(cls, rows: Iterable[Any]) -> "Score":
        """The sum of anything that has wins, draws and losses."""
        counts = [(row.wins, row.draws, row.losses) for row in rows]
        return cls(*map(sum, zip(*counts, strict=True)))

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float | None:
        """The share of points taken, a draw counting half."""
        return self._share(self.wins + self.draws / 2)

    @property
    def win_rate(self) -> float | None:
        return self._share(self.wins)

    @property
    def draw_rate(self) -> float | None:
        return self._share(self.draws)

    @property
    def loss_rate(self) -> float | None:
        return self._share(self.losses)

    def reversed(self) -> "Score":
        return Score(self.losses, self.draws, self.wins)

    def _share(self, count: float) -> float | None:
        return count / self.games if self.games else None
