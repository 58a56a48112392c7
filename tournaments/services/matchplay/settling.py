"""Bringing a match into line with its results. The caller holds the event's lock."""

from collections.abc import Sequence
from functools import cache, partial

from django.utils.module_loading import import_string

from players.models import Player
from players.presence import is_present
from tournaments import store
from tournaments.models import Entry, Match, Tournament, Venue
from tournaments.queries.outcomes import can_play, rescore
from tournaments.services.matchplay import match_games
from web.time import now


def settle(t: Tournament, match: Match, *, go_on: bool = False) -> None:
    """Finish, reopen or carry on a match whose players are all known, and save it.

    With `go_on`, players who are still there keep their slots and begin the next game at once.
    """
    entries = cache(partial(store.lineup_of, match))
    was_playing, rules = match.status == Match.Status.PLAYING, match.stage.rules
    begun = max(len(match.results), 0 if match.live_number is None else match.live_number + 1)
    score = rescore(match, lambda: {entry.pk for entry in entries() if not can_play(entry)})
    if begun > score.length:
        match_games.void(match.games.filter(number__gte=score.length, void=False))
    match.grace_used_ms, match.grace_since_ms = 0, None
    if score.result is not None:
        if match.status != Match.Status.FINISHED:
            match.status, match.finished_at = Match.Status.FINISHED, now()
            store.unbook(match)
    elif match.live_number is None:
        if go_on and score.next_game is not None and _can_go_on(t, match, entries()):
            match_games.begin(t, match, entries(), score.next_game)
        else:
            _wait(t, match, entries())
    store.save_match(match)
    if rules.after_forfeit and was_playing and score.result and score.result.forfeit:
        places = zip(entries(), score.result.places, strict=True)
        import_string(rules.after_forfeit)(match, [entry for entry, at in places if at is None])


def _can_go_on(t: Tournament, match: Match, entries: Sequence[Entry]) -> bool:
    return (
        t.status == Tournament.Status.RUNNING
        and match.venue == Venue.ONLINE
        and match_games.can_seat(t, entries)
        and all(e.player.kind == Player.Kind.HUMAN or is_present(e.player) for e in entries)
    )


def _wait(t: Tournament, match: Match, entries: Sequence[Entry]) -> None:
    was, match.finished_at = match.status, None
    if match.stage.rules.single_games:
        match.status = Match.Status.WAITING
        store.unbook(match)
        return
    # A finished event runs again to play the match, unless it was cancelled or is open-ended.
    closed = t.status == Tournament.Status.CANCELLED or (
        t.status == Tournament.Status.FINISHED and match.stage.rules.open_ended
    )
    held = closed or match.stage.round_set.filter(number=match.step, held=True).exists()
    match.status = Match.Status.WAITING if held else Match.Status.READY
    if was == Match.Status.PLAYING:
        # Play was broken off, so people say again that they are there.
        match.bookings.update(slot=None, ready_at_ms=None)
    elif was == Match.Status.FINISHED and not closed:
        store.book((match.pk, entry.pk, entry.player_id) for entry in entries)
