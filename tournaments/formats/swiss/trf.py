"""FIDE's Tournament Report File: what gacrux reads, and what other pairing programs import."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tournaments.scoring.scoresheet import CardLine, Points, Scoresheet, total
from web.refusals import Refusal

MAX_PLAYERS = 9999

# What the format's columns can hold of each field. A club has none.
_COLUMNS = {"title": ".{1,3}", "country": "[A-Z]{3}", "federation_id": r"\d{1,11}", "club": ""}

_LETTERS = {
    "win": "1",
    "draw": "=",
    "loss": "0",
    "forfeit_win": "+",
    "forfeit_loss": "-",
    "pairing_bye": "U",
    "half_bye": "H",
    "zero_bye": "Z",
}


class Profile(NamedTuple):
    """What the file says about a player, in ASCII."""

    name: str
    rating: int = 0
    rank: int | None = None
    country: str = ""
    club: str = ""
    title: str = ""
    federation_id: str = ""


def write_trf(
    sheet: Scoresheet,
    rounds: int,
    top_seed_moves_first: bool,
    sitting_out: Mapping[int, str],
    header: Sequence[tuple[str, str]] = (),
    profiles: Mapping[int, Profile] | None = None,
) -> str:
    """Rounds 1 to `rounds`. One that a player has no result for is written as a zero bye.

    `sitting_out` has those who are not to be paired in the next round, each with the outcome
    `half_bye` or `zero_bye`.
    """
    if len(sheet.players) > MAX_PLAYERS:
        raise Refusal(409, "too_large", f"A TRF file holds at most {MAX_PLAYERS:,} players.")
    # Readers check each total against the points declared, so both come from the same rounding.
    worth = sheet.points
    declared = [round(value, 2) for value in (worth.win, worth.draw, worth.bye)]
    cards = replace(sheet.before(rounds + 1), points=Points(*declared)).cards()
    totals = {player: total(line.points for line in card) for player, card in cards.items()}
    scale = _scale(declared, max(totals.values(), default=0))
    win, draw, bye = (_points(value * scale) for value in declared)
    planned = max(sheet.total_rounds, rounds)
    lines = [f"{code} {text}" for code, text in header]
    if scale != 1:
        lines.append(f"### Points are multiplied by {scale:g} to fit the columns.")
    lines += [
        f"062 {len(sheet.players)}",
        "092 Individual: Swiss-System",
        f"142 {planned}",
        f"152 {'W' if top_seed_moves_first else 'B'}",
        # An absence scores 0 by default, and is left out: gacrux calls it A, and bbpPairings Z.
        f"162  W{win}    D{draw}    L 0.0    P{bye}",
        # Programs older than TRF-2026 read these two instead of 142 and 152.
        f"XXR {planned}",
        f"XXC {'white1' if top_seed_moves_first else 'black1'}",
    ]
    numbers = {player: number for number, player in enumerate(sheet.players, 1)}
    comments = []
    for player, number in numbers.items():
        profile = profiles[player] if profiles else Profile(f"Player {number}", rank=number)
        columns, rest = _profile_columns(profile)
        by_round = {line.round: line for line in cards[player]}
        lines.append(
            f"001 {number:4}  {columns}{_points(totals[player] * scale)} {profile.rank or '':4}"
            + "".join(_round(by_round.get(round), numbers) for round in range(1, rounds + 1))
        )
        comments += [f"### {number:4} {rest}"] if rest else []
    absent = {numbers[player]: sitting_out[player] for player in numbers if player in sitting_out}
    return "\n".join([*lines, *_absences(rounds + 1, absent), *comments]) + "\n"


def _profile_columns(profile: Profile) -> tuple[str, str]:
    """Columns 11 to 80 of a player's line, and in words whatever they have no room for."""
    given = {field: getattr(profile, field) for field in _COLUMNS}
    fits = {field: text for field, text in given.items() if re.fullmatch(_COLUMNS[field], text)}
    title, country, id = (fits.get(field, "") for field in ("title", "country", "federation_id"))
    rating = min(max(profile.rating, 0), 9999) or ""
    rest = [f"{field}: {text}" for field, text in given.items() if text and field not in fits]
    columns = f"{title:>3} {profile.name:33.33} {rating:>4} {country:3} {id:>11}"
    return columns.ljust(70), "; ".join(rest)


def _absences(round: int, absent: Mapping[int, str]) -> list[str]:
    """Record 240 for each kind of bye, and XXZ for programs older than TRF-2026."""
    lines = []
    for outcome in dict.fromkeys(absent.values()):
        theirs = " ".join(f"{number:04}" for number in absent if absent[number] == outcome)
        lines.append(f"240 {_LETTERS[outcome]} {round:03} {theirs}")
    return [*lines, f"XXZ {' '.join(map(str, absent))}"] if absent else []


def _round(line: CardLine | None, numbers: Mapping[int, int]) -> str:
    if line is None or line.opponent is None:
        return f"  0000 - {_LETTERS[line.outcome if line else 'zero_bye']}"
    colour = "w" if line.moved_first else "b"
    return f"  {numbers[line.opponent]:4} {colour} {_LETTERS[line.outcome]}"


def _scale(values: Sequence[float], best_total: float) -> float:
    """What to multiply points by, so that all fit four columns with one decimal."""
    step = math.gcd(*(round(100 * value) for value in values))
    most = max(best_total, *values)
    if step % 10 == 0 and most < 100:
        return 1
    # The smallest step between scores becomes a tenth. If even that is too wide, it becomes 1,
    # as whole numbers need no column for the point.
    return 10 / step if most * 10 / step < 100 else 100 / step


def _points(value: float) -> str:
    text = f"{value:4.1f}"
    if len(text) > 4:
        text = text.removesuffix(".0").rjust(4)
    if len(text) > 4:
        raise Refusal(409, "too_large", f"A score of {value:g} is too wide for a TRF file.")
    return text
