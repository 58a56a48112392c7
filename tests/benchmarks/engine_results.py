"""What c-gomoku-cli's record of a match says of the house's strength and of both sides' time."""

import math
from collections import Counter, defaultdict
from statistics import mean, median
from typing import NamedTuple

from sgfmill.sgf_grammar import parse_sgf_collection

from ratings.maths.elo import difference_for
from ratings.maths.sprt import Z_95

HOUSE = "house"
SIDES = ("the house", "its opponent")
FAULTS = ("time forfeit", "illegal move", "forbidden move", "crash")
FEWEST_OPENINGS = 4  # For an interval.


class Played(NamedTuple):
    opening: int
    score: float  # The house's.
    fault: str | None = None  # The loser's.
    move_ms: tuple[list[int], ...] = ([], [])  # By side.


def read_games(sgf, openings):
    """Games 1 and 2 have the first of so many openings, and so on, round and round."""
    games = []
    for tree in parse_sgf_collection(sgf.encode()) if sgf else ():
        root, *moves = [{key: v[0].decode() for key, v in node.items()} for node in tree.sequence]
        colours = "BW" if root["PB"] == HOUSE else "WB"
        timed = [move for move in moves if move["C"].endswith("ms")]
        games.append(
            Played(
                (int(root["GN"]) - 1) // 2 % openings,
                {colours[0]: 1, colours[1]: 0}.get(root["RE"][0], 0.5),
                next((fault for fault in FAULTS if fault in root["TE"]), None),
                tuple([int(m["C"][:-2]) for m in timed if colour in m] for colour in colours),
            )
        )
    return games


def score_of(games):
    return mean(game.score for game in games)


def interval(games):
    """The score's 95% interval, for which an opening with all its games is one observation.

    So the luck of an opening's colours cancels out, and playing it again adds less than a new one
    would. It is Wilson's interval for as many independent games as would vary as much.
    """
    score, surpluses = score_of(games), defaultdict(float)
    for game in games:
        surpluses[game.opening] += game.score - score
    if (count := len(surpluses)) < FEWEST_OPENINGS:
        return None
    variance = sum(s**2 for s in surpluses.values()) / len(games) ** 2 * count / (count - 1)
    # Openings that all agree show no variance, and then count as a game each.
    worth = score * (1 - score) / variance if variance > 1e-12 else count
    pull = _student_95(count - 1) ** 2 / worth
    reach = math.sqrt(pull * (score * (1 - score) + pull / 4))
    return tuple((score + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))


def report(games, limit_ms):
    score, tally = score_of(games), Counter(game.score for game in games)
    lines = [f"{tally[1]} won, {tally[0.5]} drawn, {tally[0]} lost: {score:.1%}, {_elo(score)} Elo"]
    if ends := interval(games):
        low, high = ends
        lines.append(
            f"95% interval over {len({game.opening for game in games})} openings: "
            f"{low:.1%} to {high:.1%}, {_elo(low)} to {_elo(high)} Elo"
        )
    for side, who in enumerate(SIDES):
        faults = Counter(game.fault for game in games if game.fault and game.score == side)
        lost = ", ".join(f"{count} by {fault}" for fault, count in faults.items())
        lines.append(f"{who} lost {lost or 'none by a fault'}")
        if times := [ms for game in games for ms in game.move_ms[side]]:
            lines[-1] += (
                f"; {len(times):,} moves, mean {mean(times):.0f} ms, median {median(times):.0f}, "
                f"longest {max(times)}, {sum(ms > limit_ms for ms in times)} over the limit"
            )
    if 0 < len(clean := [game for game in games if not game.fault]) < len(games):
        lines.append(f"in the {len(clean)} games without a fault: {score_of(clean):.1%}")
    return lines


def _student_95(freedom):
    """Student's t by Fisher's expansion, which is within 1% from 3 degrees of freedom."""
    z = Z_95
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def _elo(score):
    if 1e-9 < score < 1 - 1e-9:
        return f"{difference_for(score):+.0f}"
    return "+inf" if score > 0.5 else "-inf"
