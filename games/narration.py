"""Opening procedures and passes in a player's words, for the pages and the terminal.

`names` are the players' names by starting seat, so that a name follows its player through a swap.
"""

from collections.abc import Sequence
from itertools import takewhile

from games.rules import PASS, Action, Game, Opening, Phase, Variant, cell_name
from games.rules.values import Cell
from games.rules.words import gettext as _
from games.rules.words import ngettext, pgettext


def task(phase: Phase) -> str:
    """What the player on turn must do, as an instruction that can follow their name."""
    instruction, _waiting = _task_messages(phase)
    return instruction.format(**_task_values(phase))


def waiting_for(name: str, phase: Phase) -> str:
    """The same, as everyone else is told it."""
    _instruction, waiting = _task_messages(phase)
    return waiting.format(name=name, **_task_values(phase))


def _task_messages(phase: Phase) -> tuple[str, str]:
    count = phase.offer_count or 0
    match phase.step:
        case "place" if phase.within == 1:
            return (
                # Translators: An instruction, with no capital or full stop, as are all that begin
                # with place, declare, offer, keep or choose. {colour} is "black" or "white".
                _("place stone {stone} ({colour}) on the centre"),
                _("Waiting for {name} to place stone {stone} ({colour}) on the centre"),
            )
        case "place" if phase.within:
            return (
                _("place stone {stone} ({colour}) within the central {side}×{side} square"),
                _(
                    "Waiting for {name} to place stone {stone} ({colour}) "
                    "within the central {side}×{side} square"
                ),
            )
        case "place" if phase.outside:
            return (
                _("place stone {stone} ({colour}) outside the central {side}×{side} square"),
                _(
                    "Waiting for {name} to place stone {stone} ({colour}) "
                    "outside the central {side}×{side} square"
                ),
            )
        case "place":
            return (
                _("place stone {stone} ({colour}) anywhere"),
                _("Waiting for {name} to place stone {stone} ({colour}) anywhere"),
            )
        case "declare":
            return (
                _("declare how many fifth stones Black must offer"),
                _("Waiting for {name} to declare how many fifth stones Black must offer"),
            )
        case "offer":
            return (
                _("offer a fifth stone ({number} of {count})"),
                _("Waiting for {name} to offer a fifth stone ({number} of {count})"),
            )
        case "select" if count == 1:
            return _("keep the only offer"), _("Waiting for {name} to keep the only offer")
        case "select":
            return (
                ngettext("keep one of the {count} offer", "keep one of the {count} offers", count),
                ngettext(
                    "Waiting for {name} to keep one of the {count} offer",
                    "Waiting for {name} to keep one of the {count} offers",
                    count,
                ),
            )
    if "add" in phase.choices:
        return (
            _("choose a colour ({what_follows}), or add two stones"),
            _("Waiting for {name} to choose a colour ({what_follows}), or add two stones"),
        )
    if "offer" in phase.choices:
        return (
            _("choose a colour ({what_follows}), or offer ten fifth stones"),
            _("Waiting for {name} to choose a colour ({what_follows}), or offer ten fifth stones"),
        )
    return (
        # Translators: {what_follows} is a sentence of its own, such as "White moves next".
        _("choose a colour ({what_follows})"),
        _("Waiting for {name} to choose a colour ({what_follows})"),
    )


def _task_values(phase: Phase) -> dict[str, object]:
    white, count = phase.stone % 2 == 0, phase.offer_count
    if count:
        what_follows = ngettext(
            "Black will offer {count} fifth stone", "Black will offer {count} fifth stones", count
        ).format(count=count)
    else:
        what_follows = _("White moves next") if white else _("Black moves next")
    return {
        "stone": phase.stone,
        "colour": pgettext("colour", "white") if white else pgettext("colour", "black"),
        "side": phase.within or phase.outside,
        "number": len(phase.offered) + 1,
        "count": count,
        "what_follows": what_follows,
    }


def choice_label(choice: str, seat: int) -> str:
    """A choice as its button says it to the holder of `seat`."""
    match choice:
        case "black":
            return _("Take Black") if seat else _("Keep Black")
        case "white":
            return _("Keep White") if seat else _("Take White")
        case "add":
            return _("Add two stones")
        case "offer":
            return _("Offer ten fifth stones")
    return pgettext("give up one's move", "Pass") if choice == PASS else choice


def move_name(move: Sequence[int] | None, variant: Variant) -> str:
    """A cell's name, or for None the word for a pass. It is to be read, not put in an address."""
    return cell_name(move[0], move[1], variant) if move else pgettext("in a list of moves", "pass")


def sentence(action: Action, names: Sequence[str], variant: Variant) -> str:
    name, step = names[action.actor], action.step
    if isinstance(step, str):
        return _choice_made(action, step).format(name=name, count=step)
    cell = cell_name(*step, variant)
    if action.kind == "offer":
        return _offered(name, [cell])
    if action.kind == "select":
        # Translators: Of the fifth stones that the opponent offered.
        message = _("{name} kept {cell}.")
    elif action.seat:
        message = _("{name} played {cell} (white).")
    else:
        message = _("{name} played {cell} (black).")
    return message.format(name=name, cell=cell)


def _choice_made(action: Action, choice: str) -> str:
    match choice:
        case "black":
            return _("{name} swapped and took Black.") if action.swaps else _("{name} kept Black.")
        case "white":
            return _("{name} swapped and took White.") if action.swaps else _("{name} kept White.")
        case "add":
            return _("{name} chose to add two stones.")
        case "offer":
            return _("{name} chose to offer ten fifth stones.")
    if choice == PASS:
        return _("{name} passed.")
    return ngettext(
        "{name} declared {count} fifth stone.", "{name} declared {count} fifth stones.", int(choice)
    )


def _offered(name: str, cells: Sequence[str]) -> str:
    # Translators: {cells} are one or more fifth stones, such as "g7, h6".
    return _("{name} offered {cells}.").format(name=name, cells=", ".join(cells))


def opening(played: Opening) -> str:
    return _("The opening is {name} ({code}).").format(name=played.label, code=played.code)


def latest_news(game: Game) -> tuple[int, str] | None:
    """The player who acted last, and the kind "swapped" or "passed" if that was in their turn."""
    log = game.log
    turn = list(takewhile(lambda action: action.actor == log[-1].actor, reversed(log)))
    if any(action.swaps for action in turn):
        return turn[0].actor, "swapped"
    return (turn[0].actor, "passed") if turn and turn[0].step == PASS else None


def offered_in(game: Game) -> list[Cell]:
    """Every fifth stone that was offered, whether it was kept or not."""
    return [step for kind, _, _, step in game.log if kind == "offer" and not isinstance(step, str)]


def notes(game: Game, names: Sequence[str]) -> list[tuple[int, str]]:
    """What the moves alone do not tell. Each sentence has the number of moves that precede it."""
    found, moves, offered = [], 0, offered_in(game)
    for action in game.log:
        if action.kind in ("choose", "declare"):
            found.append((moves, sentence(action, names, game.variant)))
        elif action.kind != "offer":
            moves += 1
            if moves == 3 and game.opening:
                found.append((moves, opening(game.opening)))
        elif action.step == offered[0]:
            cells = [cell_name(*cell, game.variant) for cell in offered]
            found.append((moves, _offered(names[action.actor], cells)))
    return found
