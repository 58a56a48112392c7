"""`inarow play`: a game in the terminal, on the pure rules, with no server or database."""

import argparse
import re
import secrets
import sys
import time
from dataclasses import replace
from itertools import product

from games import narration
from games.house import LEVELS, choose_move
from games.rules import BUILT_IN, PASS, Game, IllegalMove, InvalidVariant, cell_name, parse_cell
from games.rules.notation import column_name, row_name
from games.rules.procedures.registry import PROCEDURES
from games.rules.values import COLOURS, Cell
from games.workers.thinking import until

THINKING_SECONDS = 2.0

_NUMBERS = re.compile(r"(?:(-?[0-9]{1,6})[\s,]+)?(-?[0-9]{1,6})")
_DRAWS = {
    "full_board": "the board is full",
    "no_legal_move": "every empty cell is forbidden",
    "passes": "both players passed",
}
_WINS = {"line": "", "resignation": " by resignation", "foul": ": Black played a forbidden move"}
_LEGEND = {
    "!": "! is forbidden",
    "+": "+ is allowed",
    "-": "- is not allowed",
    "1": "numbers are offers",
    "=": "= is symmetric to an offer",
}


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="inarow play",
        description="Play a game in the terminal, with no server or database.",
        epilog="house players, from weakest to strongest:\n"
        + "\n".join(f"  {name:14}{level.about}" for name, level in LEVELS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--variant",
        choices=BUILT_IN,
        default="tictactoe",
        metavar="SLUG",
        help=f"one of {', '.join(BUILT_IN)} (default: tictactoe)",
    )
    parser.add_argument(
        "--opening",
        choices=PROCEDURES,
        metavar="PROCEDURE",
        help=f"one of {', '.join(PROCEDURES)} (default: the variant's own, if it has one)",
    )
    parser.add_argument(
        "--against",
        type=lambda name: f"house-{name.lower().removeprefix('house-')}",
        choices=LEVELS,
        metavar="HOUSE",
        help="a house player, as below (default: people take turns at the keyboard)",
    )
    parser.add_argument(
        "--seat", type=int, default=0, help="your seat against the house; 0 opens (default)"
    )
    options = parser.parse_args(argv)
    variant = BUILT_IN[options.variant]
    try:
        variant = replace(variant, opening=options.opening or variant.opening)
    except InvalidVariant as error:
        parser.error(f"{error} Try --variant gomoku or --variant renju.")
    if not 0 <= options.seat < variant.seats:
        parser.error(f"{options.variant} has seats 0 to {variant.seats - 1}")
    people = {options.seat} if options.against else set(range(variant.seats))
    # Bytes that the terminal's encoding lacks are a bad move or an odd symbol, not a crash.
    for stream in (sys.stdin, sys.stdout):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        _play(Game(variant), people, options.against)
    except EOFError:
        print("\nLeft unfinished.")
    except KeyboardInterrupt:
        print()
        return 130
    return 0


def _play(game: Game, people: set[int], house: str) -> None:
    """`people` are starting seats, as a swap changes the seats that the players hold."""
    seed, names = secrets.randbits(32), _names(game, people, house)
    print(f"Get {game.variant.k} in a row. {_how_to_move(game)} You can also undo, resign or quit.")
    if procedure := game.variant.procedure:
        print(
            f"{procedure.label}: {procedure.summary}\nX is Black and O is White. {names[0]} opens."
        )
    while game.to_move is not None:
        steps = len(game.steps)
        if game.starting_seats[game.to_move] in people:
            print(draw(game))
            _ask(game, people, names)
        else:
            game.take(choose_move(house, game, seed, until(time.monotonic() + THINKING_SECONDS)))
        if len(game.steps) > steps:
            print(_last_step(game, names))
    print(f"{draw(game)}\n{_result(game, names)}")


def _names(game: Game, people: set[int], house: str) -> list[str]:
    """By starting seat. A symbol names a player only where they cannot change it."""
    if not game.variant.has_choices:
        return list(game.symbols)
    return [f"Player {seat + 1}" if seat in people else house for seat in range(2)]


