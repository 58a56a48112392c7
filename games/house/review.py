"""Where a game was thrown away. Every "win", "loss" and "draw" here rests on a proof."""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile, takewhile
from random import Random
from typing import NamedTuple

from games.house.analyst import LONGEST_LINE, UNKNOWN, Analyst, Verdict
from games.house.budget import Budget
from games.house.engines.choice import WORTH_COMPILING, engine_for
from games.house.estimates import PROVED, estimate_moves
from games.rules import Game
from games.rules.values import PASS, Cell

NODES = 200_000  # For one proof, where the game is being decided,
QUIET_NODES = 20_000  # and once this many positions in a row have yielded nothing.
QUIET_AFTER = 6
GAME_NODES = 12_000_000  # Long games and large boards get less for each position.
ESTIMATE_NODES = 60_000
REPLIES = 5


class Remark(NamedTuple):
    """What the review has to say of a stone or a pass. `before` and `after` are for its maker."""

    number: int
    seat: int
    cell: Cell | None  # None for a pass.
    before: str
    after: str
    mark: str | None = None
    proved: bool = False  # Whether the position is proved to be worse than it was.
    line: Sequence[Cell] = ()  # The better move, and how play goes on from it.
    refutation: Sequence[Cell] = ()  # How an opponent wins after the move that was played.


@dataclass
class _Ply:
    """A stone or a pass, and what is known of the positions on either side of it."""

    index: int  # In the game's steps.
    seat: int
    cell: Cell | None
    leavers: int  # Drop-outs before it. A drop-out changes the game, so no proof crosses one.
    before: Verdict = UNKNOWN
    after: Verdict = UNKNOWN


def review(
    game: Game,
    nodes: int = NODES,
    seconds_left: Callable[[], float] | None = None,
    opening_length: int = 0,
) -> list[Remark]:
    """A remark for each move. What there was no time to settle stays "unknown".

    The stones of a given opening were nobody's choice, so they are judged but never marked. Those
    of an opening procedure are not judged, as whoever places one may not get to play its colour.
    """
    plies, position = _plies_of(game), partial(_position, game)
    ordinary = list(dropwhile(lambda ply: position(ply, False).phase, plies))
    analyst = Analyst(min(nodes, _share_of(GAME_NODES, game, plies)), seconds_left)
    _judge_backwards(ordinary, position, analyst)
    _carry_losses_forwards(ordinary)
    remarks = []
    for played, ply in enumerate(plies):
        before, after = ply.before.value_for(ply.seat), ply.after.value_for(ply.seat)
        remark = Remark(played + 1, ply.seat, ply.cell, before, after)
        worse = before != after and (before == "win" or after == "loss")
        if worse and played >= opening_length:
            remark = _explain(remark, ply, position(ply, False), analyst)
            if remark.after == "loss" and not remark.refutation:
                remark = remark._replace(refutation=_sequel(ply, plies[played + 1 :]))
        remarks.append(remark)
    return remarks


def estimates(
    game: Game, values: Sequence[str], seconds_left: Callable[[], float] | None = None
) -> list[float | None]:
    """What each move's maker can expect after it. `values` are the `after` of the game's remarks.

    A proved value stands. None is for a move that there was no time to look at.
    """
    plies = _plies_of(game)
    # With fewer nodes the search would run interpreted, which takes longer still.
    nodes = max(WORTH_COMPILING, min(ESTIMATE_NODES, _share_of(GAME_NODES // 2, game, plies)))
    found: list[float | None] = []
    for ply, value in zip(plies, values, strict=True):
        # Each move gets its share of the time, so that a slow machine still reaches the last.
        share = 1 / (len(plies) - len(found))
        budget = Budget(int(nodes / share), seconds_left)
        if value in PROVED or budget.spent:
            found.append(PROVED.get(value))
        else:
            found.append(_estimate(_position(game, ply, False), ply, budget, share))
    return found


def _estimate(game: Game, ply: _Ply, budget: Budget, share: float) -> float:
    if game.phase:  # Whoever places the stone, it is judged for its colour.
        game = Game.replay(game.variant.plain, game.move_list)
    game.take(ply.cell)
    if game.outcome:
        return PROVED[Analyst(0).assess(game).value_for(ply.seat)]
    if ply.cell:
        game.undo()
        return estimate_moves(game, [ply.cell], budget, share)[ply.cell]
    # A search cannot pass, so a pass is worth what the likeliest replies leave.
    replies = engine_for(game, budget).candidates(Random(0))[:REPLIES]
    return round(1 - max(estimate_moves(game, replies, budget, share).values(), default=0.5), 3)


def _plies_of(game: Game) -> list[_Ply]:
    # The last seat to leave ends the game, and so comes after every move.
    left_at = [leaver.stones for leaver in game.drop_outs[: game.variant.seats - 2]]
    return [
        _Ply(index, seat, None if isinstance(step, str) else step, bisect(left_at, index))
        for index, (kind, _, seat, step) in enumerate(game.log)
        if kind in ("place", "select", PASS)
    ]


def _position(game: Game, ply: _Ply, played: bool) -> Game:
    steps, drop_outs = game.steps[: ply.index + played], game.drop_outs[: ply.leavers]
    return Game.replay(game.variant, steps, drop_outs)


def _share_of(nodes: int, game: Game, plies: list[_Ply]) -> int:
    crowding = max(1, game.variant.width * game.variant.height // 400)
    return nodes // (max(1, len(plies)) * crowding)


def _judge_backwards(
    plies: list[_Ply], position: Callable[[_Ply, bool], Game], analyst: Analyst
) -> None:
    """From the end, since a move into a won position proves the one before it won too."""
    brief = replace(analyst, nodes=min(analyst.nodes, QUIET_NODES))
    quiet, later = 0, None
    for ply in reversed(plies):
        if analyst.budget().spent:
            return
        same_game = later is not None and later.leavers == ply.leavers
        ply.after = later.before if later and same_game else analyst.assess(position(ply, True))
        ply.before = ply.after
        if ply.after.winner != ply.seat:
            game = position(ply, False)
            ply.before = (analyst if quiet < QUIET_AFTER else brief).assess(game)
        quiet = quiet + 1 if ply.before == UNKNOWN else 0
        later = ply


def _carry_losses_forwards(plies: list[_Ply]) -> None:
    """Whatever is played in a lost position, it stays lost."""
    earlier = None
    for ply in plies:
        if earlier and earlier.leavers == ply.leavers:
            ply.before = earlier.after
        if ply.before.value_for(ply.seat) == "loss":
            ply.after = ply.before
        earlier = ply


def _sequel(ply: _Ply, later: list[_Ply]) -> list[Cell]:
    """How the game went on while the win held: the proof of one too deep to find from here."""
    held = takewhile(lambda one: (one.leavers, one.after) == (ply.leavers, ply.after), later)
    stones = takewhile(bool, (one.cell for one in held))  # A line has no way to show a pass.
    return [cell for cell in stones if cell][:LONGEST_LINE]


def _explain(remark: Remark, ply: _Ply, game: Game, analyst: Analyst) -> Remark:
    played = remark.cell or PASS
    if remark.before == "win":
        mark, better = "missed_win", analyst.winning_move(game)
        if better == played:
            return remark._replace(after="win")
    else:
        mark, better = "allowed_win", analyst.safer_move(game, played, ply.before.drawn)
    lost = remark.after == "loss"
    return remark._replace(
        mark=mark,
        proved="unknown" not in (remark.before, remark.after),
        line=[better, *analyst.play_out(game, better, ply.before)] if better else (),
        refutation=analyst.play_out(game, played, ply.after) if lost else (),
    )
