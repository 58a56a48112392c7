"""Creating and removing matches. The caller holds the event's lock."""

from collections.abc import Sequence

from tournaments import store
from tournaments.formats.snapshot import Pairing
from tournaments.models import Entry, Match, Stage, Tournament
from tournaments.scoring.results import BYE
from tournaments.services import notifying
from tournaments.services.matchplay import match_games, settling
from web.time import now


def add_matches(t: Tournament, stage: Stage, pairings: Sequence[Pairing]) -> list[Match]:
    """A match against a leaver is settled at once."""
    matches = [Match(tournament=t, stage=stage, venue=t.venue, **p._asdict()) for p in pairings]
    return store_new(t, stage, matches)


def store_new(t: Tournament, stage: Stage, matches: list[Match]) -> list[Match]:
    held = _held_steps(stage)
    for match in matches:
        match.step = match.step or match.round
        _set_opening_state(match, held)
    Match.objects.bulk_create(matches)
    _book(t, matches)
    notifying.paired(t, matches)
    return matches


def change_lineup(t: Tournament, match: Match, lineup: Sequence[int | None]) -> None:
    """Start a match afresh with other players, voiding whatever was played in it."""
    if None not in match.lineup:
        match_games.discard([match.pk])
    store.unbook(match)
    match.lineup = list(lineup)
    match.results, match.live_number, match.walkover, match.decided_by = [], None, False, ""
    match.grace_used_ms, match.grace_since_ms = 0, None
    _set_opening_state(match, _held_steps(match.stage))
    store.save_match(match)
    _book(t, [match])
    notifying.paired(t, [match])


def remove_matches(match_ids: Sequence[int]) -> None:
    if match_ids:
        match_games.discard(match_ids)
        Match.objects.filter(pk__in=match_ids).delete()


def _held_steps(stage: Stage) -> set[int]:
    return set(stage.round_set.filter(held=True).values_list("number", flat=True))


def _set_opening_state(match: Match, held: set[int]) -> None:
    match.outcome, match.winner_id, match.finished_at = "", None, None
    if None not in match.lineup and match.is_bye:
        match.status, match.finished_at = Match.Status.FINISHED, now()
        match.outcome, match.winner_id = BYE, match.lineup[0]
    elif None in match.lineup or match.step in held:
        match.status = Match.Status.WAITING
    else:
        match.status = Match.Status.READY


def _book(t: Tournament, matches: Sequence[Match]) -> None:
    unfinished = [match for match in matches if match.status != Match.Status.FINISHED]
    ids = {entry for match in unfinished for entry in match.lineup if entry is not None}
    entries = Entry.everyone.filter(pk__in=ids)
    rows = list(entries.values_list("pk", "player", "status", "player__is_active"))
    players = {pk: player for pk, player, _, _ in rows}
    gone = {pk for pk, _, status, active in rows if status != Entry.Status.ACTIVE or not active}
    store.book((m.pk, pk, players[pk]) for m in unfinished for pk in m.lineup if pk is not None)
    for match in unfinished:
        if None not in match.lineup and not gone.isdisjoint(match.lineup):
            settling.settle(t, match)
