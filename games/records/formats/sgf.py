"""SGF, game type 4 (gomoku and renju). sgfmill reads the grammar; the meaning is here.

SGF has no properties for an opening procedure, so these are our own: SW has the swaps as RIF's XML
writes them, OF the offers, and DC the number of offers if the game ended before all were made.
EY is the year of an event that began in another year than the game.
"""

import re
from collections.abc import Iterator
from functools import partial
from string import ascii_letters

from sgfmill import sgf_grammar

from games.records.dates import read_loose_date
from games.records.identity import short_hash
from games.records.notation import parse_pos
from games.records.procedure import notes_of
from games.records.record import (
    BOARD_REASONS,
    MAX_EVENT_LENGTH,
    MAX_GAME_LENGTH,
    STATED_REASONS,
    Found,
    GameRecord,
    Notes,
    RecordError,
    Result,
    clean_name,
    exported_result,
    game_too_long,
    small_number,
)
from games.records.rule_names import claim_of, rule_name
from games.rules import PASS, Variant
from games.rules.notation import parse_column
from games.rules.values import Cell
from games.rules.words import gettext as _

Node = dict[str, list[bytes]]
Turn = tuple[int, Cell | None]

SIGN = re.compile(r"\(\s*;")
# Only the first node of a game has these properties.
_ROOT = re.compile(r"\(\s*;\s*(?:FF|GM|CA|AP|SZ)\[")
_ROOT_IN_VALUE = re.compile(r"\n\(;(?:FF|GM|CA|AP|SZ)\[[^\[\]\\]*\]")
_VALUE_OR_BRACKET = re.compile(r"\[(?:[^\\\]]++|\\.?)*+\]?|[()]", re.S)
# Renju servers write the offers as 5A, but SGF allows only letters in a property's name.
_VALUE_OR_NUMBERED = re.compile(
    r"\[(?:[^\\\]]++|\\.?)*+\]?|(?<![A-Z0-9])([A-Z]*+[0-9][A-Z0-9]*+)", re.S
)
_CHARSET = re.compile(rb"CA\[([\w-]{1,20})\]")
_SIZE = re.compile(r"(\d{1,4})(?:\s*:\s*(\d{1,4}))?")
_LETTER_PAIRS = re.compile(r"(?:[a-zA-Z]{2}){1,2}")
_CELL_NAMES = re.compile(r"(?:[a-zA-Z][0-9]{1,2}){1,2}")
# Little Golem and others write how a game ended as its last move.
_LAST_WORDS = {
    "resign": "resignation",
    "timeout": "timeout",
    "forfeit": "forfeit",
    "draw": "agreement",
}
# Chinese and Japanese results may name both colours, as in "Black ran out of time, White wins".
# The first "wins" or "loses" is said of the colour nearest before it.
_WINS_OR_LOSES = "[^胜勝负負]*([{0}][^黑黒白胜勝负負]*[胜勝]|[{1}][^黑黒白胜勝负負]*[负負])"
_WINNERS = (
    (re.compile(r"b(lack)?\s*(\+|win|$)|1[-–:]0$|" + _WINS_OR_LOSES.format("黑黒", "白")), 0),
    (re.compile(r"w(hite)?\s*(\+|win|$)|0[-–:]1$|" + _WINS_OR_LOSES.format("白", "黑黒")), 1),
    (re.compile(r"0$|draw|jigo|1/2-1/2|和|平"), None),
)
_REASON_LETTERS = {"resignation": "R", "timeout": "T", "forfeit": "F"}
_OPENING_COMMENT = b"opening move"
_TIME_COMMENT = re.compile(rb"\d+ ?ms")


def holds(variant: Variant) -> bool:
    return variant.seats == 2


def declared_encoding(data: bytes) -> str | None:
    found = _CHARSET.search(data, 0, 4096)
    return found[1].decode().lower() if found else None


def games_in(name: str, text: str, variant: Variant) -> Iterator[Found]:
    for number, (game, end) in enumerate(_split_games(text), 1):
        yield Found(partial(read_sgf, game, variant), f"game {number}", end / len(text))


def _split_games(text: str) -> Iterator[tuple[str, int]]:
    """Cut a collection into (game, where it ends), so that a bad one does not spoil the rest."""
    at = 0
    while start := SIGN.search(text, at):
        depth, at = 0, len(text)
        for token in _VALUE_OR_BRACKET.finditer(text, start.start()):
            if depth and (following := _next_game(text, token)):
                at = following.start()
                break
            depth += (token[0] == "(") - (token[0] == ")")
            if token.end() - start.start() > MAX_GAME_LENGTH:
                raise game_too_long()
            if depth == 0:
                at = token.end()
                break
        yield text[start.start() : at][:MAX_GAME_LENGTH], at


def _next_game(text: str, token: re.Match[str]) -> re.Match[str] | None:
    """Where another game begins, if this one was cut short, perhaps in the middle of a value."""
    if token[0] == "(":
        return _ROOT.match(text, token.start())
    return _ROOT_IN_VALUE.search(text, *token.span())


