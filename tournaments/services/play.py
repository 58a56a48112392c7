"""Starting an online match, and taking in its games as they end."""

from collections import defaultdict
from itertools import count

from django.db import IntegrityError, transaction

from games.models import Game
from tournaments.formats import scoring
from tournaments.formats.results import parse
from tournaments.models import Booking, Leg, Match, Tournament, Venue
from tournaments.queries.availability import capacity
from tournaments.queries.outcomes import lineup_of, result_of
from tournaments.services import jobs, legs, progress, settling
from tournaments.services.journal import log
from tournaments.services.locking import lock


def start_match(t: Tournament, match: Match) -> bool:
    """Begin the match's next game if each player has a slot. The caller holds the lock."""
    if (t.status, match.status, match.venue) != (
        Tournament.Status.RUNNING,
        Match.Status.READY,
        Venue.ONLINE,
    ):
        return False
    entries = lineup_of(match)
    taken = defaultdict(set)
    held = Booking.objects.filter(player__in=[e.player_id for e in entries], slot__isnull=False)
    for player_id, slot in held.values_list("player", "slot"):
        taken[player_id].add(slot)
    if any(len(taken[e.player_id]) >= capacity(e.player.kind, e.player.max_games) for e in entries):
        return False
    try:
        with transaction.atomic():
            # In one order everywhere, so that two events never wait for each other.
            for entry in sorted(entries, key=lambda entry: entry.player_id):
                free = next(slot for slot in count() if slot not in taken[entry.player_id])
                Booking.objects.filter(match=match, entry=entry).update(slot=free)
    except IntegrityError:
        return False
    number = scoring.score(match.results, match.rules).next_game
    assert number is not None
    legs.begin(t, match, entries, number)
    match.grace_used_ms, match.grace_since_ms = 0, None
    match.save(update_fields=["status", "live_number", "grace_used_ms", "grace_since_ms"])
    return True


def record_game(game_id: str) -> None:
    """Reconcile a match to the current outcome of one of its games. Harmless to repeat."""
    event = Leg.objects.filter(game=game_id).values_list("match__tournament", flat=True).first()
    if event is None:
        return
    lock(event)
    related = Leg.objects.select_related("game", "match__stage", "match__tournament__variant")
    leg = related.filter(game=game_id).first()
    if leg is None:
        return
    match = leg.match
    t = match.stage.tournament = match.tournament
    was_over = match.status == Match.Status.FINISHED
    if not take_result(t, match, leg):
        return
    if was_over or match.status == Match.Status.FINISHED:
        progress.advance(t, match.stage)
    if match.status != Match.Status.PLAYING:
        _offer_slots(match)


def take_result(t: Tournament, match: Match, leg: Leg) -> bool:
    """Copy a game's outcome into its match. False if there is nothing new."""
    if leg.game.status == Game.Status.PLAYING:
        return False
    text = result_of(leg.game, leg.number, len(match.lineup))
    live = match.live_number == leg.number
    old = list(match.results)
    known = old[leg.number] if leg.number < len(old) else None
    if (text is None and leg.void) or (text == known and not live):
        return False
    if leg.void != (text is None):
        leg.void = text is None
        leg.save(update_fields=["void"])
    settling.set_result(match, leg.number, text)
    played = text is not None and not parse(text, len(match.lineup)).forfeit
    settling.settle(t, match, go_on=live and played)
    if not live:
        text = f"{match.title}: a ruling on game {leg.number + 1} changed its result."
        log(t, None, "corrected", text, match=match, old=old, new=match.results)
    return True


def _offer_slots(match: Match) -> None:
    """Wake the scheduler only if it may have something for these players, or for their stage."""
    players = match.tournament.entries.filter(pk__in=match.lineup).values("player")
    waiting = Booking.objects.filter(player__in=players, slot=None)
    if match.stage.is_open_ended or waiting.exists():
        jobs.serve_players([row["player"] for row in players])
