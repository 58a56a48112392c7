"""Piskvork's `.psq`, as that program and the Gomocup judge write it, and the older `.rec`."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from games.records.identity import short_hash
from games.records.record import (
    MAX_GAME_LENGTH,
    Found,
    GameRecord,
    RecordError,
    Result,
    Written,
    clean_name,
    exported_result,
    game_too_long,
)
from games.rules import Variant
from games.rules.values import Cell
from games.rules.words import gettext as _

SCOPE = "two players who place a stone each in turn, with no gravity, swaps or passes"
SIGN = re.compile(r"piskvorky\s+\d", re.I)

_HEADER = re.compile(r"piskvorky\s+(\d{1,4})\s*x\s*(\d{1,4})(?:\s*,[^,]*,\s*(\d))?", re.I)
_MOVE = re.compile(r"(-?\d{1,9})\s*,\s*(-?\d{1,9})(?:\s*,\s*(-?\d+))?")
_VERDICT = re.compile(r"([012])\s*(?:,|$)(.*)")
_STATUS = re.compile(r"-?\d{1,9}")
_OUR_EVENT = re.compile(r"inarow id=(\S*) opening=(\d{1,4}) reason=(\w+)")
# What file managers add to the name of a copy.
_COPY = r"(?: ?\(\d+\)| - copy| copy)*"
# The judge: opening_A_B_result.
_JUDGE_FILE = re.compile(rf"(\d+_\d+_\d+_([012])){_COPY}", re.I)
# Piskvork: AxB-moves(n).
_PISKVORK_FILE = re.compile(rf"(\d+x\d+-\d+\(\d+\)){_COPY}", re.I)
# Gomotur: both players' numbers, two letters of each name, and the number of their game.
_GOMOTUR_FILE = re.compile(rf"(\d{{4}}(?!\d{{4}}).{{4}}(\d\d)){_COPY}", re.I)
_STOPPED_BY_STATUS = {"15": "timeout", "-2": "forfeit"}


def holds(variant: Variant) -> bool:
    if variant.passing or (variant.procedure and variant.procedure.swaps):
        return False
    return variant.seats == 2 and variant.stones_per_turn == 1 and not variant.gravity


def games_in_psq(name: str, text: str, variant: Variant) -> list[Found]:
    return [Found(partial(read_psq, text, name))]


def games_in_rec(name: str, text: str, variant: Variant) -> list[Found]:
    return [Found(partial(read_rec, text, name))]


def read_psq(text: str, file_name: str = "") -> GameRecord:
    lines = _lines(text)
    header = _HEADER.match(lines[0][1]) if lines else None
    if header is None:
        raise RecordError(_("not a Piskvork game: the first line should be like 'Piskvorky 15x15'"))
    moves, times, trailer = _split(lines[1:], origin=1)
    size = int(header[1]), int(header[2])
    with_names = partial(GameRecord, moves, size=size, details=_details(times, file_name))

    verdict = _VERDICT.fullmatch(trailer[-1]) if trailer[-2:-1] == ["-1"] else None
    if verdict:
        record = _judged(with_names(_names(trailer[:-2])), verdict)
    else:
        status = trailer.pop() if trailer and _STATUS.fullmatch(trailer[-1]) else ""
        # Piskvork lists names by player slot, and the header says which slot began.
        names = _names(trailer)[:: -1 if header[3] == "1" else 1]
        # A network tournament writes the names and -1 whether a time-out or a crash ended the game.
        stopped_by = "forfeit" if names and status == "-1" else _STOPPED_BY_STATUS.get(status)
        record = with_names(names, stopped_by=stopped_by)

    named = _JUDGE_FILE.fullmatch(PurePosixPath(file_name).stem)
    if named is None:
        return record
    winner = {"0": None, "1": 0, "2": 1}[named[2]]
    result = record.result or Result(winner)
    if result.winner != winner or (record.has_winner and winner is None):
        raise RecordError("the file's name and its last line give different results")
    return replace(record, result=result)


def read_rec(text: str, file_name: str = "") -> GameRecord:
    lines = _lines(text)
    names: list[str] = []
    # A blank line stands for a missing name, so there may be fewer than two.
    while lines and len(names) < 2 and not _MOVE.fullmatch(lines[0][1]):
        names.append(lines.pop(0)[1])
    moves, times, _ = _split(lines, origin=0)
    if not moves:
        raise RecordError("not a .rec game: expected two names, then lines such as 10,10,703")
    # Gomotur lists a pair in one order for all its games, and the second begins the even ones.
    # The .rec files of Piskvork, which have other names, list the first mover first.
    gomotur = _GOMOTUR_FILE.fullmatch(PurePosixPath(file_name).stem)
    swapped = gomotur is not None and int(gomotur[2]) % 2 == 0
    return GameRecord(
        moves,
        names=_names(names)[:: -1 if swapped else 1],
        first_mover_listed_second=swapped,
        details=_details(times, file_name),
    )


def _details(times: list[str], file_name: str) -> dict[str, str]:
    """A repeat has other times. Where none were kept, the name that a tournament gave it tells."""
    if "".join(times).strip("0"):
        return {"times": short_hash(times)}
    stem = PurePosixPath(file_name).stem
    named = (pattern.fullmatch(stem) for pattern in (_JUDGE_FILE, _PISKVORK_FILE, _GOMOTUR_FILE))
    found = next(filter(None, named), None)
    return {"file": short_hash(found[1].lower())} if found else {}


def write_psq(record: GameRecord, variant: Variant) -> str:
    lines = [f"Piskvorky {variant.width}x{variant.height}, 11:11, 0"]
    lines += [f"{col + 1},{row + 1},0" for row, col in filter(None, record.moves)]
    lines += [_unlike_a_move(clean_name(name)) for name in record.names]
    if record.result is None:
        lines.append("0")
    else:
        winner, opening = record.result.winner, record.opening_length
        seat = 0 if winner is None else (winner + opening) % 2 + 1
        event = f"inarow id={record.id} opening={opening} reason={record.result.reason}"
        lines += ["-1", f"{seat},{event}"]
    return "\r\n".join(lines) + "\r\n"


def write_archive(chunks: Iterable[list[Written]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        for chunk in chunks:
            for record, variant in chunk:
                name = f"{len(archive.filelist) + 1:06}-{record.id}.psq"
                archive.writestr(name, write_psq(record, variant))
            yield pipe.drain()
    yield pipe.drain()


class _Pipe(io.RawIOBase):
    """Collects what zipfile writes. It cannot seek, so zipfile never goes back."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        data, self._parts = b"".join(self._parts), []
        return data


