"""The hand-written statements that run for every scheduled game.

Building them through the ORM took most of an event's time per game. Each runs unchanged on
SQLite and PostgreSQL, and the models that come back are ordinary instances.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any, TypeVar

from django.db import connection, models

from games import alerts
from games.live import hub
from games.models import Game, Variant
from games.models.actor import Actor
from games.storage.store import marks, read, read_for, write
from players.models import Player
from tournaments.formats.registry import keys_with
from tournaments.models import Entry, Match, MatchGame, Stage, Tournament

M = TypeVar("M", bound=models.Model)


def as_utc(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


_READERS: dict[str, Callable[[Any], Any]] = {
    "JSONField": json.loads,
    "BooleanField": bool,
    "DateTimeField": as_utc,
}


def _columns(**aliases: type[models.Model]) -> str:
    return ", ".join(
        f'{alias}."{field.column}"'
        for alias, model in aliases.items()
        for field in model._meta.concrete_fields
    )


@cache
def _readers(model: type[models.Model]) -> list[Callable[[Any], Any] | None]:
    return [_READERS.get(field.get_internal_type()) for field in model._meta.concrete_fields]


def _take(model: type[M], row: Iterator[Any]) -> M:
    """Build an instance from the next columns of a row."""
    pairs = zip(_readers(model), row, strict=False)
    values = [parse(value) if parse and value is not None else value for parse, value in pairs]
    return model.from_db(connection.alias, (), values)


_MATCH = _columns(m=Match, s=Stage, t=Tournament, v=Variant)
_OF_MATCH = """
    JOIN tournaments_stage s ON s.id = m.stage_id
    JOIN tournaments_tournament t ON t.id = m.tournament_id
    JOIN games_variant v ON v.id = t.variant_id
"""
_LOAD_MATCH = f"SELECT {_MATCH} FROM tournaments_match m {_OF_MATCH} WHERE m.id = %s"
_LOAD_MATCH_GAME = f"""
    SELECT {_columns(l=MatchGame, g=Game)}, {_MATCH}, seat.starting_seat
    FROM tournaments_matchgame l
    JOIN games_seat seat ON seat.game_id = l.game_id
    JOIN games_game g ON g.id = l.game_id
    JOIN tournaments_match m ON m.id = l.match_id {_OF_MATCH}
    WHERE l.game_id = %s ORDER BY seat."index"
"""
_LINEUP = f"""
    SELECT {_columns(e=Entry, p=Player)} FROM tournaments_entry e
    JOIN players_player p ON p.id = e.player_id WHERE e.id IN ({{}})
"""
_STATE = (
    *("live_number", "status", "outcome", "winner_id", "decided_by", "walkover"),
    *("grace_used_ms", "grace_since_ms"),
)
_SAVE_MATCH = f"""
    UPDATE tournaments_match SET lineup = %s, results = %s, finished_at = %s,
        {", ".join(f"{column} = %s" for column in _STATE)}
    WHERE id = %s
"""
_LOCK = "UPDATE tournaments_tournament SET revision = revision + 1 WHERE id = "
_ROSTER_LOCK = int.from_bytes(b"rosters")


def event_topic(tournament_id: str) -> str:
    return f"event:{tournament_id}"


def announce(tournament_id: str) -> None:
    """The event changes in this transaction, and so may the alerts of those who play in it."""
    hub.publish_on_commit([event_topic(tournament_id)])


def lock(tournament_id: str) -> bool:
    """Hold the event's row until the transaction ends. An update does so on either database."""
    announce(tournament_id)
    return bool(write(_LOCK + "%s", [tournament_id]))


def lock_event_of(game_id: str) -> bool:
    return bool(write(_LOCK + "(SELECT event FROM games_game WHERE id = %s)", [game_id]))


def lock_rosters() -> None:
    """Make imports take turns until the transaction ends, as all of SQLite's writers do.

    Accounts that do not exist yet have no row to hold, and emails are not unique.
    """
    if connection.vendor == "postgresql":
        read("SELECT pg_advisory_xact_lock(%s)", [_ROSTER_LOCK])


