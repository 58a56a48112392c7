"""Starting an online match, and taking in its games as they end."""

from collections import defaultdict
from itertools import count

from django.db import IntegrityError, transaction

from games.models import Game
from tournaments import store
from tournaments.models import Match, MatchGame, Stage, Tournament, Venue
from tournaments.queries.availability import capacity
from tournaments.queries.outcomes import can_play, result_of, set_result, starting_order
from tournaments.scoring import match_score
from tournaments.scoring.results import parse
from tournaments.services import jobs, notifying
from tournaments.services.advancing import progress
from tournaments.services.event_log import log
from tournaments.services.matchplay import match_games, settling
from tournaments.services.rights import SYSTEM
from web.time import now_ms


def start_match(t: Tournament, match: Match) -> bool:
    """Begin the match's next game if each player has a slot. The caller holds the lock."""
    if (t.status, match.status, match.venue) != (
        Tournament.Status.RUNNING,
        Match.Status.READY,
        Venue.ONLINE,
    ):
        return False
    entries = store.lineup_of(match)
    if not (all(map(can_play, entries)) and match_games.can_seat(t, entries)):
        return False
    taken = defaultdict(set)
    for player_id, slot in store.slots_taken([entry.player_id for entry in entries]):
        taken[player_id].add(slot)
    if any(len(taken[e.player_id]) >= capacity(e.player.kind, e.player.max_games) for e in entries):
        return False
    try:
        with transaction.atomic():
            # In one order everywhere, so that two events never wait for each other.
            for entry in sorted(entries, key=lambda entry: entry.player_id):
                free = next(slot for slot in count() if slot not in taken[entry.player_id])
                store.take_slot(match, entry, free)
    except IntegrityError:
        return False
    number = match_score.score(match.results, match.rules).next_game
    assert number is not None
    match_games.begin(t, match, entries, number)
    match.grace_used_ms, match.grace_since_ms = 0, None
    store.save_match(match)
    return True


def record_game(game_id: str) -> None:
    """Reconcile a match to the current outcome of one of its games. Harmless to repeat."""
    match_game = store.load_match_game(game_id) if store.lock_event_of(game_id) else None
    if match_game is None:
        return
    match, t = match_game.match, match_game.match.tournament
    if t.status == Tournament.Status.FINISHED and _ended_late(t, match_game):
        _offer_slots(match)
        match.delete()
        return
    was_over = match.status == Match.Status.FINISHED
    if not take_result(t, match, match_game):
        return
    if was_over:
        match_games.hold_running(t)
    if was_over or match.status == Match.Status.FINISHED:
        progress.advance(t, match.stage)
    if match.status != Match.Status.PLAYING:
        _offer_slots(match)


def close_at_the_time(t: Tournament, stage: Stage) -> None:
    """Make a timed event's matches final: each game counts by when it ended, not by its delivery.

    A game that ended late stays on record and rated, but loses its match. So will those that are
    still running, in `record_game`.
    """
    stage.matches.filter(games__game__ended_at__gt=t.ends_at).delete()
    for match_game in match_games.ended_unrecorded(t):
        match_game.match.tournament = t
        if not _ended_late(t, match_game):
            take_result(t, match_game.match, match_game)


def _ended_late(t: Tournament, match_game: MatchGame) -> bool:
    ended_at, timed = match_game.game.ended_at, match_game.match.stage.rules.is_timed
    return bool(timed and ended_at and t.ends_at and ended_at > t.ends_at)


def take_result(t: Tournament, match: Match, match_game: MatchGame) -> bool:
    """Copy a game's outcome into its match. False if there is nothing new."""
    if match_game.game.status == Game.Status.PLAYING:
        return False
    started = starting_order(match.lineup, match_game.number)
    seated = [started[seat] for seat in match_game.starting_seats]
    text = result_of(match_game.game, seated, match.lineup)
    live = match.live_number == match_game.number
    old = list(match.results)
    known = old[match_game.number] if match_game.number < len(old) else None
    if (text is None and match_game.void) or (text == known and not live):
        return False
    if match_game.void != (text is None):
        match_game.void = text is None
        match_game.save(update_fields=["void"])
    set_result(match, match_game.number, text)
    result = None if text is None else parse(text, len(match.lineup))
    settling.settle(t, match, go_on=live and result is not None and not result.forfeit)
    if live and result is not None and match.status == Match.Status.READY:
        # Those who played this game count as ready, so the grace time cannot forfeit them.
        there = [entry for entry, place in zip(match.lineup, result.places, strict=True) if place]
        match.bookings.filter(entry__in=there).update(ready_at_ms=now_ms())
    if not live:
        log(t, SYSTEM, "ruled", game=match_game.number + 1, match=match, old=old, new=match.results)
        notifying.corrected(t, match, old, match.results)
    return True


def _offer_slots(match: Match) -> None:
    """Wake the scheduler only if it may have something for these players, or for their stage."""
    players = store.players_of(match)
    counting_down = match.stage.rules.is_timed and match.tournament.time_left
    if counting_down and not any(players.values()):
        # One message for all the endings of a transaction. Any other queue waits for the sweep.
        jobs.serve_event(match.tournament_id)
    elif match.stage.rules.open_ended or any(players.values()):
        jobs.serve_players(list(players))
