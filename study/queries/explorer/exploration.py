"""What has been played from a position, turned the way in which the viewer has it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from games import rules
from games.queries.access import shown_to
from games.rules.values import Cell
from games.storage import store
from games.storage.state import GameState
from ratings.maths.score import Score
from study import canonical
from study.models.explorer import Backlog, IndexedGame, Source
from study.queries.explorer.openings import counted
from study.queries.fair_play import require_fair_play
from study.queries.positions import Position
from study.storage.explorer import Group, groups_at, latest_numbers
from web.refusals import bad_field

EXAMPLES = 8
SOURCES = {source.name.lower(): source for source in Source}
# With more rows than this in the backlog, the wait is longer than that for the next sweep.
_LONG_BACKLOG = 40


class Example(NamedTuple):
    game: GameState
    played_at: datetime


@dataclass(frozen=True)
class Continuation:
    """A move, with all that the position's symmetry makes the same. A pass has no `cells`."""

    cells: list[Cell]
    names: list[str]
    score: Score
    example: str | None


@dataclass(frozen=True)
class Exploration:
    """Scores are those of `seat`, the colour of the next stone."""

    position: Position
    sources: Collection[Source]
    seat: int
    covered: bool
    games_by_source: dict[Source, int]
    score: Score
    ended: int
    continuations: list[Continuation]
    examples: list[Example]
    catching_up: bool


def read_sources(text: str) -> list[Source]:
    """From names with commas between them. None at all means every source."""
    names = {name.strip() for name in text.split(",")} - {""}
    if names - SOURCES.keys():
        # Translators: `sources` is a part of the page's address, and stays as it is.
        detail = _("Give `sources` as any of {names}, with commas between them.")
        raise bad_field("sources", detail.format(names=", ".join(SOURCES)))
    return [source for name, source in SOURCES.items() if name in names or not names]


def explore(viewer: Any, position: Position, sources: Collection[Source]) -> Exploration:
    """The figures are the same for every viewer. Only the examples' names may differ."""
    game = position.game
    require_fair_play(viewer, game)
    board = canonical.board_of(position.variant.pk, game.variant)
    moves = game.move_list
    covered = len(moves) < canonical.DEPTH and not game.drop_outs[: game.variant.seats - 2]
    node = canonical.node_after(board, moves if covered else ())
    everyones = groups_at(node.key) if covered else []
    groups = [group for group in everyones if group.source in sources]
    once = [group for group in groups if not group.again]
    latest, seat = latest_numbers(once, EXAMPLES), board.seat_of(len(moves))
    by_move = defaultdict(list)
    for group in groups:
        by_move[group.move].append(group)
    games = _games([*latest, *(max(g.latest for g in each) for each in by_move.values())])
    return Exploration(
        position,
        sources,
        seat,
        covered,
        games_by_source={
            source: sum(g.games for g in everyones if g.source == source and not g.again)
            for source in Source
        },
        score=_score(once, seat),
        ended=sum(group.games for group in by_move[canonical.NO_MOVE]),
        continuations=[]
        if game.outcome or not groups
        else _continuations(game, node, by_move, games),
        examples=_examples(viewer, dict(games[number] for number in latest if number in games)),
        catching_up=Backlog.objects.all()[_LONG_BACKLOG:].exists(),
    )


def _continuations(
    game: rules.Game,
    node: canonical.Node,
    by_move: dict[int, list[Group]],
    games: dict[int, tuple[str, datetime]],
) -> list[Continuation]:
    """The most played first."""
    variant, found = game.variant, []
    cells: dict[int, list[Cell]] = {canonical.PASS: []}
    # Of cells that are the same, the one that leads is the highest and then the furthest right,
    # which is how opening books draw them.
    for row in range(variant.height):
        for col in reversed(range(variant.width)):
            key = node.key_of(canonical.number_of((row, col), variant))
            cells.setdefault(key, []).append((row, col))
    for move, same in cells.items():
        if groups := by_move.get(move):
            names = [rules.cell_name(*cell, variant) for cell in same] or [rules.PASS]
            example = games.get(max(group.latest for group in groups))
            found.append(
                Continuation(same, names, _score(groups, node.seat), example and example[0])
            )
    return sorted(found, key=lambda each: -each.score.games)


def _score(groups: Iterable[Group], seat: int) -> Score:
    """As in the site's statistics, a shared first place is a draw and any other place a loss."""
    wins = draws = losses = 0
    for group in groups:
        if group.firsts == 1 << seat:
            wins += group.games
        elif group.firsts & 1 << seat:
            draws += group.games
        else:
            losses += group.games
    return Score(wins, draws, losses)


def _games(numbers: Sequence[int]) -> dict[int, tuple[str, datetime]]:
    """By number, the id and the date of those games that still count."""
    found = counted(IndexedGame.objects.filter(pk__in=numbers), "game__")
    rows = found.values_list("pk", "game", "game__created_at")
    return {number: (game_id, played_at) for number, game_id, played_at in rows}


def _examples(viewer: Any, dates: dict[str, datetime]) -> list[Example]:
    return [Example(game, dates[game.id]) for game in shown_to(viewer, store.load_many(dates))]
