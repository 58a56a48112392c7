"""The explorer's games, visits and totals, in SQL that is the same on both databases.

A game has some twenty visits, and model instances would cost more than storing them does.
"""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db import connection

from games.storage import bulk, store
from study.models.explorer import KIND, IndexedGame, Visit, VisitTotal
from web.chunks import chunks

# A position gets totals with this many visits. Fewer are quickly counted when they are asked for.
POPULAR = 200

Row = tuple[Any, ...]  # a Visit: the columns of KIND, and then its number

_COLUMNS = ", ".join(f'"{column}"' for column in KIND)
_OF_KIND = " AND ".join(f'"{column}" = %s' for column in KIND)
_POSITIONS_A_QUERY = 1000


class Group(NamedTuple):
    """The visits of one kind."""

    position: int
    move: int
    again: bool
    source: int
    firsts: int
    games: int
    latest: int  # the highest number

    @property
    def kind(self) -> Row:
        return self[: len(KIND)]


def add_games(games: Sequence[tuple[str, int, int, list[int]]]) -> list[tuple[str, int]]:
    """Store each (game, source, firsts, moves), numbered in this order. Gives (game, number)."""
    rows = ((*columns, json.dumps(moves)) for *columns, moves in games)
    bulk.insert(IndexedGame, ("game_id", "source", "firsts", "moves"), rows)
    sql = "SELECT game_id, id FROM study_indexedgame WHERE game_id IN ({})"
    return store.read_for(sql, [game[0] for game in games])


def change(added: Sequence[Row], removed: Sequence[Row]) -> None:
    """Store and delete visits, and keep the totals. Nobody else may be changing their variants."""
    if removed:
        with connection.cursor() as cursor:
            cursor.executemany(f"DELETE FROM study_visit WHERE {_OF_KIND} AND number = %s", removed)
    bulk.insert(Visit, [*KIND, "number"], sorted(added))
    has_totals = _popular({row[0] for rows in (added, removed) for row in rows})
    gains = Counter(row[:-1] for row in added if has_totals.get(row[0]))
    gains.subtract(row[:-1] for row in removed if has_totals.get(row[0]))
    bulk.add(VisitTotal, KIND, ["games"], [(*kind, gain) for kind, gain in gains.items() if gain])
    if fewer := {kind[0] for kind, gain in gains.items() if gain < 0}:
        VisitTotal.objects.filter(position__in=fewer, games=0).delete()
    newly_popular = [position for position, has in has_totals.items() if not has]
    bulk.insert(VisitTotal, [*KIND, "games"], count_visits(newly_popular))


def _popular(positions: Collection[int]) -> dict[int, bool]:
    """Those of the positions that have totals, with True, and those that need them, with False."""
    has_totals = "EXISTS (SELECT 1 FROM study_visittotal WHERE position = column1)"
    # The order keeps PostgreSQL to the index, also on a site that has only a few positions.
    visits = "SELECT 1 FROM study_visit WHERE position = column1 ORDER BY move"
    last = f"({visits} LIMIT 1 OFFSET {POPULAR - 1})"
    found: dict[int, bool] = {}
    for some in chunks(sorted(positions), _POSITIONS_A_QUERY):
        asked = f"(VALUES {', '.join(['(%s)'] * len(some))}) AS asked"
        sql = f"SELECT column1, {has_totals} FROM {asked} WHERE {has_totals} OR {last} IS NOT NULL"
        found.update(store.read(sql, some))
    return found


def count_visits(positions: Sequence[int]) -> list[Row]:
    """The columns of the totals that these positions would have."""
    sql = f"SELECT {_COLUMNS}, COUNT(*) FROM study_visit WHERE position IN ({{}})"
    return store.read_for(f"{sql} GROUP BY {_COLUMNS}", positions)


def groups_at(position: int) -> list[Group]:
    same_kind = " AND ".join(f'v."{column}" = t."{column}"' for column in KIND)
    rows = store.read(
        f"SELECT {_COLUMNS}, games, (SELECT MAX(number) FROM study_visit v WHERE {same_kind})"
        " FROM study_visittotal t WHERE position = %s",
        [position],
    ) or store.read(
        f"SELECT {_COLUMNS}, COUNT(*), MAX(number) FROM study_visit WHERE position = %s"
        f" GROUP BY {_COLUMNS}",
        [position],
    )
    return [Group(*row) for row in rows]


def latest_numbers(groups: Sequence[Group], count: int) -> list[int]:
    """Of the games in these groups, the `count` that were indexed last."""
    # Only a group whose latest game is among them can hold any.
    groups = sorted(groups, key=lambda group: -group.latest)[:count]
    if not groups:
        return []
    one = f"SELECT number FROM study_visit WHERE {_OF_KIND} ORDER BY number DESC LIMIT {count}"
    each = " UNION ".join(f"SELECT number FROM ({one}) AS latest" for _ in groups)
    values = [value for group in groups for value in group.kind]
    return [number for (number,) in store.read(f"{each} ORDER BY 1 DESC LIMIT {count}", values)]
