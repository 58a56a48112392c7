"""Moves as plain text: a game on each line, or under tags such as `[Black "ada"]`.

A move is a cell's name, as in pos notation, or under gravity a column. PlayOK writes the tags.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from games.records.dates import read_loose_date
from games.records.notation import has_only_columns, parse_columns, parse_pos
from games.records.procedure import read_steps
from games.records.record import (
    MAX_GAME_LENGTH,
    Found,
    GameRecord,
    Notes,
    RecordError,
    Result,
    game_too_long,
    lines_of,
)
from games.rules import PASS, Variant
from games.rules.values import Cell, Step
from games.rules.words import gettext as _

SIGN = re.compile(
    r'(?:#.*\s*)*+(?:\[\w+\s+"|"?(?:1\.\s*)?(?:[a-z]\d\d?[\s,;\u2013\uff0c-]*){2}|"?[1-9]{4,}[\s",;]*$)',
    re.I | re.M,
)

_TAG = re.compile(r'\s*\[(\w+)\s+"((?:[^"\\]|\\.)*+)"\s*\]')
_LATER_MOVE_NUMBER = re.compile(r"(?!1\.)\d{1,4}\.")
_COMMENT = re.compile(r"\{[^{}]*\}")
_WINNERS = {"1-0": 0, "0-1": 1, "1/2-1/2": None, "½-½": None, "0.5-0.5": None}
_RESULT = re.compile(rf"(?<!\S)({'|'.join(map(re.escape, _WINNERS))}|\*)$")
_WORD = re.compile(r"(?<![^\s,;.])(black|white|swap|add|offer|pass|--|\d\d?)(?![^\s,;])", re.I)
_A_MOVE_A_LINE = re.compile(r"(?:\s*+[a-z]\d\d?[ \t,;]*+$)++\s*+", re.I | re.M)
# Word processors turn a hyphen into a dash, and East Asian keyboards have their own commas.
_PUNCTUATION = str.maketrans("\u2013\u2014\u2212\uff0c\u3001", "---,,")
_BOARD_SIZE = re.compile(r"\d+,(\d{1,2})\b")


def games_in(name: str, text: str, variant: Variant) -> Iterator[Found]:
    if _A_MOVE_A_LINE.fullmatch(text):
        text = as_one_game(text)
    tags: dict[str, str] = {}
    lines: list[str] = []
    first = length = 0

    def found(share_read: float) -> Found:
        return Found(partial(_read, tags, " ".join(lines), variant), f"line {first}", share_read)

    for number, line, share_read in lines_of(text):
        given, moves = _split_tags(line)
        if given:
            # Tags begin a game, unless they follow that game's other tags.
            goes_on = not lines and not given.keys() & tags.keys()
        else:
            goes_on = bool(tags or _LATER_MOVE_NUMBER.match(line))
        if first and not goes_on:
            yield found(share_read)
            tags, lines, first, length = {}, [], 0, 0
        tags |= given
        lines += [moves] if moves else []
        first, length = first or number, length + len(line)
        if length > MAX_GAME_LENGTH:
            raise game_too_long()
    if first:
        yield found(1)


def as_one_game(text: str) -> str:
    return text if _TAG.match(text) else " ".join(line for _, line, _ in lines_of(text))


def _split_tags(line: str) -> tuple[dict[str, str], str]:
    tags, at = {}, 0
    while tag := _TAG.match(line, at):
        tags[tag[1].lower()], at = re.sub(r"\\(.)", r"\1", tag[2]).strip(), tag.end()
    # A spreadsheet adds quotes and empty cells.
    return tags, line[at:].replace('"', "").partition("#")[0].strip(" \t,;")


def _read(tags: dict[str, str], text: str, variant: Variant) -> GameRecord:
    text = _COMMENT.sub(" ", text).translate(_PUNCTUATION).strip()
    stated = {tags.get("result", "*").translate(_PUNCTUATION)}
    if ending := _RESULT.search(text):
        text, stated = text[: ending.start()], stated | {ending[1]}
    result = _result(stated - {"*", "?", ""})
    if variant.gravity and has_only_columns(text):
        record = GameRecord(tuple(parse_columns(text, variant)))
    else:
        steps = _steps(text, variant)
        choices = {step for step in steps if isinstance(step, str)} - {PASS, "--", "swap"}
        spelt_out = choices and variant.procedure and not tags
        record = (
            read_steps(steps, variant) if spelt_out else _read_stones(steps, variant, bool(tags))
        )
        record = replace(record, names_rows=True)
    record = replace(record, result=result)
    return _with_tags(record, tags) if tags else record


def _result(stated: set[str]) -> Result | None:
    if unknown := stated - _WINNERS.keys():
        message = _("{text} is not a result: write 1-0, 0-1, 1/2-1/2 or *")
        raise RecordError(message.format(text=repr(min(unknown)[:20])))
    winners = {_WINNERS[each] for each in stated}
    if len(winners) > 1:
        raise RecordError(_("the Result tag and the end of the moves give different results"))
    return Result(winners.pop()) if winners else None


def _steps(text: str, variant: Variant) -> list[Step]:
    if text.strip().isdecimal():
        raise RecordError(_("these look like columns, which need a variant with gravity"))
    steps: list[Step] = []
    for index, part in enumerate(_WORD.split(text)):
        steps += [part.lower()] if index % 2 else parse_pos(part, variant)
    return steps


def _read_stones(steps: list[Step], variant: Variant, tagged: bool) -> GameRecord:
    """A score sheet says `swap` after a stone, and nothing where colours were kept.

    PlayOK writes the colour that is chosen after stone 3 or 5, and `--` for an empty turn.
    """
    moves: list[Cell | None] = []
    swaps = ""
    for before, step in zip(["", *steps], steps, strict=False):
        if not isinstance(step, str):
            moves.append(step)
        elif step == "swap" and variant.swaps and not tagged and len(swaps) < len(moves):
            swaps = swaps.ljust(len(moves) - 1, "-") + "R"
        elif tagged and step in ("black", "white") and not swaps and len(moves) in (1, 3, 5):
            # The opener holds Black, and chooses only if the other player has added two stones.
            chooser_holds = "black" if len(moves) == 5 else "white"
            swaps = "-" * (len(moves) - 1) + ("-" if step == chooser_holds else "R")
        elif step not in (PASS, "--"):
            message = _("expected a move such as h8, found {text}")
            raise RecordError(message.format(text=repr(step)))
        elif before not in ("black", "white"):
            moves.append(None)
    return GameRecord(tuple(moves), notes=Notes(swaps))


def _with_tags(record: GameRecord, tags: dict[str, str]) -> GameRecord:
    known = {tag: value for tag, value in tags.items() if value.strip("?.-")}
    names, result = (known.get("black", ""), known.get("white", "")), record.result
    # Results without moves are PGN for rating programs, in which White is the first mover.
    white_first = [tag for tag in tags if tag in ("black", "white")] == ["white", "black"]
    if white_first and not record.moves:
        names = names[::-1]
    # The tags and the result follow the players as they began, and a record as they ended.
    if "R" in record.notes.swaps:
        names = names[::-1]
        if result and result.winner is not None:
            result = Result(1 - result.winner)
    played_at, details = read_loose_date(f"{known.get('date', '')} {known.get('time', '')}".strip())
    size = _BOARD_SIZE.match(known.get("gametype", ""))
    return replace(
        record,
        names=names,
        result=result,
        id=known.get("gameid", ""),
        event=known.get("event", ""),
        round=known.get("round", ""),
        played_at=played_at,
        details=details,
        size=(int(size[1]), int(size[1])) if size else None,
    )
