"""Pausing, resuming and the scan for fallen flags."""

import logging

from django.db import InterfaceError, OperationalError

from games import events, store
from games.models import Game
from games.services.change import change
from games.services.turn import begin_turn
from games.state import GameState
from players.time import now_ms

logger = logging.getLogger("inarow.clocks")

# A move that arrived in time may still be queueing for a thread or the write lock.
SCAN_SLACK_MS = 300


def pause(game_id: str) -> GameState:
    def apply(game: GameState) -> None:
        if game.playing and not game.paused:
            game.turn_started_ms = game.spent_ms(now_ms())
            game.paused, game.deadline_ms = True, None
            _store(game)

    return change(game_id, apply)


def resume(game_id: str) -> GameState:
    def apply(game: GameState) -> None:
        if game.paused:
            game.paused = False
            begin_turn(game, now_ms() - game.turn_started_ms)
            _store(game)

    return change(game_id, apply)


def flag_overdue(oldest_waiting_ms: int | None = None) -> None:
    """`oldest_waiting_ms` is when the oldest move that is not yet handled arrived."""
    cut_off = min(now_ms() - SCAN_SLACK_MS, oldest_waiting_ms or now_ms())
    overdue = Game.objects.filter(deadline_ms__lt=cut_off).order_by("deadline_ms")
    for game_id in list(overdue.values_list("pk", flat=True)[:50]):
        try:
            change(game_id, lambda game: None, cut_off)  # every change checks the flag first
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("Could not flag game %s", game_id)


def _store(game: GameState) -> None:
    game.seq += 1
    store.save(game)
    events.announce(game, everyone=True)