def _judged(record: GameRecord, verdict: re.Match[str]) -> GameRecord:
    """Apply the judge's last line.

    Its number is not a colour: 1 is whoever moved first after the opening. Only our own files
    say how long the opening was, so in others it tells no more than draw or not.
    """
    seat = int(verdict[1])
    if ours := _OUR_EVENT.fullmatch(verdict[2].strip()):
        opening = int(ours[2])
        winner = (seat - 1 + opening) % 2 if seat else None
        result = exported_result(winner, ours[3], ours=True)
        return replace(record, id=ours[1], opening_length=opening, result=result)
    if seat:
        return replace(record, stopped_by="forfeit", has_winner=True)
    return replace(record, result=Result(None))


def _lines(text: str) -> list[tuple[int, str]]:
    if len(text) > MAX_GAME_LENGTH:
        raise game_too_long()
    stripped = enumerate(map(str.strip, text.split("\n")), 1)
    lines = [(number, line) for number, line in stripped if line]
    if all(line.count(",") >= 2 for _, line in lines):  # a spreadsheet pads rows to one width
        return [(number, line.rstrip(", ")) for number, line in lines if line.strip(", ")]
    return lines


def _split(
    lines: list[tuple[int, str]], origin: int
) -> tuple[tuple[Cell, ...], list[str], list[str]]:
    """The moves, the time spent on each, and the lines after them."""
    moves, times = [], []
    for _number, line in lines:
        move = _MOVE.fullmatch(line)
        if move is None:
            break
        col, row, time = move.groups("0")
        moves.append((int(row) - origin, int(col) - origin))
        times.append(time)
    rest = lines[len(moves) :]
    trailer = [line for _, line in rest]
    # A damaged move must not pass for the start of the trailer, which would cut the game short.
    later = trailer[1:-2] if trailer[-2:-1] == ["-1"] else trailer[1:]
    if any(map(_MOVE.fullmatch, later)) or (rest and re.match(r"\d+[,;\t]", trailer[0])):
        number, line = rest[0]
        message = _("line {number}: expected a move such as 8,8,0, found {text}")
        raise RecordError(message.format(number=number, text=repr(line[:20])))
    return tuple(moves), times, trailer


def _names(lines: list[str]) -> tuple[str, ...]:
    return tuple(lines[:2]) if len(lines) >= 2 else ()


def _unlike_a_move(name: str) -> str:
    return clean_name(re.sub("[,;]", " ", name)) if re.match(r"-?\d+\s*[,;]", name) else name