def load_match(match_id: int) -> Match | None:
    """With its stage, tournament and variant."""
    rows = read(_LOAD_MATCH, [match_id])
    return _take_match(iter(rows[0])) if rows else None


def load_match_game(game_id: str) -> MatchGame | None:
    """With its game, and its match as `load_match` gives it."""
    rows = read(_LOAD_MATCH_GAME, [game_id])
    if not rows:
        return None
    row = iter(rows[0])
    match_game = _take(MatchGame, row)
    match_game.game, match_game.match = _take(Game, row), _take_match(row)
    match_game.starting_seats = [each[-1] for each in rows]
    return match_game


def _take_match(row: Iterator[Any]) -> Match:
    match = _take(Match, row)
    match.stage = _take(Stage, row)
    match.tournament = match.stage.tournament = _take(Tournament, row)
    match.tournament.variant = _take(Variant, row)
    return match


def lineup_of(match: Match) -> list[Entry]:
    """With their players."""
    entries = {}
    for row in map(iter, read(_LINEUP.format(marks(match.lineup)), match.lineup)):
        entry = _take(Entry, row)
        entry.player = _take(Player, row)
        entries[entry.pk] = entry
    return [entries[entry] for entry in match.lineup]


def save_match(match: Match) -> None:
    """All but its position and venue."""
    finished_at = connection.ops.adapt_datetimefield_value(match.finished_at)
    texts = json.dumps(match.lineup), json.dumps(match.results)
    write(_SAVE_MATCH, [*texts, finished_at, *(getattr(match, f) for f in _STATE), match.pk])
    announce(match.tournament_id)


def matches_of(stage: Stage, *, finished: bool) -> list[Any]:
    """The columns of a `MatchRecord`, with the JSON as text, in playing order."""
    sql = f"""SELECT id, bracket, "group", round, number, lineup, results, outcome, winner_id
        FROM tournaments_match WHERE stage_id = %s {"AND status = 'finished'" * finished}
        ORDER BY round, bracket, number"""
    return read(sql, [stage.pk])


def has_unfinished(stage: Stage, except_for: int = 0) -> bool:
    sql = """SELECT 1 FROM tournaments_match
        WHERE stage_id = %s AND status IN ('waiting', 'ready', 'playing') AND id <> %s LIMIT 1"""
    return bool(read(sql, [stage.pk, except_for]))


def set_match_game(match: Match, number: int, game_id: str) -> None:
    """A replay takes the place of the voided game."""
    write(
        'INSERT INTO tournaments_matchgame (match_id, number, game_id, "void")'
        " VALUES (%s, %s, %s, %s)"
        ' ON CONFLICT (match_id, number) DO UPDATE SET game_id = excluded.game_id, "void" = %s',
        [match.pk, number, game_id, False, False],
    )


def hosting_of(game_id: str) -> tuple[dict[str, Any] | None, int]:
    """The option `hosting` of a game's event, and the game's number in its match."""
    sql = """SELECT t.hosting, l.number FROM tournaments_matchgame l
        JOIN tournaments_match m ON m.id = l.match_id
        JOIN tournaments_tournament t ON t.id = m.tournament_id WHERE l.game_id = %s"""
    hosting, number = next(iter(read(sql, [game_id])), (None, 0))
    return hosting and json.loads(hosting), number


def book(bookings: Iterable[tuple[int, int, int]]) -> None:
    """Each is the id of a match, an entry and its player."""
    sql = "INSERT INTO tournaments_booking (match_id, entry_id, player_id) VALUES (%s, %s, %s)"
    rows = list(bookings)
    with connection.cursor() as cursor:
        cursor.executemany(sql, rows)
    alerts.wake(map(Actor, {player_id for _, _, player_id in rows}))


def unbook(match: Match) -> None:
    write("DELETE FROM tournaments_booking WHERE match_id = %s", [match.pk])


def slots_taken(player_ids: Sequence[int]) -> list[tuple[int, int]]:
    sql = "SELECT player_id, slot FROM tournaments_booking WHERE slot IS NOT NULL AND player_id IN"
    return read(f"{sql} ({marks(player_ids)})", player_ids)


