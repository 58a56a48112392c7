"""From the results of matches to each competitor's points."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tournaments.scoring.match_score import game_points
from tournaments.scoring.results import BYE, parse
from tournaments.scoring.scoresheet import Bye, Points, total


class MatchRecord(NamedTuple):
    """A match without the cost of a model instance: a stage may hold tens of thousands."""

    id: int
    bracket: str
    group: int
    round: int
    number: int
    lineup: list[int]
    results: tuple[str | None, ...]
    outcome: str
    winner_id: int | None
    repeats: int = 1
    """How many matches with this lineup and these results the record stands for."""

    @property
    def played(self) -> bool:
        return self.outcome not in ("", BYE) and not parse(self.outcome, len(self.lineup)).forfeit


@dataclass
class Standing:
    competitor: int
    rank: int | None = None
    """None for a competitor who has no place."""
    group: int = 0
    points: float = 0
    game_points: float = 0
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    forfeited: int = 0
    """The matches among those `played` and `lost` for which the competitor did not appear."""
    sheet: str = ""
    """The competitor's line of `Snapshot.sheets`."""
    tiebreaks: dict[str, float] = field(default_factory=dict)
    annulled: bool = False
    can_win: bool = True
    """False once the competitor cannot be the winner, whatever the others do."""
    first_is_vacant: bool = False
    """Nobody is ahead of this competitor, who still does not rank first."""
    by_game_points: bool = False

    @property
    def score(self) -> float:
        """The figure that ranks first."""
        return self.game_points if self.by_game_points else self.points

    @property
    def came(self) -> bool:
        return self.played > self.forfeited

    @property
    def stayed_away(self) -> bool:
        return 0 < self.played == self.forfeited


def leave_unwon_title_vacant(group: Sequence[Standing]) -> None:
    """Leaders who all forfeited their chance take the last of the places that they share."""
    leaders = [row for row in group if row.rank == 1]
    if len(leaders) > 1 and all(row.stayed_away or not row.can_win for row in leaders):
        for row in leaders:
            row.rank, row.first_is_vacant = len(leaders), True


def match_points(outcome: str, sides: int, points: Points) -> list[float]:
    """A match scores once: a win for the sole best, a draw for each of several."""
    if outcome == BYE:
        return [points.bye]
    places = parse(outcome, sides).places
    best = points.win if places.count(1) == 1 else points.draw
    return [best if place == 1 else 0 for place in places]


def tally(
    competitors: Iterable[int],
    matches: Iterable[MatchRecord],
    points: Points,
    byes: Sequence[Bye] = (),
) -> dict[int, Standing]:
    """Add up finished matches, without ranking. Only the byes given in `byes` score."""
    rows = {competitor: Standing(competitor) for competitor in competitors}
    # Tens of thousands of matches end in a handful of ways, so each way is scored once.
    alike = defaultdict(list)
    for match in matches:
        if match.outcome != BYE:
            alike[match.outcome, match.results, match.repeats].append(match.lineup)
    for (outcome, results, repeats), lineups in alike.items():
        size = len(lineups[0])
        places, from_games = parse(outcome, size).places, game_points(results, size)
        for side, worth in enumerate(match_points(outcome, size, points)):
            for competitor, times in Counter([lineup[side] for lineup in lineups]).items():
                row, times = rows[competitor], times * repeats
                row.points += times * worth
                row.game_points += times * from_games[side]
                row.played += times
                row.forfeited += times * (places[side] is None)
                if places[side] != 1:
                    row.lost += times
                elif places.count(1) == 1:
                    row.won += times
                else:
                    row.drawn += times
    by_outcome = points.by_outcome()
    for bye in byes:
        worth = by_outcome[f"{bye.kind}_bye"]
        rows[bye.player].points += worth
        rows[bye.player].game_points += points.games_for(worth)
    for row in rows.values():
        row.points, row.game_points = total([row.points]), total([row.game_points])
    return rows
