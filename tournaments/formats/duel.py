"""What the opening pairs of a duel show so far, and whether to play on."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from ratings.sprt import Sprt, pentanomial
from tournaments.formats.results import parse

DEFAULTS = {"elo0": 0, "elo1": 30, "alpha": 0.05, "beta": 0.05, "max_pairs": 1000}
MOST_PAIRS = 5000
# With few openings, chance alone can repeat a whole lap of them.
FEWEST_REPEATS_TO_STOP = 10


@dataclass(frozen=True)
class OpeningPair:
    number: int
    results: tuple[str, ...]
    """From the candidate's side."""
    moves: Hashable | None = None
    """Equal for pairs that went move for move alike. None where that cannot happen."""


@dataclass(frozen=True)
class Tally:
    played: int
    counts: list[int]
    """The pairs in which the candidate scored 0, 1/2, 1, 1 1/2 and 2."""
    forfeited: int
    repeated: int
    llr: float
    verdict: str | None
    """`H1`, `H0`, `max_pairs`, `repeating`, or None to play on."""


def tally(pairs: Iterable[OpeningPair], test: Sprt, max_pairs: int, openings: int) -> Tally:
    """Count finished pairs in the order they began, up to the first that is missing.

    Pairs that run side by side end soonest when they are lopsided, so counting them as they
    end would bias the test. A forfeit or an exact repeat is no evidence, and is left out.
    """
    scores = []
    seen = set()
    played = forfeited = repeated = repeats_running = 0
    for pair in pairs:
        if pair.number != played + 1:
            break
        played += 1
        games = [parse(text, 2) for text in pair.results]
        if any(game.forfeit for game in games):
            forfeited += 1
        elif pair.moves is not None and (pair.moves, pair.results) in seen:
            repeated += 1
            repeats_running += 1
        else:
            seen.add((pair.moves, pair.results))
            repeats_running = 0
            scores.append(sum(game.points[0] for game in games))
    counts = pentanomial(scores)
    verdict: str | None = test.decide(counts)
    if not verdict and played >= max_pairs:
        verdict = "max_pairs"
    if not verdict and repeats_running >= max(openings, FEWEST_REPEATS_TO_STOP):
        verdict = "repeating"
    return Tally(played, counts, forfeited, repeated, test.llr(counts), verdict)
