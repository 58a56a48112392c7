"""The hand-written statements of the move path. Through the ORM they take most of a move's time.

Each runs unchanged on SQLite and PostgreSQL. JSON columns come back as text from both.
"""

import json
from collections.abc import Collection, Iterable, Sequence, Sized
from dataclasses import fields
from datetime import datetime
from functools import lru_cache
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import F, JSONField

from games import rules
from games.models import Game, Move, Seat
from games.models.clock import Clock, stored_clock
from games.models.variant import RULE_FIELDS
from games.rules.values import Step
from games.storage import bulk
from games.storage.state import GameState, SeatState
from players.aliases import alias_of
from web import time
from web.chunks import chunks


def _columns(state: Any, model: Any) -> list[str]:
    """The fields of a state class that are columns of its model."""
    stored = {field.attname for field in model._meta.concrete_fields}
    return [field.name for field in fields(state) if field.name in stored]


_GAME, _SEAT = _columns(GameState, Game), _columns(SeatState, Seat)
_CLOCK = _columns(Clock, Game)
_JSON = [name for name in _GAME if isinstance(Game._meta.get_field(name), JSONField)]
_SCALARS = [name for name in _GAME if name not in _JSON]
# Play never changes these. `save` leaves them out, as SQLite rewrites the index of any column set.
_FIXED = {"id", "variant_id", "source", "event", "audience", "allow_undo", "allow_abort"}
_SAVED_JSON = [name for name in _JSON if name != "step_log"]  # Most variants leave that empty.
_SAVED = [name for name in _SCALARS if name not in {*_FIXED, "opening_length", "revision"}]

# What `load` selects, by the field of GameState or SeatState that it goes into.
_OF_GAME = {name: f"g.{name}" for name in _SCALARS} | {
    "slug": "v.slug",
    "heartbeat_due_ms": "(SELECT due_ms FROM games_heartbeat WHERE id = 1)",
}
_OF_ACCOUNT = {
    "name": "CASE WHEN p.is_active THEN p.name END",
    "kind": "p.kind",
    "alias": "CASE WHEN p.is_junior THEN p.chosen_alias END",
    "own": "NULL",
}
_selected: list[str] = []


def _select(expressions: Iterable[str]) -> slice:
    """Add these to what `load` selects, and say where they are in its rows."""
    start = len(_selected)
    _selected.extend(expressions)
    return slice(start, len(_selected))


_GAME_PART = _select(_OF_GAME.values())
_JSON_PART = _select(f"g.{name}" for name in _JSON)
_CLOCK_PART = _select(f"g.{name}" for name in _CLOCK)
_VARIANT_PART = _select(f"v.{name}" for name in RULE_FIELDS)
_SEAT_PART = _select(_OF_ACCOUNT.get(f.name, f"s.{f.name}") for f in fields(SeatState))
_id_of = itemgetter(_selected.index("g.id"))

_LOAD = f"""
    SELECT {", ".join(_selected)}
    FROM games_game g
    JOIN games_variant v ON v.id = g.variant_id
    JOIN games_seat s ON s.game_id = g.id
    LEFT JOIN players_player p ON p.id = s.player_id
    WHERE g.id IN ({{}}) ORDER BY g.id, s."index"
"""
_SAVE = f"""
    UPDATE games_game SET revision = revision + 1, mover_id = %s, rated = %s,
        {", ".join(f"{column} = %s" for column in (*_SAVED, *_SAVED_JSON))}
    WHERE id = %s AND revision = %s
"""
_saved_of, _json_of = attrgetter(*_SAVED), attrgetter(*_SAVED_JSON)
_encoder = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_IDS_A_QUERY = 1000
_MOVE = ("game_id", "seq", "actor", "seat", "row", "col", "choice", "spent_ms", "gained_ms")
_APPEND_MOVE = f"""
    INSERT INTO games_move ({", ".join(f'"{column}"' for column in _MOVE)})
    VALUES ({", ".join("%s" for _ in _MOVE)})
"""

MoveRow = tuple[Any, ...]


class Caller(NamedTuple):
    id: int
    present_until_ms: int


class Conflict(Exception):
    """Another writer changed the game after it was read."""


