"""The XML of the Renju International Federation: games, with players, tournaments and rules.

`black`, `white` and `bresult` go by the colours after the last swap. What the format has no place
for is written in attributes of our own, which other readers pass over: see `_own_attributes`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from games.records.dates import read_loose_date
from games.records.notation import parse_pos
from games.records.procedure import OFFERED_STONE, notes_of
from games.records.record import (
    MAX_EVENT_LENGTH,
    MAX_GAME_LENGTH,
    MAX_NAME_LENGTH,
    Found,
    GameRecord,
    Notes,
    RecordError,
    Result,
    RuleClaim,
    Written,
    clean_name,
    exported_result,
    game_too_long,
    small_number,
)
from games.records.rule_names import claim_of, rule_name
from games.rules import PASS, Variant, cell_name, opening_of
from games.rules.procedures.registry import PROCEDURES
from games.rules.registry import WIN_RULES
from games.rules.values import Cell
from games.rules.words import gettext as _

SCOPE = "five in a row on a 15x15 board, with two players and one stone a turn"
SIGN = re.compile(
    r"(?:<\?xml[^>]*>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(?:database|games?)\b", re.S
)
# The whole tree is held in memory, as the lists that a game refers to may come after it.
MAX_TAGS = 2_000_000

_SIDE = 15
_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding=[\"']([\w-]{1,20})")
_CELL = re.compile(r"\b[a-z]\d\d?(?:[a-z]\d\d?)*\b", re.I)
_WINNERS = {"1": 0, "0": 1, "0.5": None, ".5": None, "1/2": None, "½": None}
_SCORES = {0: "1", 1: "0", None: "0.5"}
_RENJU_CATEGORY, _GOMOKU_CATEGORY = "1", "2"
# Rules to which RIF has given no number that we know are numbered from here.
_FIRST_OWN_RULE = 1000
_MEGABYTE = 1024 * 1024


def holds(variant: Variant) -> bool:
    usual_turns = variant.seats == 2 and variant.stones_per_turn == 1 and not variant.gravity
    return usual_turns and (variant.width, variant.height, variant.k) == (_SIDE, _SIDE, 5)


def declared_encoding(data: bytes) -> str | None:
    found = _ENCODING.match(data[:200])
    return found[1].decode().lower() if found else None


class _Lists(NamedTuple):
    """What a file's games refer to by id."""

    players: dict[str, str]
    tournaments: dict[str, Element]
    rules: dict[str, Element]


def games_in(name: str, text: str, variant: Variant) -> Iterator[Found]:
    if text.count("<") > MAX_TAGS:
        raise RecordError(f"an XML file may have {MAX_TAGS:,} tags at most; split it")
    try:
        root = fromstring(text.lstrip())
    except DefusedXmlException:
        raise RecordError(_("XML that defines entities is not read; remove its DOCTYPE")) from None
    except ParseError as error:
        raise RecordError(_("broken XML: {cause}").format(cause=error)) from None
    lists = _Lists(_names(_by_id(root, "player")), _by_id(root, "tournament"), _by_id(root, "rule"))
    games = list(root.iter("game"))
    for number, game in enumerate(games, 1):
        place = f"game id {game.get('id', '')[:20]}" if game.get("id") else f"game {number}"
        yield Found(partial(_read, game, lists, variant), place, number / len(games))


def _by_id(root: Element, tag: str) -> dict[str, Element]:
    return {_text(row, "id"): row for row in root.iter(tag) if _text(row, "id")}


def _text(element: Element, attribute: str) -> str:
    # Every game reads its tournament's attributes, so a huge one must not be copied each time.
    return element.get(attribute, "")[:1000].strip()


def _names(players: dict[str, Element]) -> dict[str, str]:
    """An imported player is only a name, so namesakes get their ids added."""
    names = {
        key: clean_name(f"{_text(row, 'name')} {_text(row, 'surname')}")
        or clean_name(_text(row, "native_name"))
        for key, row in players.items()
    }
    holders = Counter(names.values())
    for key, name in names.items():
        if name and holders[name] > 1:
            suffix = f" ({(_text(players[key], 'disp_id') or key)[:20]})"
            names[key] = name[: MAX_NAME_LENGTH - len(suffix)] + suffix
    return names