def take_slot(match: Match, entry: Entry, slot: int) -> None:
    sql = "UPDATE tournaments_booking SET slot = %s WHERE match_id = %s AND entry_id = %s"
    write(sql, [slot, match.pk, entry.pk])


def players_of(match: Match) -> dict[int, bool]:
    """Each player, and whether they have a match that is not being played."""
    sql = """SELECT e.player_id, EXISTS (
            SELECT 1 FROM tournaments_booking b WHERE b.player_id = e.player_id AND b.slot IS NULL
        ) FROM tournaments_entry e WHERE e.id IN"""
    return dict(read(f"{sql} ({marks(match.lineup)})", match.lineup))


def open_ended_stages(player_ids: Sequence[int]) -> list[int]:
    """The running ones that these players are in."""
    formats = keys_with("open_ended")
    sql = f"""SELECT DISTINCT s.id FROM tournaments_entry e
        JOIN tournaments_stage s ON s.tournament_id = e.tournament_id
        WHERE s.status = 'running' AND s.format IN ({marks(formats)}) AND e.status = 'active'
        AND e.player_id IN ({marks(player_ids)})"""
    return [pk for (pk,) in read(sql, [*formats, *player_ids])]


# The scheduler's statements use scalar subqueries instead of joins. Between events there are no
# bookings, and PostgreSQL's statistics still say so for a while after one starts. It would then
# nest a full scan for each join, and a few hundred rows would take minutes.
_HELD = """(
    SELECT COUNT(*) FROM tournaments_booking h WHERE h.player_id = p.id AND h.slot IS NOT NULL
)"""
_WITH_ROOM = f"""
    SELECT DISTINCT w.match_id FROM tournaments_booking w WHERE w.slot IS NULL {{}} AND CASE WHEN (
        SELECT m.status = 'ready' AND m.venue = 'online' {{}}
        FROM tournaments_match m WHERE m.id = w.match_id
    ) THEN 0 = (
        SELECT COUNT(*) FROM tournaments_booking o WHERE o.match_id = w.match_id AND (
            SELECT p.kind <> 'house' AND p.max_games <= {_HELD}
            FROM players_player p WHERE p.id = o.player_id
        )
    ) END
"""
# The last column is the variant's `has_choices`.
_MATCHES = """
    SELECT m.id, m.tournament_id, m.step, m.grace_used_ms, m.grace_since_ms, (
        SELECT t.grace_seconds FROM tournaments_tournament t
        WHERE t.id = m.tournament_id AND t.status = 'running'
    ), (
        SELECT r.due_at FROM tournaments_round r WHERE r.stage_id = m.stage_id AND r.number = m.step
    ), (
        SELECT v.opening <> 'free' OR v.passing FROM games_variant v WHERE v.id = (
            SELECT t.variant_id FROM tournaments_tournament t WHERE t.id = m.tournament_id
        )
    )
    FROM tournaments_match m WHERE m.id IN ({}) AND m.status = 'ready' AND m.venue = 'online'
"""
_BOOKINGS = """
    SELECT match_id, entry_id, player_id, ready_at_ms, (
        SELECT e.hosted_version FROM tournaments_entry e WHERE e.id = entry_id
    ) FROM tournaments_booking WHERE match_id IN ({}) AND slot IS NULL
"""
_PLAYERS = f"""
    SELECT p.id, p.kind, p.present_until_ms, p.procedures, p.max_games, {_HELD}
    FROM players_player p WHERE p.id IN ({{}})
"""


def startable_matches(player_ids: Sequence[int] | None, event: str) -> list[int]:
    """The ready online matches whose players all have a free slot."""
    theirs = "" if player_ids is None else f"AND w.player_id IN ({marks(player_ids)})"
    sql = _WITH_ROOM.format(theirs, "AND m.tournament_id = %s" if event else "")
    return [pk for (pk,) in read(sql, [*(player_ids or []), *([event] if event else [])])]


ready_matches = partial(read_for, _MATCHES)
open_bookings = partial(read_for, _BOOKINGS)
player_loads = partial(read_for, _PLAYERS)