def _ask(game: Game, people: set[int], names: list[str]) -> None:
    """Ask until the answer changes the game."""
    assert game.to_move is not None
    while True:
        answer = input(_question(game, game.to_move, names)).strip()
        try:
            match answer.lower():
                case "quit" | "exit":
                    raise EOFError
                case "resign":
                    game.drop_out(game.to_move, "resignation")
                case "undo":
                    _undo(game, people)
                case choice if choice == PASS or (game.phase and game.phase.choices):
                    game.choose(choice)
                case _:
                    game.play(*_read_move(game, answer))
        except IllegalMove as refusal:
            print(refusal)
        except ValueError:
            print(f"That is not a move. {_how_to_move(game)}")
        else:
            return


def _question(game: Game, seat: int, names: list[str]) -> str:
    who = _who(game, seat, names)
    if game.phase is None:
        return f"{who} to move{', or pass' * (PASS in game.choices)}: "
    choices = f" [{', '.join(game.choices)}]" if game.choices else ""
    return f"{who}, {narration.task(game.phase)}{choices}: "


def _who(game: Game, seat: int, names: list[str]) -> str:
    name = names[game.starting_seats[seat]]
    return f"{name} ({COLOURS[seat].title()})" if game.variant.has_choices else name


def _undo(game: Game, people: set[int]) -> None:
    """Take back a person's last step, and the house's replies to it."""
    actors = [action.actor for action in game.log]
    if people.isdisjoint(actors):
        raise IllegalMove("nothing_to_undo", "There is no move to take back.")
    for actor in reversed(actors):
        game.undo()
        if actor in people:
            return


def _read_move(game: Game, text: str) -> tuple[int | None, int]:
    if numbers := _NUMBERS.fullmatch(text):
        offered = game.phase.offered if game.phase and game.phase.step == "select" else ()
        if numbers[1] is None and 1 <= int(numbers[2]) <= len(offered):
            return offered[int(numbers[2]) - 1]
        return (None if numbers[1] is None else int(numbers[1])), int(numbers[2])
    if game.variant.gravity and len(text) == 1:
        return None, parse_cell(f"{text}1", game.variant)[1]
    return parse_cell(text, game.variant)


def _how_to_move(game: Game) -> str:
    if game.variant.gravity:
        return "Type a column, such as d."
    return "Type a cell, such as b2."


def draw(game: Game) -> str:
    """The board, with the last stone or the winning line in brackets."""
    line_won = game.outcome.line if game.outcome else ()
    marked, signs = set(line_won or game.move_list[-1:]), _signs(game)
    columns = range(game.variant.width)
    lines = ["", "   " + "".join(f" {column_name(col)} " for col in columns)]
    for row in range(game.variant.height):
        line = f"{row_name(row, game.variant.height):>2} "
        for col in columns:
            seat = game.board[row, col]
            symbol = signs.get((row, col), ".") if seat is None else game.symbols[seat]
            line += f"[{symbol}]" if (row, col) in marked else f"{symbol:>2} "
        lines.append(line)
    if legend := [text for sign, text in _LEGEND.items() if sign in signs.values()]:
        lines.append("; ".join(legend))
    return "\n".join(line.rstrip() for line in lines) + "\n"


def _signs(game: Game) -> dict[Cell, str]:
    """What marks the empty cells that are not plain."""
    signs = dict.fromkeys(game.forbidden(), "!")
    if phase := game.phase:
        if phase.within:
            signs |= dict.fromkeys(phase.cells, "+")
        elif phase.outside:
            board = product(range(game.variant.height), range(game.variant.width))
            signs |= dict.fromkeys(set(board) - set(phase.cells), "-")
        signs |= dict.fromkeys(phase.repeats, "=")
        signs |= {cell: str(number) for number, cell in enumerate(phase.offered, 1)}
    return signs


def _last_step(game: Game, names: list[str]) -> str:
    action = game.log[-1]
    if game.variant.has_choices or isinstance(action.step, str):
        text = narration.sentence(action, names, game.variant)
    else:
        text = f"{names[action.actor]} plays {cell_name(*action.step, game.variant)}."
    if action.kind == "place" and len(game.moves) == 3 and game.opening:
        text += f" {narration.opening(game.opening)}"
    return text


def _result(game: Game, names: list[str]) -> str:
    assert game.outcome is not None
    winner, reason, _ = game.outcome
    if winner is None:
        return f"Draw: {_DRAWS[reason]}."
    return f"{_who(game, winner, names)} wins{_WINS[reason]}."
