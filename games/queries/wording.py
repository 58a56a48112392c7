"""Games and rules in a player's words."""

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext, pgettext_lazy

from games import narration
from games.models import Game
from games.models.challenge import Challenge
from games.models.game import FAULTS
from games.queries.access import SHARED_DEVICE, seat_label
from games.rules import Variant, cell_name
from games.rules.values import Step
from games.storage.state import GameState
from web.wording import sentence

_WINS = {
    "line": gettext_lazy("{name} won with {k} in a row"),
    "resignation": gettext_lazy("{name} won by resignation"),
    "timeout": gettext_lazy("{name} won on time"),
    "forfeit": gettext_lazy("{name} won by forfeit"),
    "crash": gettext_lazy("{name} won: the opponent's program crashed"),
    "illegal_move": gettext_lazy("{name} won: the opponent made an illegal move"),
    "memory": gettext_lazy("{name} won: the opponent used too much memory"),
    "foul": gettext_lazy("{name} won: Black played a forbidden move"),
    "abandoned": gettext_lazy("{name} won: the game was abandoned"),
    "reported": gettext_lazy("{name} won (result entered by hand)"),
}
NO_WINNER = {
    "full_board": gettext_lazy("Draw: the board is full"),
    "no_legal_move": gettext_lazy("Draw: Black has no legal move"),
    "agreement": gettext_lazy("Draw by agreement"),
    "passes": gettext_lazy("Draw: both players passed"),
    "forfeit": gettext_lazy("Forfeited by both sides"),
    "aborted": gettext_lazy("Game aborted"),
    "voided": gettext_lazy("Game voided by the organiser"),
}
LEAVINGS = {
    "resignation": pgettext_lazy("why a player is out of a game", "resigned"),
    "timeout": pgettext_lazy("why a player is out of a game", "out of time"),
    "forfeit": pgettext_lazy("why a player is out of a game", "forfeited"),
    "crash": pgettext_lazy("why a player is out of a game", "crashed"),
    "illegal_move": pgettext_lazy("why a player is out of a game", "illegal move"),
    "memory": pgettext_lazy("why a player is out of a game", "out of memory"),
}
ORDER_OF_MOVES = (
    # Translators: These name the seats, and are the choices under the heading "I move".
    pgettext_lazy("order of moves", "First"),
    pgettext_lazy("order of moves", "Second"),
    pgettext_lazy("order of moves", "Third"),
    pgettext_lazy("order of moves", "Fourth"),
    pgettext_lazy("order of moves", "Fifth"),
    pgettext_lazy("order of moves", "Sixth"),
    pgettext_lazy("order of moves", "Seventh"),
    pgettext_lazy("order of moves", "Eighth"),
)


def summary(game: GameState) -> str:
    """Whose turn it is, or how the game ended."""
    if game.paused:
        return _("Paused")
    if game.waiting_for_house:
        return _("The computer is getting ready")
    if game.to_move is not None:
        name, phase = label(game, game.to_move), game.phase
        if phase:
            return narration.waiting_for(name, phase)
        return _("{name} to move").format(name=name)
    if game.relayed:
        return _("Waiting for the arbiter's result")
    if game.winner is None:
        otherwise = _("Draw") if game.status == "finished" else _("Game aborted")
        return str(NO_WINNER.get(game.reason, otherwise))
    imported = game.reason == "reported" and game.source == Game.Source.IMPORTED
    message = _("{name} won") if imported or game.reason not in _WINS else _WINS[game.reason]
    return message.format(name=label(game, game.winner), k=game.variant.k)


def prompt(game: GameState) -> str:
    """What the procedure asks of the player on turn, in one sentence; empty if it asks nothing."""
    phase = game.phase
    if phase is None or game.to_move is None:
        return ""
    task = narration.task(phase)
    if game.audience == SHARED_DEVICE:
        # Translators: {task} is a whole instruction, such as "place stone 4 (white) anywhere".
        return _("{name}, {task}.").format(name=label(game, game.to_move), task=task)
    return sentence(capfirst(task))


def buttons(game: GameState) -> list[tuple[str, str]]:
    """The value and the words of a button for each choice that is due, or each offer to keep."""
    phase = game.phase
    if phase is None or game.to_move is None:
        return []
    if phase.step == "select":
        cells = [cell_name(*cell, game.variant) for cell in phase.offered]
        return [(cell, f"{number}: {cell}") for number, cell in enumerate(cells, 1)]
    return [(choice, narration.choice_label(choice, game.to_move)) for choice in phase.choices]