def _read(game: Element, lists: _Lists, variant: Variant) -> GameRecord:
    tournament = lists.tournaments.get(_text(game, "tournament"), Element("tournament"))
    start = _text(tournament, "start") or _text(tournament, "end")
    if not start and (year := _text(tournament, "year")):
        start = f"{year}-{small_number(_text(tournament, 'month')) or 1}"
    began_at, _ = read_loose_date(start)
    played_at, details = read_loose_date(_text(game, "date") or start)
    moves, own_id = (
        _moves(" ".join(row.text or "" for row in game.findall("move")), variant),
        _text(game, "inarow"),
    )
    return GameRecord(
        moves=moves,
        notes=_notes(game, moves, variant),
        names=(_player(game, "black", lists), _player(game, "white", lists)),
        result=_result(game, ours=bool(own_id)),
        opening_length=small_number(_text(game, "preset")),
        id=own_id or _text(game, "id"),
        is_our_export=bool(own_id),
        event=_text(tournament, "name"),
        event_year=began_at.year if began_at else None,
        round=_text(game, "round"),
        played_at=played_at,
        details=details,
        size=(_SIDE, _SIDE),
        rule=_rule(_text(game, "rule") or _text(tournament, "rule"), lists.rules),
        names_rows=True,
    )


def _moves(text: str, variant: Variant) -> tuple[Cell | None, ...]:
    if len(text) > MAX_GAME_LENGTH:
        raise game_too_long()
    moves: list[Cell | None] = []
    for word in text.split():
        moves += [None] if word.lower() in (PASS, "-", "--") else parse_pos(word, variant)
    return tuple(moves)


def _notes(game: Element, moves: tuple[Cell | None, ...], variant: Variant) -> Notes:
    # Real files also have numbers and remarks in `alt`, which name no stone.
    offers = parse_pos(" ".join(_CELL.findall(_text(game, "alt"))), variant)
    kept = moves[OFFERED_STONE - 1] if len(moves) >= OFFERED_STONE else None
    if kept and kept not in offers and (place := small_number(_text(game, "kept"))):
        offers.insert(place - 1, kept)
    swaps = _text(game, "swap")[:20].upper().replace("+", "R")
    return Notes(swaps, tuple(offers), small_number(_text(game, "declared")))


def _player(game: Element, colour: str, lists: _Lists) -> str:
    key = _text(game, colour)
    if key not in ("", "0") and key not in lists.players:
        message = _("{attribute} is not in the list of players")
        raise RecordError(message.format(attribute=f'{colour}="{key[:20]}"'))
    return lists.players.get(key, "")


def _result(game: Element, ours: bool) -> Result | None:
    score = _text(game, "bresult")
    if score in ("", "?", "*"):
        return None
    # Programs also write 1.0 and 0,5.
    plain = re.sub(r"(?<=[01])\.0+$|(?<=\.5)0+$", "", score[:20].replace(",", "."))
    if plain not in _WINNERS:
        message = _("{attribute} is not a result: write 1, 0 or 0.5")
        raise RecordError(message.format(attribute=f'bresult="{score[:20]}"'))
    return exported_result(_WINNERS[plain], _text(game, "reason"), ours=ours)


def _rule(key: str, rules: dict[str, Element]) -> RuleClaim | None:
    """A file's own list says what its numbers mean. Without one, they are RIF's."""
    renju = tuple(rule.name for rule in WIN_RULES.values() if rule.has_fouls)
    if key in rules:
        name = clean_name(_text(rules[key], "name"))
        claim = claim_of(name, name or f"rule {key[:20]}")
        is_renju = _text(rules[key], "category") == _RENJU_CATEGORY
        return claim._replace(win_rules=claim.win_rules or renju) if is_renju else claim
    for procedure in PROCEDURES.values():
        if procedure.rif_rule and key == str(procedure.rif_rule):
            return RuleClaim(procedure.label, renju, (procedure.name,))
    return None


def write_rif(record: GameRecord, variant: Variant) -> str:
    return b"".join(write_database([[(record, variant)]])).decode()