def callers(digests: Collection[str]) -> dict[str, Caller]:
    """By digest, the holders of those tokens that are valid."""
    rows = read(
        "SELECT t.digest, p.id, p.present_until_ms FROM knox_authtoken t"
        " JOIN players_player p ON p.id = t.user_id"
        f" WHERE t.digest IN ({marks(digests)}) AND p.is_active",
        list(digests),
    )
    return {digest: Caller(*holder) for digest, *holder in rows}


def load(game_id: str) -> GameState | None:
    found = load_many([game_id])
    return found[0] if found else None


def load_many(game_ids: Iterable[str]) -> list[GameState]:
    """The games that exist, in the order asked for."""
    ids = list(game_ids)
    rows = read_for(_LOAD, list(dict.fromkeys(ids)))
    found = {key: _state(list(seats)) for key, seats in groupby(rows, _id_of)}
    return [found[game_id] for game_id in ids if game_id in found]


def insert(game: GameState, created_by: int | None) -> None:
    now = time.now()
    bulk.insert_dicts(Game, [game_row(game, created_by, now)])
    bulk.insert_dicts(Seat, seat_rows(game, now))


def game_row(
    game: GameState, created_by: int | None, created_at: datetime, ended_at: datetime | None = None
) -> dict[str, Any]:
    """A new game's row, with its values as the database takes them."""
    clock = game.clock
    return {
        **{name: getattr(game, name) for name in _SCALARS},
        **{name: _encode(getattr(game, name)) for name in _JSON},
        **(clock.as_json() if clock else {"increment_ms": 0}),
        "rated": game.rated,
        "mover_id": game.mover_id,
        "created_by_id": created_by,
        "created_at": connection.ops.adapt_datetimefield_value(created_at),
        "ended_at": connection.ops.adapt_datetimefield_value(ended_at),
    }


def seat_rows(game: GameState, started_at: datetime) -> list[dict[str, Any]]:
    at = connection.ops.adapt_datetimefield_value(started_at)
    shared = {"game_id": game.id, "variant_id": game.variant_id, "started_at": at}
    return [
        {name: getattr(seat, name) for name in _SEAT}
        | {"index": index, "active": game.playing and not game.relayed, **shared}
        for index, seat in enumerate(game.seats)
    ]


def save(game: GameState) -> None:
    values = [game.mover_id, game.rated, *_saved_of(game)]
    if not write(_SAVE, [*values, *map(_encode, _json_of(game)), game.id, game.revision]):
        raise Conflict
    game.revision += 1
    if game.variant.has_choices:
        Game.objects.filter(pk=game.id).update(step_log=game.step_log)
    if game.reseated:
        _exchange_seats(game)


def _exchange_seats(game: GameState) -> None:
    # No two rows may share an index even for a moment, so both step aside first.
    seats = Seat.objects.filter(game=game.id)
    seats.update(index=F("index") + len(game.seats))
    for index, seat in enumerate(game.seats):
        seats.filter(starting_seat=seat.starting_seat).update(index=index, symbol=seat.symbol)
    game.reseated = False


def save_places(game: GameState) -> None:
    """Store who has left."""
    staying = game.seats_in() if game.playing else []
    places = " ".join(f"WHEN {index} THEN CAST(%s AS smallint)" for index in range(len(game.seats)))
    active = f'"index" IN ({marks(staying)})' if staying else "FALSE"
    write(
        f'UPDATE games_seat SET place = CASE "index" {places} END, active = {active}'
        " WHERE game_id = %s",
        [*(seat.place for seat in game.seats), *staying, game.id],
    )


def save_ending(game: GameState, digest: int | None, counts: str) -> None:
    """Store what an ended game counts for. A correction leaves the time of its end as it is."""
    now = connection.ops.adapt_datetimefield_value(time.now())
    write(
        "UPDATE games_game SET ended_at = COALESCE(ended_at, %s), rated = %s, unrated_reason = %s,"
        " digest = %s, counts = %s WHERE id = %s",
        [now, game.rated, game.unrated_reason, digest, counts, game.id],
    )


def counted_with_digest(digest: int) -> list[Any]:
    """(event, counts) of the games with this digest that count. The index passes over the rest."""
    return read(
        "SELECT event, counts FROM games_game WHERE digest = %s AND counts IN ('site', 'event')",
        [digest],
    )


