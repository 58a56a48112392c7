"""Games and rules in a player's words."""

from django.utils.text import capfirst

from games import narration
from games.models import Game
from games.models.challenge import Challenge
from games.models.game import FAULTS
from games.queries.access import SHARED_DEVICE
from games.rules import Variant, cell_name
from games.rules.values import Step
from games.storage.state import GameState

_WINS = {
    "resignation": "won by resignation",
    "timeout": "won on time",
    "forfeit": "won by forfeit",
    "crash": "won: the opponent's program crashed",
    "illegal_move": "won: the opponent made an illegal move",
    "memory": "won: the opponent used too much memory",
    "foul": "won: Black played a forbidden move",
    "abandoned": "won: the game was abandoned",
    "reported": "won (result entered by hand)",
}
NO_WINNER = {
    "full_board": "Draw: the board is full",
    "no_legal_move": "Draw: Black has no legal move",
    "agreement": "Draw by agreement",
    "passes": "Draw: both players passed",
    "forfeit": "Forfeited by both sides",
    "aborted": "Game aborted",
    "voided": "Game voided by the organiser",
}
LEAVINGS = {
    "resignation": "resigned",
    "timeout": "out of time",
    "forfeit": "forfeited",
    "crash": "crashed",
    "illegal_move": "illegal move",
    "memory": "out of memory",
}


def summary(game: GameState) -> str:
    """Whose turn it is, or how the game ended."""
    if game.paused:
        return "Paused"
    if game.waiting_for_house:
        return "The computer is getting ready"
    if game.to_move is not None:
        name, phase = label(game, game.to_move), game.phase
        return f"Waiting for {name} to {narration.task(phase)}" if phase else f"{name} to move"
    if game.relayed:
        return "Waiting for the arbiter's result"
    if game.winner is None:
        return NO_WINNER.get(game.reason, "Draw" if game.status == "finished" else "Game aborted")
    if game.reason == "line":
        return f"{label(game, game.winner)} won with {game.variant.k} in a row"
    if game.reason == "reported" and game.source == Game.Source.IMPORTED:
        return f"{label(game, game.winner)} won"
    return f"{label(game, game.winner)} {_WINS.get(game.reason, 'won')}"


def prompt(game: GameState) -> str:
    """What the procedure asks of the player on turn, in one sentence; empty if it asks nothing."""
    phase = game.phase
    if phase is None or game.to_move is None:
        return ""
    if game.audience == SHARED_DEVICE:
        return f"{label(game, game.to_move)}, {narration.task(phase)}."
    return f"{capfirst(narration.task(phase))}."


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
        return f"Try “{narration.choice_label(step, game.to_move or 0)}”."
    return f"Try {cell_name(*step, game.variant)}."


def notes(game: GameState) -> list[tuple[int, str]]:
    """The swaps, declarations and offers, each with the number of moves that precede it."""
    return narration.notes(game.replay(), names(game)) if game.variant.procedure else []


def result_for(game: Game | GameState, seat: int) -> str:
    """For a list of one player's games: how a game that was not played out ended for them."""
    if game.status == Game.Status.ABORTED:
        return "Void" if game.reason == "voided" else "Aborted"
    forfeit = game.reason == "forfeit"
    if game.winner is None:
        return "Forfeit, no winner" if forfeit else "Not played"
    result = "Won" if game.winner == seat else "Lost"
    if game.reason in FAULTS and game.reason != "timeout":
        return f"{result}: {LEAVINGS[game.reason]}"
    return f"{result} by forfeit" if forfeit else f"{result}, not played"


def label(game: GameState, seat: int) -> str:
    """The name of a seat's player. Namesakes are numbered in the order in which they began."""
    holder = game.seats[seat]
    shared = sum(other.label == holder.label for other in game.seats) > 1
    return f"{holder.label} {holder.starting_seat + 1}" if shared else holder.label


def names(game: GameState) -> list[str]:
    """The players' names, by starting seat."""
    return [label(game, game.seat_now(player)) for player in range(len(game.seats))]


def terms(found: Challenge) -> str:
    return f"{found.variant} · {found.clock or 'Untimed'} · {'Rated' if found.rated else 'Casual'}"


def declined(challenge: Challenge) -> str:
    """Who declined is known where only one player had yet to answer."""
    what = "rematch" if challenge.rematch_of_id else "challenge"
    asked = [party for party in challenge.parties.all() if party.invited and not party.joined]
    return f"{asked[0]} declined the {what}" if len(asked) == 1 else f"The {what} was declined"


def gist(variant: Variant) -> str:
    """A few words that tell a variant from its neighbours."""
    twists = [
        variant.procedure and variant.procedure.label,
        variant.seats > 2 and f"{variant.seats} players",
        variant.stones_per_turn > 1 and "two stones",
        variant.win_rule.gist.format(k=variant.k),
    ]
    twist = next(filter(None, twists), f"{variant.k} in a row")
    return f"{variant.width}×{variant.height}, {twist}"


def rules_text(variant: Variant) -> str:
    """The rules in one line, and the opening procedure, if there is one, in a second."""
    sentences = [
        variant.win_rule.goal.format(k=variant.k),
        variant.fouls == "lose" and "A forbidden move loses.",
        variant.passing and "After stone 6 a player may pass, and two passes in a row draw.",
        variant.gravity and "Pieces fall to the bottom of their column.",
        variant.stones_per_turn > 1 and "After the first stone, each turn places two.",
        variant.seats > 2 and f"{variant.seats} players take turns; a leaver's marks stay.",
    ]
    text, procedure = " ".join(sentence for sentence in sentences if sentence), variant.procedure
    return f"{text}\n{procedure.label}: {procedure.summary}" if procedure else text
