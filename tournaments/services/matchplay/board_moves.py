"""The moves of a game that is played over the board.

Moves given to a game that has a result are attached to it. Moves given before that are relayed:
they make a running game for spectators, which the result then ends. It is one game throughout.
"""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q

from games import rules
from games.models import Game
from games.records.pasted import read_game
from games.records.record import RecordError
from games.services.play import leaving, rulings
from games.storage import store as game_store
from games.storage.state import GameState
from players.models import Player
from tournaments import store
from tournaments.models import Match, Tournament, Venue
from tournaments.scoring import match_score
from tournaments.scoring.results import parse
from tournaments.services import rights
from tournaments.services.event_log import log
from tournaments.services.locking import managing, reload
from tournaments.services.matchplay import match_games, settling
from web.refusals import Refusal


def read_steps(text: str, variant: rules.Variant) -> list[Any]:
    """The steps of one pasted game, in any format that an import reads."""
    try:
        game = read_game(text, variant)
    except RecordError as error:
        raise _unreadable(str(error)) from None
    if any(leaver.stones < len(game.moves) for leaver in game.drop_outs):
        raise _unreadable("a player leaves in mid-game; give the moves up to that point")
    return list(game.steps)


def _unreadable(why: str) -> Refusal:
    return Refusal(400, "invalid_record", f"These moves cannot be read: {why}.", field="text")


def set_steps(
    actor: Player, match: Match, number: int, steps: Sequence[Any], *, seq: int | None = None
) -> GameState:
    """Make these the whole of game `number` (from 0), unless it is no longer at `seq`.

    Harmless to repeat. A game that has not begun is at `seq` 0.
    """
    rights.require_trusted(actor, match.tournament)
    with managing(actor, match.tournament) as t:
        match = reload(t, match.pk)
        old = game_taking_moves(t, match, number)
        if old is None:
            old = match_games.begin_relay(actor, t, match, number)
            store.save_match(match)
            log(t, actor, "relay_began", match=match, game=number + 1)
        game = rulings.attach_steps(old.id, steps)
        if game.seq != old.seq:
            if seq not in (None, old.seq):
                detail = f"The game is at seq {old.seq}. Read it again, then send its moves."
                raise Refusal(409, "stale_seq", detail)
            _log_change(actor, match, number, old, game)
        return game


def _log_change(actor: Player, match: Match, number: int, old: GameState, new: GameState) -> None:
    """Steps that are replaced stay in the log. Adding some, or taking back one, is not logged."""
    t = match.tournament
    if new.steps[: len(old.steps)] != old.steps and new.steps != old.steps[:-1]:
        log(t, actor, "moves_replaced", match=match, game=number + 1, steps=old.steps)
    elif not old.steps and not new.relayed:
        log(t, actor, "moves_attached", match=match, game=number + 1)


def remove_steps(actor: Player, match: Match, number: int) -> None:
    """A result stays, without its moves. A relay is called off. Harmless to repeat."""
    rights.require_trusted(actor, match.tournament)
    with managing(actor, match.tournament) as t:
        match = reload(t, match.pk)
        game = game_of(match, number)
        if game and game.relayed:
            leaving.call_off(game.id)
            # The result that is entered later must not revive moves that were given by mistake.
            match.games.filter(number=number).delete()
            match.live_number = None
            settling.settle(t, match)
            log(t, actor, "relay_stopped", match=match, game=number + 1, steps=game.steps)
        elif game and game.steps:
            _log_change(actor, match, number, game, rulings.attach_steps(game.id, []))


def game_of(match: Match, number: int, *, void: bool = False) -> GameState | None:
    found = match.games.filter(number=number, void=void).first()
    return game_store.load(found.game_id) if found else None


def game_taking_moves(t: Tournament, match: Match, number: int) -> GameState | None:
    """The game that moves would go to, or None if they would begin a relay. Writes nothing."""
    if match.is_bye or None in match.lineup:
        raise Refusal(409, "match_not_ready", "Only a match whose players are known has moves.")
    score = match_score.score(match.results, match.rules)
    result = dict(enumerate(match.results)).get(number)
    if result is None and not 0 <= number < score.length:
        raise Refusal(404, "not_found", f"This match has no game {number + 1}.")
    if result and parse(result, len(match.lineup)).forfeit:
        raise Refusal(409, "result_differs", "This game is on record as a forfeit, not as played.")
    if game := game_of(match, number):
        rulings.require_reported(game)
        return game
    rights.require_not_over(t)
    if match.venue != Venue.BOARD:
        raise Refusal(409, "played_online", "This match is played online, so it needs no relay.")
    if number != game_to_relay(match):
        detail = "Only the next game of a match that may be played now can be relayed."
        raise Refusal(409, "match_not_ready", detail)
    return None


def game_to_relay(match: Match) -> int | None:
    """The game whose relay could begin now, if there is one."""
    if (match.venue, match.status) != (Venue.BOARD, Match.Status.READY):
        return None
    return match_score.score(match.results, match.rules).next_game


def games_taking_moves(match: Match) -> list[int]:
    """The numbers of the games that were entered by hand as played, or are being relayed."""
    played = Q(game__reason="reported") | Q(game__status=Game.Status.PLAYING)
    games = match.games.filter(played, void=False, game__source=Game.Source.REPORTED)
    return sorted(games.values_list("number", flat=True))


def earlier_steps(match: Match, number: int) -> list[Any]:
    """What the game had before it was voided, or before its moves were last replaced."""
    if (voided := game_of(match, number, void=True)) and voided.steps:
        return voided.steps
    about = match.tournament.log.filter(match=match, values__game=number + 1)
    last = about.filter(values__has_key="steps").first()
    return last.values["steps"] if last else []