def lock_digests(digests: list[int]) -> None:
    """Wait for other imports of equal games. SQLite has only one writer, so it needs no locks."""
    if digests and connection.vendor == "postgresql":
        read("SELECT pg_advisory_xact_lock(each) FROM unnest(%s::bigint[]) each", [digests])


def try_lock_digest(digest: int, event: str) -> bool:
    """False if another transaction is ending an equal game for this event, or "" for the site."""
    sql = "SELECT pg_try_advisory_xact_lock(hashtextextended(%s, %s))"
    return connection.vendor != "postgresql" or read(sql, [event, digest]) == [(True,)]


def move_row(
    game_id: str, seq: int, actor: int, seat: int, step: Step, spent_ms: int = 0, gained_ms: int = 0
) -> MoveRow:
    cell_or_choice = (None, None, step) if isinstance(step, str) else (*step, "")
    return game_id, seq, actor, seat, *cell_or_choice, spent_ms, gained_ms


def append_move(row: MoveRow) -> None:
    write(_APPEND_MOVE, row)


def append_moves(rows: Iterable[MoveRow]) -> None:
    bulk.insert(Move, _MOVE, rows)


def append_delivery(game_id: str, kind: str, subscriber: str) -> None:
    write(
        "INSERT INTO games_delivery (game_id, kind, subscriber, created_ms, attempts, retry_ms,"
        " error) VALUES (%s, %s, %s, %s, 0, 0, '')",
        [game_id, kind, subscriber, time.now_ms()],
    )


def due_deliveries(but_for: Sequence[str], limit: int) -> list[Any]:
    """(id, subscriber, game, attempts, the game's event), the oldest first."""
    return read(
        "SELECT id, subscriber, game_id, attempts,"
        " (SELECT g.event FROM games_game g WHERE g.id = game_id)"
        " FROM games_delivery WHERE retry_ms <= %s"
        f"{' AND subscriber <> %s' * len(but_for)} ORDER BY id LIMIT %s",
        [time.now_ms(), *but_for, limit],
    )


def claim_delivery(pk: int, attempts: int) -> bool:
    return bool(write("DELETE FROM games_delivery WHERE id = %s AND attempts = %s", [pk, attempts]))


def running_games(player_ids: Collection[int]) -> list[Any]:
    """(player, game, seq, mover, deadline) for the games they are still in, most urgent first."""
    return read(
        "SELECT DISTINCT s.player_id, g.id, g.seq, g.mover_id, g.deadline_ms FROM games_seat s"
        f" JOIN games_game g ON g.id = s.game_id WHERE s.player_id IN ({marks(player_ids)})"
        " AND s.active ORDER BY g.deadline_ms NULLS LAST, g.id",
        list(player_ids),
    )


def _encode(column: list[Any] | dict[str, Any]) -> str:
    # Most of these columns are empty, and the encoder takes far longer to start than to run.
    return _encoder.encode(column) if column else str(column)


def _state(rows: list[tuple[Any, ...]]) -> GameState:
    """A game from its rows, of which there is one for each seat."""
    row = rows[0]
    values = dict(zip(_OF_GAME, row[_GAME_PART], strict=True))
    values.update(zip(_JSON, json.loads(f"[{','.join(row[_JSON_PART])}]"), strict=True))
    seats = [SeatState(*seat[_SEAT_PART]) for seat in rows]
    for seat in seats:
        if seat.alias is not None and seat.player_id:
            seat.alias, seat.own = alias_of(seat.player_id, seat.alias), (seat.name, seat.label)
            seat.name, seat.label, seat.version = None, seat.alias, ""
    return GameState(
        variant=_variant(*row[_VARIANT_PART]),
        clock=stored_clock(*row[_CLOCK_PART]),
        seats=seats,
        **values,
    )


_variant = lru_cache(maxsize=256)(rules.Variant)


def marks(values: Sized) -> str:
    return ", ".join(["%s"] * len(values)) or "NULL"


def read(sql: str, params: Sequence[Any] = ()) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()


def read_for(sql: str, ids: Sequence[Any]) -> list[Any]:
    """Read with any number of ids in the place of the statement's `{}`."""
    parts = chunks(ids, _IDS_A_QUERY)
    return [row for part in parts for row in read(sql.format(marks(part)), part)]


def write(sql: str, params: Sequence[Any]) -> int:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.rowcount