def hint(game: GameState, step: Step) -> str:
    if isinstance(step, str):
        return _("Try “{button}”.").format(button=narration.choice_label(step, game.to_move or 0))
    return _("Try {cell}.").format(cell=cell_name(*step, game.variant))


def notes(game: GameState) -> list[tuple[int, str]]:
    """The swaps, declarations and offers, each with the number of moves that precede it."""
    return narration.notes(game.replay(), names(game)) if game.variant.procedure else []


def result_for(game: Game | GameState, seat: int) -> str:
    """For a list of one player's games: how a game that was not played out ended for them."""
    if game.status == Game.Status.ABORTED:
        return pgettext("game", "Void") if game.reason == "voided" else pgettext("game", "Aborted")
    forfeit, won = game.reason == "forfeit", game.winner == seat
    if game.winner is None:
        return _("Forfeit, no winner") if forfeit else _("Not played")
    if game.reason in FAULTS and game.reason != "timeout":
        # Translators: {fault} is what the losing bot did: crashed, illegal move or out of memory.
        message = _("Won: {fault}") if won else _("Lost: {fault}")
        return message.format(fault=LEAVINGS[game.reason])
    if forfeit:
        return _("Won by forfeit") if won else _("Lost by forfeit")
    return _("Won, not played") if won else _("Lost, not played")


def leaving(reason: str) -> str:
    """Why a seat is out of a game that the others went on with."""
    return str(LEAVINGS.get(reason) or pgettext("why a player is out of a game", "left"))


def label(game: GameState, seat: int) -> str:
    """The name of a seat's player. Namesakes are numbered in the order in which they began."""
    holder = game.seats[seat]
    shared = sum(other.label == holder.label for other in game.seats) > 1
    name = seat_label(holder.label, is_guest=bool(holder.guest_key), kind=holder.kind)
    return f"{name} {holder.starting_seat + 1}" if shared else name


def names(game: GameState) -> list[str]:
    """The players' names, by starting seat."""
    return [label(game, game.seat_now(player)) for player in range(len(game.seats))]


def terms(found: Challenge) -> str:
    stakes = pgettext("game", "Rated") if found.rated else pgettext("game", "Casual")
    return " · ".join([str(found.variant), str(found.clock or _("Untimed")), stakes])


def declined(challenge: Challenge) -> str:
    """Who declined is known where only one player had yet to answer."""
    rematch = challenge.rematch_of_id
    asked = [party for party in challenge.parties.all() if party.invited and not party.joined]
    if len(asked) != 1:
        return _("The rematch was declined") if rematch else _("The challenge was declined")
    message = _("{name} declined the rematch") if rematch else _("{name} declined the challenge")
    return message.format(name=asked[0])


def gist(variant: Variant) -> str:
    """A few words that tell a variant from its neighbours."""
    if variant.procedure:
        twist = variant.procedure.label
    elif variant.seats > 2:
        twist = ngettext("{count} player", "{count} players", variant.seats)
    elif variant.stones_per_turn > 1:
        twist = pgettext("in each turn", "two stones")
    else:
        twist = _(variant.win_rule.gist) or _("{k} in a row")
    # Translators: A board's size, and a label such as "5 in a row" or "3 players".
    return _("{width}×{height}, {twist}").format(
        width=variant.width,
        height=variant.height,
        twist=twist.format(k=variant.k, count=variant.seats),
    )


def rules_text(variant: Variant) -> str:
    """The rules in one line, and the opening procedure, if there is one, in a second."""
    crowd = ngettext(
        "{count} player takes turns; a leaver's marks stay.",
        "{count} players take turns; a leaver's marks stay.",
        variant.seats,
    )
    sentences = [
        _(variant.win_rule.goal).format(k=variant.k),
        variant.fouls == "lose" and _("A forbidden move loses."),
        variant.passing and _("After stone 6 a player may pass, and two passes in a row draw."),
        variant.gravity and _("Pieces fall to the bottom of their column."),
        variant.stones_per_turn > 1 and _("After the first stone, each turn places two."),
        variant.seats > 2 and crowd.format(count=variant.seats),
    ]
    text, procedure = " ".join(each for each in sentences if each), variant.procedure
    return f"{text}\n{procedure.label}: {procedure.summary}" if procedure else text
