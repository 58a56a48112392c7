"""JSON lines: one game a line, in the words of the API. The one format that holds any game."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import Any, get_type_hints

from games.records.dates import YEARS, read_iso_date
from games.records.identity import short_hash
from games.records.procedure import read_steps
from games.records.record import (
    UNFINISHED,
    Found,
    GameRecord,
    Notes,
    RecordError,
    Result,
    exported_result,
    lines_of,
)
from games.rules import InvalidVariant, Variant
from games.rules.values import Cell
from games.rules.words import gettext as _
from games.rules.words import gettext_noop

SIGN = re.compile(r'\{\s*"')

_RULE_FIELDS = get_type_hints(Variant)
_READ_FIELDS = {
    *("id", "variant", "tournament", "event", "event_year", "round", "ended_at", "seats"),
    *("moves", "steps", "opening_length", "drop_outs", "outcome"),
}
_WRONG_KIND = {
    int: gettext_noop('"{key}" must be a whole number'),
    str: gettext_noop('"{key}" must be text'),
    bool: gettext_noop('"{key}" must be true or false'),
    list: gettext_noop('"{key}" must be a list'),
    dict: gettext_noop('"{key}" must be an object'),
}


def write_jsonl(record: GameRecord, variant: Variant) -> str:
    result = record.result
    seats = zip_longest(record.names, record.versions, record.places, record.ratings)
    game = {
        "id": record.id,
        "variant": {field: getattr(variant, field) for field in _RULE_FIELDS},
        "tournament": record.tournament or None,
        "event": record.event or None,
        "event_year": record.event_year,
        "round": record.round or None,
        "ended_at": record.played_at and record.played_at.isoformat(),
        "seats": [
            {
                "label": name,
                "version": version or None,
                "place": place,
                "rating": rating and {"before": rating[0], "after": rating[1]},
            }
            for name, version, place, rating in seats
        ],
        "moves": record.moves,
        "steps": record.steps if variant.has_choices else None,
        "move_times_ms": record.move_times_ms or None,
        "opening_length": record.opening_length,
        "drop_outs": record.drop_outs,
        "outcome": result and {"winner": result.winner, "reason": result.reason},
    }
    return json.dumps(game, separators=(",", ":")) + "\n"


def games_in(name: str, text: str, variant: Variant) -> Iterator[Found]:
    for number, line, share_read in lines_of(text):
        yield Found(partial(_read, line, variant), f"line {number}", share_read)


def _read(line: str, chosen: Variant) -> GameRecord:
    try:
        game = json.loads(line)
    except (ValueError, RecursionError):
        raise RecordError(_("not JSON: each game must be one object on one line")) from None
    if not isinstance(game, dict) or "moves" not in game:
        raise RecordError(_('expected an object with "{key}"').format(key="moves"))
    seats = _field(game, "seats", list, [])
    game_id = _field(game, "id", str, "")
    variant = _variant(_field(game, "variant", dict, None))
    try:
        played_at, details = read_iso_date(_field(game, "ended_at", str, ""))
    except ValueError:
        raise RecordError(_('"ended_at" must be a date such as 2027-03-21T18:04:11Z')) from None
    moves, ours = _moves(game), bool(game_id and variant)
    year = _field(game, "event_year", int, None)
    # Without an id, a field of the file's own, such as "board", may be all that marks a game.
    if not game_id and (others := sorted(game.keys() - _READ_FIELDS)):
        details["other fields"] = _hash_of([(key, game[key]) for key in others])
    return GameRecord(
        moves=moves,
        notes=_notes(game, moves, chosen) if variant in (None, chosen) else Notes(),
        drop_outs=_rows(game, "drop_outs", (int, int, str), "[stones, seat, reason]"),
        names=tuple(_field(seat, "label", str, "") for seat in seats),
        versions=tuple(_field(seat, "version", str, "") for seat in seats),
        places=tuple(filter(None, (_field(seat, "place", int, None) for seat in seats))),
        opening_length=_field(game, "opening_length", int, 0),
        id=game_id,
        is_our_export=ours,
        event=_label(game, "event") or _label(game, "tournament"),
        event_year=year if year in YEARS else None,
        round=_label(game, "round"),
        played_at=played_at,
        details=details,
        variant=variant,
        result=_result(_field(game, "outcome", dict, None), ours),
    )


def _moves(game: dict[str, Any]) -> tuple[Cell | None, ...]:
    moves = _field(game, "moves", list, [])
    if not all(move is None or _is_row(move, (int, int)) for move in moves):
        raise RecordError(_('each of "moves" must be [row, col], or null for a pass'))
    return tuple(move and tuple(move) for move in moves)


def _notes(game: dict[str, Any], moves: tuple[Cell | None, ...], variant: Variant) -> Notes:
    steps = _field(game, "steps", list, [])
    if not (steps and variant.has_choices):
        return Notes()
    if not all(type(step) is str or _is_row(step, (int, int)) for step in steps):
        raise RecordError(_('each of "steps" must be [row, col] or a choice such as "black"'))
    record = read_steps((step if type(step) is str else tuple(step) for step in steps), variant)
    if record.moves != moves:
        raise RecordError(_('"steps" put other stones on the board than "moves"'))
    return record.notes


def _label(game: dict[str, Any], key: str) -> str:
    """Events and rounds go by a name or by a number."""
    value = game.get(key)
    if value is not None and type(value) not in (str, int, float):
        raise RecordError(_('"{key}" must be text or a number').format(key=key))
    return "" if value is None else str(value)


def _is_row(row: object, kinds: tuple[type, ...]) -> bool:
    return type(row) is list and tuple(map(type, row)) == kinds


def _hash_of(value: object) -> str:
    try:
        return short_hash(value)
    except RecursionError:
        raise RecordError(_("a field is nested too deeply")) from None


def _field(holder: object, key: str, kind: type, default: Any) -> Any:
    if not isinstance(holder, dict):
        raise RecordError(_('expected an object with "{key}"').format(key=key))
    value = holder.get(key)
    if value is not None and type(value) is not kind:
        raise RecordError(_(_WRONG_KIND[kind]).format(key=key))
    return default if value is None else value


def _rows(game: object, key: str, kinds: tuple[type, ...], shape: str) -> tuple[Any, ...]:
    rows = _field(game, key, list, [])
    if not all(_is_row(row, kinds) for row in rows):
        raise RecordError(_('each of "{key}" must be {shape}').format(key=key, shape=shape))
    return tuple(map(tuple, rows))


def _variant(fields: dict[str, Any] | None) -> Variant | None:
    if fields is None:
        return None
    given = {key: _field(fields, key, kind, None) for key, kind in _RULE_FIELDS.items()}
    if None in (given["width"], given["height"], given["k"]):
        raise RecordError(_('"variant" needs width, height and k'))
    try:
        return Variant(**{key: value for key, value in given.items() if value is not None})
    except InvalidVariant as error:
        raise RecordError(f'"variant": {error}') from None


def _result(outcome: dict[str, Any] | None, ours: bool) -> Result | None:
    if outcome is None or outcome.get("reason") in ("aborted", "voided", UNFINISHED):
        return None
    if "winner" not in outcome:
        raise RecordError(_('"outcome" needs "winner": a seat, or null for a draw'))
    return exported_result(_field(outcome, "winner", int, None), outcome.get("reason"), ours=ours)
