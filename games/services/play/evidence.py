"""Which results say something about who is stronger. Only those are rated or counted.

A result says nothing if the game was not really played, if one person held two seats, if a player
took a hint, or if a bot played and the same players have had this very game before. Games that
repeat each other share a digest. Of those, one counts for the site, and one in each event for that
event's own figures.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import F

from games.models import Delivery, Game
from games.services import events
from games.services.events import games_imported
from games.storage import store
from games.storage.state import GameState

Counts, Unrated = Game.Counts, Game.Unrated

_UNPLAYED_BY_REASON = {
    "forfeit": Unrated.FORFEIT.value,
    "aborted": Unrated.ABORTED.value,
    "voided": Unrated.VOIDED.value,
}
UNPLAYED = (*_UNPLAYED_BY_REASON.values(), Unrated.NO_MOVE.value)


def why_unplayed(game: GameState) -> str:
    """Why an ended game has no result of the players' own making; empty if it has one."""
    if game.reason in _UNPLAYED_BY_REASON:
        return _UNPLAYED_BY_REASON[game.reason]
    if game.reason == "reported" or (game.source == Game.Source.IMPORTED and not game.moves):
        return ""
    if any(reason == "forfeit" for _, _, reason in game.drop_outs):
        return Unrated.FORFEIT.value
    return "" if _all_have_moved(game) else Unrated.NO_MOVE.value


def digest_of(game: GameState) -> int | None:
    """Equal for games with the same players in the same seats, the same moves and the same places.

    None where a repeat does not matter: between people, where a guest has a seat, and where an
    organiser entered the result. Imported names may be bots. Versions are left out, because a bot
    can claim a new one for every game.
    """
    players: list[Any] = [seat.player_id for seat in game.seats]
    if game.source == Game.Source.IMPORTED:
        players = [None if game.always_unrated == Unrated.GUEST else s.label for s in game.seats]
    elif game.source == Game.Source.REPORTED or all(seat.kind == "human" for seat in game.seats):
        return None
    if None in players or not _all_have_moved(game):
        return None
    places = [seat.place for seat in game.seats]
    text = json.dumps([game.slug, players, game.moves, places], check_circular=False)
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def judge(game: GameState, *, corrected: bool) -> None:
    """Store what a game that has just ended, or been corrected, counts for. Its row must be held.

    A game keeps its first digest, so a correction neither makes nor unmakes a repeat.
    """
    digest, before = None, Counts.NOWHERE.value
    if corrected:
        digest, before = Game.objects.values_list("digest", "counts").get(pk=game.id)
    unplayed = why_unplayed(game)
    counts = most = Counts.NOWHERE.value if unplayed else _counts_at_most(game)
    if most != Counts.NOWHERE:
        if digest is not None and before != Counts.NOWHERE:
            counts = before
        elif (digest := digest or digest_of(game)) is not None:
            counts = _claim(game, digest, most)
    repeat = Unrated.REPEAT.value if counts != most else ""
    game.unrated_reason = unplayed or repeat or game.always_unrated
    store.save_ending(game, digest, counts)
    if counts != before and counts == Counts.NOWHERE:
        _count_each_once([digest])


def note_hint(game: GameState) -> None:
    """A function for `change`: from here on the moves are not the player's alone."""
    if game.playing and game.always_unrated != Unrated.HINT:
        game.always_unrated = Unrated.HINT.value
        store.save(game)


def judge_imported(game: GameState) -> dict[str, Any]:
    """Set `unrated_reason`, and give the further columns of the game's row.

    Once the row is stored, `settle_repeats` must be called with its digest.
    """
    unplayed = why_unplayed(game)
    game.unrated_reason = unplayed or game.always_unrated
    counts = Counts.NOWHERE.value if unplayed else _counts_at_most(game)
    return {"counts": counts, "digest": None if counts == Counts.NOWHERE else digest_of(game)}


def settle_repeats(digests: Iterable[int | None]) -> None:
    """For games that were just imported, voided or reseated. Call this in that transaction."""
    wanted = sorted({digest for digest in digests if digest is not None})
    store.lock_digests(wanted)
    _count_each_once(wanted)


