"""How the players of teams did: their own table, and the best on each board."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from tournaments.scoring.ranking import ranked
from tournaments.scoring.results import BYE, parse
from tournaments.scoring.scoresheet import Bye, Points
from tournaments.scoring.tally import MatchRecord, Standing, tally


def standings(
    players: Iterable[int], boards: Sequence[MatchRecord], points: Points, barred: Collection[int]
) -> list[Standing]:
    """By points, and then game points. A board without an opponent scores as a win."""
    unopposed = [Bye(board.round, board.lineup[0]) for board in boards if board.outcome == BYE]
    rows = tally(players, boards, replace(points, bye=points.win), unopposed).values()
    table = []
    for rank, row in ranked(rows, lambda r: (r.competitor in barred, -r.points, -r.game_points)):
        row.rank = None if row.competitor in barred else rank
        table.append(row)
    return table


@dataclass
class BoardScore:
    player: int
    board: int = 0
    points: float = 0
    games: int = 0
    rank: int | None = None
    """None for a player with too few games."""

    @property
    def percent(self) -> float:
        return round(100 * self.points / self.games, 6)


def board_prizes(
    boards: Iterable[tuple[int, Sequence[int], Sequence[str | None]]],
    least_games: int | None,
    barred: Collection[int] = (),
) -> tuple[list[BoardScore], int]:
    """Board by board, best first; and the games needed. `boards` has numbers, lineups and results.

    Only played games count. A player competes on the board where they played most, or the higher.
    """
    scores: dict[int, BoardScore] = {}
    seats: dict[int, Counter[int]] = defaultdict(Counter)
    for number, lineup, results in boards:
        for result in (parse(text, 2) for text in results if text):
            for player, points in zip(lineup, result.points, strict=True):
                if not result.forfeit and player not in barred:
                    own = scores.setdefault(player, BoardScore(player))
                    own.points, own.games = own.points + points, own.games + 1
                    seats[player][number] += 1
    needed = least_games or (max((own.games for own in scores.values()), default=1) + 1) // 2
    by_board = defaultdict(list)
    for player, own in scores.items():
        own.board = max(sorted(seats[player]), key=seats[player].__getitem__)
        by_board[own.board].append(own)
    table = []
    for _, rivals in sorted(by_board.items()):
        for rank, own in ranked(rivals, lambda s: (s.games < needed, -s.percent, -s.games)):
            own.rank = rank if own.games >= needed else None
            table.append(own)
    return table, needed
