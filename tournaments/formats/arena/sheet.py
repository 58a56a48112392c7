"""A player's score sheet: a letter for each game that counts, the earliest first.

A streak's doubling is settled as each letter is added, so the totals only count letters.
"""

from tournaments.scoring.results import parse
from tournaments.scoring.scoresheet import Points
from tournaments.scoring.tally import Standing

POINTS = Points(win=2, draw=1, bye=2)
# A capital stands for a game that scored double.
WIN, DRAW, LOSS, FORFEIT = "wdlf"
WORTH = {WIN: 2, DRAW: 1, WIN.upper(): 4, DRAW.upper(): 2, LOSS: 0, FORFEIT: 0}


def on_streak(sheet: str) -> bool:
    """Whether the next game scores double."""
    return sheet[-2:].lower() == 2 * WIN


def extended(sheet: str, outcome: str, side: int) -> str:
    """The sheet after one more game. A win by forfeit is a win."""
    result = parse(outcome, 2)
    if result.places[side] != 1:
        return sheet + (LOSS if result.places[side] else FORFEIT)
    letter = WIN if result.winner == side else DRAW
    return sheet + (letter.upper() if on_streak(sheet) else letter)


def points_of(sheet: str) -> int:
    return sum(worth * sheet.count(letter) for letter, worth in WORTH.items() if worth)


def forfeits_in_a_row(sheet: str) -> int:
    return len(sheet) - len(sheet.rstrip(FORFEIT))


def standing_of(competitor: int, sheet: str) -> Standing:
    won, drawn = (sheet.count(letter) + sheet.count(letter.upper()) for letter in (WIN, DRAW))
    return Standing(
        competitor,
        points=float(points_of(sheet)),
        game_points=won + drawn / 2,
        played=len(sheet),
        won=won,
        drawn=drawn,
        lost=len(sheet) - won - drawn,
        forfeited=sheet.count(FORFEIT),
        sheet=sheet,
    )