def judge_reseated(games: Sequence[GameState], own: Mapping[str, str]) -> None:
    """For held games in which a seat has changed hands, and which may now repeat other games.

    `own` gives the `always_unrated` of those in which one person now holds two seats.
    """
    stored = Game.objects.filter(pk__in=[game.id for game in games]).only("digest", "counts")
    rows, digests = stored.in_bulk(), []
    for game in games:
        row, unplayed = rows[game.id], why_unplayed(game)
        digest, counts = row.digest and digest_of(game), row.counts
        if game.id in own:
            game.always_unrated = own[game.id]
            most = _counts_at_most(game)
            counts = max(counts, most, key=Counts.values.index)
            game.unrated_reason = unplayed or (
                Unrated.REPEAT.value if counts != most else own[game.id]
            )
            store.save(game)
            digests.append(row.digest)  # A game that repeated this one may count in its place.
        if unplayed or _counts_at_most(game) == Counts.NOWHERE:
            digest = None
        store.save_ending(game, digest, counts)
        digests.append(digest)
    settle_repeats(digests)


def _all_have_moved(game: GameState) -> bool:
    return all(game.has_moved(seat) for seat in range(len(game.seats)))


def _counts_at_most(game: GameState) -> str:
    """What a game that was played counts for, unless it is a repeat."""
    # A file may hold games between two versions of one engine, and an organiser vouches for it.
    versions_meet = game.source == Game.Source.IMPORTED and len({s.version for s in game.seats}) > 1
    alone = game.always_unrated == Unrated.SAME_PERSON and not versions_meet
    if alone or game.always_unrated == Unrated.HINT:
        return Counts.NOWHERE.value
    return _widest(game.always_unrated)


def _widest(always_unrated: str) -> str:
    return (Counts.EVENT if always_unrated == Unrated.OWN_DUEL else Counts.SITE).value


def _counts_beside(event: str, most: str, holders: list[tuple[str, str]]) -> str:
    """What a game counts for, given the (event, counts) of equal games that already count."""
    if event and any(theirs == event for theirs, _ in holders):
        return Counts.NOWHERE.value
    if any(counts == Counts.SITE for _, counts in holders):
        return (Counts.EVENT if event else Counts.NOWHERE).value
    return most


def _claim(game: GameState, digest: int, most: str) -> str:
    """As `_counts_beside`, allowing for equal games that other transactions are ending now."""
    # Whoever holds the lock is ending an equal game, so this one is the repeat. Waiting for the
    # lock instead could deadlock two batches of moves.
    if game.event and not store.try_lock_digest(digest, game.event):
        return Counts.NOWHERE.value
    taken = most == Counts.SITE and not store.try_lock_digest(digest, "")
    unseen = [("", Counts.SITE.value)] if taken else []
    return _counts_beside(game.event, most, store.counted_with_digest(digest) + unseen)


def _count_each_once(digests: Iterable[int | None]) -> None:
    """Of equal games, keep the one that counts; if there is none, the earliest now counts."""
    standing = Game.objects.filter(digest__in=digests).exclude(unrated_reason__in=UNPLAYED)
    columns = ("pk", "digest", "counts", "event", "source", "always_unrated", "revision")
    read = standing.values_list(*columns, named=True)
    changed = []
    for digest, equal in groupby(read.order_by("digest", "ended_at", "pk"), attrgetter("digest")):
        holders: list[tuple[str, str]] = []
        for game in sorted(equal, key=lambda game: Counts.values.index(game.counts)):
            most = _widest(game.always_unrated)
            counts = _counts_beside(game.event, most, holders)
            if counts != game.counts:
                reason = game.always_unrated if counts == most else Unrated.REPEAT.value
                if not standing.filter(pk=game.pk, revision=game.revision).update(
                    counts=counts,
                    unrated_reason=reason,
                    rated=not reason,
                    revision=F("revision") + 1,
                ):
                    _count_each_once([digest])  # It was corrected after it was read.
                    break
                changed.append(game)
            if counts != Counts.NOWHERE:
                holders.append((game.event, counts))
    if imported := [game.pk for game in changed if game.source == Game.Source.IMPORTED]:
        games_imported.send(sender=Game, game_ids=imported)
    for state in store.load_many(g.pk for g in changed if g.source != Game.Source.IMPORTED):
        events.emit(Delivery.Kind.AMENDED.value, state)
        events.announce(state)