def read_sgf(text: str, variant: Variant) -> GameRecord:
    """Read the main line of one game."""
    if re.search(r"[0-9][A-Z]*+\s*+\[", text):
        text = _VALUE_OR_NUMBERED.sub(_rename_property, text)
    try:
        nodes = list(sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(text.encode())))
    except ValueError as error:
        raise RecordError(_("broken SGF: {cause}").format(cause=error)) from None
    info = {key: values for node in reversed(nodes) for key, values in node.items()}
    if _text(info, "GM") not in ("", "4"):
        message = _("GM[{text}] is another game; gomoku is GM[4]")
        raise RecordError(message.format(text=_text(info, "GM")[:8]))
    size = _size(_text(info, "SZ"))
    moves = [(seat, _value(value)) for node in nodes for seat, value in _moves_of(node)]
    result = _last_word(*moves[-1]) if moves else None
    turns = [*_set_up(nodes, variant), *_turns(moves[:-1] if result else moves, variant)]
    played_at, details = read_loose_date(_text(info, "DT"))
    rule = _text(info, "RU")
    # Our exports give the rule and the game's id, and explain the result in GC.
    ours = rule.partition(" ")[0] == variant.rule and "GN" in info and "TE" not in info
    remark = (_text(info, "TE") or _text(info, "GC")).lower()
    stated = _result(_text(info, "RE").lower(), remark, ours)
    if stated and result and stated.winner != result.winner:
        raise RecordError(_("RE and the last move give different results"))
    offers = tuple(_points(info.get("OF", []), variant))
    return GameRecord(
        moves=tuple(cell for _, cell in turns),
        movers=tuple(seat for seat, _ in turns),
        notes=Notes(_text(info, "SW")[:20].upper(), offers, small_number(_text(info, "DC"))),
        names=(_text(info, "PB"), _text(info, "PW")),
        result=result or stated,
        opening_length=sum(node.get("C") == [_OPENING_COMMENT] for node in nodes),
        id=_text(info, "GN"),
        is_our_export=ours and "GC" in info,
        event=_text(info, "EV"),
        event_year=small_number(_text(info, "EY")) or None,
        round=_text(info, "RO"),
        played_at=played_at,
        details=details | _clocks(nodes),
        size=size,
        rule=claim_of(rule, f"RU[{clean_name(rule)}]") if rule else None,
        names_rows=any(_CELL_NAMES.fullmatch(value) for _, value in moves[:1]),
    )


def _rename_property(found: re.Match[str]) -> str:
    return found[0] if not found[1] else "OF" if found[1] == "5A" else "UNKNOWN"


def _clocks(nodes: list[Node]) -> dict[str, str]:
    comments = (text for node in nodes for text in node.get("C", ()))
    times = [text for text in comments if _TIME_COMMENT.fullmatch(text)]
    times += [left for node in nodes for key in ("BL", "WL") for left in node.get(key, ())]
    return {"clocks": short_hash(b" ".join(times).hex())} if any(times) else {}


def write_sgf(record: GameRecord, variant: Variant) -> str:
    width, height, notes = variant.width, variant.height, notes_of(record.steps, variant)
    year = record.played_at and record.played_at.year
    root = {
        "FF": "4",
        "GM": "4",
        "CA": "UTF-8",
        "SZ": str(width) if width == height else f"{width}:{height}",
        "RU": rule_name(variant),
        "GN": record.id,
        "EV": record.event,
        "EY": str(record.event_year) if record.event_year not in (None, year) else "",
        "RO": record.round,
        "DT": f"{record.played_at:%Y-%m-%d}" if record.played_at else "",
        "PB": record.names[0],
        "PW": record.names[1],
        "RE": _written_result(record.result),
        "GC": record.result.reason if record.result else "",
        "SW": notes.swaps,
        "DC": str(notes.declared or ""),
    }
    lines = ["(;" + "".join(f"{key}[{_escape(value)}]" for key, value in root.items() if value)]
    if notes.offers:
        lines[0] += "OF" + "".join(map(_written_point, notes.offers))
    for index, cell in enumerate(record.moves):
        comment = f"C[{_OPENING_COMMENT.decode()}]" if index < record.opening_length else ""
        lines.append(f";{'BW'[_colour(index, variant)]}{_written_point(cell)}{comment}")
    return "\n".join(lines) + ")\n"


def _colour(index: int, variant: Variant) -> int:
    """Whose stone is number `index`, counted from 0. A game's first turn has one stone."""
    return (index + variant.stones_per_turn - 1) // variant.stones_per_turn % 2


def _written_point(cell: Cell | None) -> str:
    return f"[{ascii_letters[cell[1]]}{ascii_letters[cell[0]]}]" if cell else "[]"


def _text(node: Node, key: str) -> str:
    if key not in node:
        return ""
    return str(sgf_grammar.simpletext_value(node[key][0]).decode(errors="replace")).strip()