def write_database(chunks: Iterable[list[Written]]) -> Iterator[bytes]:
    """Readers expect the lists before the games, so the games wait in a temporary file."""
    database = _Database()
    with SpooledTemporaryFile(_MEGABYTE) as games:
        for chunk in chunks:
            games.writelines(_line(database.add(*game)) for game in chunk)
            yield b""  # This lets the server attend to others between chunks.
        yield b'<?xml version="1.0" encoding="UTF-8"?>\n<database version="1.0">\n'
        for tag, rows in database.lists.items():
            yield f"<{tag}s>\n".encode() + b"".join(map(_line, rows.values()))
            yield f"</{tag}s>\n".encode()
        yield b"<games>\n"
        games.seek(0)
        yield from iter(partial(games.read, _MEGABYTE), b"")
        yield b"</games>\n</database>\n"


def _line(element: Element) -> bytes:
    return tostring(element, encoding="unicode").encode() + b"\n"


class _Database:
    """Numbers the games that are written, and the rules, players and tournaments that they name."""

    def __init__(self) -> None:
        self.lists: dict[str, dict[object, Element]] = {"rule": {}, "player": {}, "tournament": {}}
        self._games = 0

    def add(self, record: GameRecord, variant: Variant) -> Element:
        self._games += 1
        notes, rule = notes_of(record.steps, variant), self._rule(variant)
        black, white = map(self._player, record.names, record.labels or record.names)
        black_minutes, white_minutes = (round(ms / 60_000) for ms in record.used_ms or (0, 0))
        opening = opening_of(variant, [cell for cell in record.moves[:3] if cell])
        not_kept = [cell for cell in notes.offers if cell not in _kept(record)]
        attributes = {
            "id": str(self._games),
            "tournament": self._tournament(record, rule),
            "round": clean_name(record.round),
            "rule": rule,
            "black": black,
            "white": white,
            "bresult": _SCORES[record.result.winner] if record.result else "",
            "btime": str(black_minutes),
            "wtime": str(white_minutes),
            "opening": str(opening.number if opening else 0),
            "alt": " ".join(cell_name(*cell, variant) for cell in not_kept),
            "swap": notes.swaps,
        }
        game = Element("game", attributes | _own_attributes(record, notes))
        names = (cell_name(*cell, variant) if cell else PASS for cell in record.moves)
        SubElement(game, "move").text = " ".join(names)
        return game

    def _listed(self, tag: str, key: object, **attributes: str) -> str:
        """The id of this row of a list, which is added if it is new."""
        rows = self.lists[tag]
        if key not in rows:
            rows[key] = Element(tag, {"id": str(len(rows) + 1)} | attributes)
        return rows[key].attrib["id"]

    def _rule(self, variant: Variant) -> str:
        name, is_renju = rule_name(variant), variant.win_rule.has_fouls
        number = variant.procedure.rif_rule if variant.procedure and is_renju else None
        number = number or _FIRST_OWN_RULE + len(self.lists["rule"])
        category = _RENJU_CATEGORY if is_renju else _GOMOKU_CATEGORY
        return self._listed("rule", name, id=str(number), name=name, category=category)

    def _player(self, name: str, label: str) -> str:
        # The id that tells namesakes apart stays with the surname.
        parts = re.fullmatch(r"(?:(.*) )??(\S*(?: \(.*\))?)", clean_name(label))
        assert parts is not None
        return self._listed("player", name, name=parts[1] or "", surname=parts[2])

    def _tournament(self, record: GameRecord, rule: str) -> str:
        if not record.event:
            return "0"
        name, year = clean_name(record.event, MAX_EVENT_LENGTH), record.event_year
        dates = {"year": str(year)} if year else {}
        # Games come oldest first, so the first one's date is the start.
        if record.played_at and record.played_at.year == year:
            dates["start"] = f"{record.played_at:%Y-%m-%d}"
        return self._listed("tournament", (name, year), name=name, rule=rule, **dates)


def _kept(record: GameRecord) -> tuple[Cell | None, ...]:
    return record.moves[OFFERED_STONE - 1 : OFFERED_STONE]


def _own_attributes(record: GameRecord, notes: Notes) -> dict[str, str]:
    kept = [place for place, cell in enumerate(notes.offers, 1) if cell in _kept(record)]
    own = {
        "inarow": record.id,
        "date": record.played_at and f"{record.played_at:%Y-%m-%d}",
        "reason": record.result and record.result.reason,
        "preset": record.opening_length,
        "declared": notes.declared,
        "kept": kept and kept[0],
    }
    return {name: str(value) for name, value in own.items() if value}