def _escape(value: str) -> str:
    return str(sgf_grammar.escape_text(clean_name(value, MAX_EVENT_LENGTH).encode()).decode())


def _size(text: str) -> tuple[int, int] | None:
    if not text:
        return None
    size = _SIZE.fullmatch(text)
    if size is None:
        raise RecordError(_("SZ[{text}] is not a board size").format(text=text[:12]))
    return int(size[1]), int(size[2] or size[1])


def _value(value: bytes) -> str:
    return value.strip()[:20].decode(errors="replace")


def _moves_of(node: Node) -> Iterator[tuple[int, bytes]]:
    return ((seat, value) for seat, key in enumerate("BW") for value in node.get(key, ()))


def _last_word(seat: int, value: str) -> Result | None:
    reason = _LAST_WORDS.get(value.lower())
    return Result(None if reason == "agreement" else 1 - seat, reason) if reason else None


def _turns(moves: list[tuple[int, str]], variant: Variant) -> Iterator[Turn]:
    # On a board that large, tt is a point.
    passes = ("", PASS) if max(variant.width, variant.height) >= 20 else ("", PASS, "tt")
    for seat, value in moves:
        cells = [None] if value.lower() in passes else _stones(value, variant)
        yield from ((seat, cell) for cell in cells)


def _stones(value: str, variant: Variant) -> list[Cell]:
    """A point as in `hh`. Little Golem writes `j10`, and both stones of a turn in one value."""
    if _CELL_NAMES.fullmatch(value):
        return parse_pos(value, variant)
    if not _LETTER_PAIRS.fullmatch(value) or len(value) > 2 * variant.stones_per_turn:
        message = _("expected a point such as [hh], found {text}")
        raise RecordError(message.format(text=repr(value[:12])))
    side = max(variant.width, variant.height)
    numbers = [parse_column(letter, side) for letter in value]
    return list(zip(numbers[1::2], numbers[::2], strict=True))


def _points(values: list[bytes], variant: Variant) -> list[Cell]:
    """A list of points, in which `hh:ji` is the rectangle between these corners."""
    cells: list[Cell] = []
    for value in filter(None, map(_value, values)):
        corners = [cell for part in value.split(":", 1) for cell in _stones(part.strip(), variant)]
        if ":" in value:
            rows, cols = (range(min(each), max(each) + 1) for each in zip(*corners, strict=True))
            corners = [(row, col) for row in rows for col in cols]
        cells += corners
        if len(cells) > variant.width * variant.height:
            raise RecordError(_("a list of points is longer than the board has room for"))
    return cells


def _set_up(nodes: list[Node], variant: Variant) -> list[Turn]:
    """Deal set-up stones out as moves in turn, which is how an opening is stored."""
    values: dict[str, list[bytes]] = {"AB": [], "AW": []}
    begun = False
    for node in nodes:
        if "AE" in node or (begun and ("AB" in node or "AW" in node)):
            raise RecordError(_("the position is edited in mid-game (AB, AW or AE)"))
        if not begun:
            for key, listed in values.items():
                listed += node.get(key, ())
            begun = "B" in node or "W" in node
    black, white = (_points(listed, variant) for listed in values.values())
    colours = [_colour(index, variant) for index in range(len(black) + len(white))]
    if colours.count(0) != len(black):
        # Translators: Use a wording that fits any two numbers.
        message = _("{black} black and {white} white set-up stones cannot arise in turn")
        raise RecordError(message.format(black=len(black), white=len(white)))
    # Under gravity, a stone can be played only after those below it.
    piles = [
        iter(sorted(cells, reverse=True) if variant.gravity else cells) for cells in (black, white)
    ]
    return [(colour, next(piles[colour])) for colour in colours]


def _result(result: str, remark: str, ours: bool) -> Result | None:
    if result in ("", "?", "void"):
        return None
    for pattern, winner in _WINNERS:
        if pattern.match(result[:100]):
            if remark in (*STATED_REASONS, *BOARD_REASONS):
                return exported_result(winner, remark, ours=ours)
            # c-gomoku-cli writes "Black win by five connection".
            return Result(winner, _reason(result, remark), on_the_board="by five" in remark)
    message = _("RE[{text}] is not a result: write B+, W+, 0 or ?")
    raise RecordError(message.format(text=result[:20]))


def _reason(result: str, remark: str) -> str:
    how = result.partition("+")[2].strip()
    for reason, letter in _REASON_LETTERS.items():
        if how[:1] == letter.lower() and reason.startswith(how):
            return reason
    # c-gomoku-cli explains the result in TE.
    return "timeout" if "by time" in remark else "reported"


def _written_result(result: Result | None) -> str:
    if result is None:
        return "Void"
    if result.winner is None:
        return "0"
    return f"{'BW'[result.winner]}+{_REASON_LETTERS.get(result.reason, '')}"
