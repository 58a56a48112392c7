"""Storing games that were read from files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from django.db import IntegrityError, transaction

from games import store
from games.bulk import prepare_insert
from games.import_signals import games_imported
from games.models import Game, Seat, Variant
from games.models.imported import ImportedGame
from games.records.batch import Accepted, Refused
from games.records.record import NAMELESS, Record
from games.records.replay import Replayed
from games.services.start import Sitter, new_game
from games.state import GameState
from players import time
from players.models import Player

# Few enough to keep a transaction short: SQLite has one writer, and moves wait for it.
CHUNK = 100

Item = Accepted | Refused


@dataclass(frozen=True)
class Filed:
    """What became of an accepted game. In a dry run a new game has no id."""

    item: Accepted
    game_id: str | None
    duplicate: bool


Note = Callable[[list[Filed | Refused]], None]


def in_chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    items = iter(items)
    while chunk := list(islice(items, CHUNK)):
        yield chunk


class Importer:
    """One run. With `rate`, games that an earlier run left out of the ledger enter it too."""

    def __init__(
        self,
        variant: Variant,
        *,
        rate: bool = False,
        dry_run: bool = False,
        by: Player | None = None,
    ) -> None:
        self._variant, self._rate, self._dry_run, self._by = variant, rate, dry_run, by
        self._not_stored: set[str] = set()

    def take(self, chunk: Sequence[Item], note: Note | None = None) -> list[Filed | Refused]:
        """Store a chunk's new games in one transaction, in which `note` is told their fates."""
        try:
            return self._take(chunk, note)
        except IntegrityError:
            # Another import stored one of these games meanwhile; now it is found to be there.
            return self._take(chunk, note)

    def _take(self, chunk: Sequence[Item], note: Note | None) -> list[Filed | Refused]:
        known = self._find([item for item in chunk if isinstance(item, Accepted)])
        filed: list[Filed | Refused] = []
        new: dict[str, GameState] = {}
        for item in chunk:
            if isinstance(item, Refused):
                filed.append(item)
            elif item.fingerprint in known or item.fingerprint in self._not_stored:
                filed.append(Filed(item, known.get(item.fingerprint), duplicate=True))
            elif self._dry_run:
                self._not_stored.add(item.fingerprint)
                filed.append(Filed(item, None, duplicate=False))
            else:
                game = new[item.fingerprint] = self._as_game(item.replayed)
                known[item.fingerprint] = game.id
                filed.append(Filed(item, game.id, duplicate=False))
        accepted = [entry for entry in filed if isinstance(entry, Filed)]
        late = _left_unrated(accepted) if self._rate and not self._dry_run else set()
        changed = late | {game.id for game in new.values()}
        in_order = dict.fromkeys(entry.game_id for entry in accepted if entry.game_id in changed)
        inserts = _prepare(new, self._by)
        if changed or note:
            with transaction.atomic():
                if note:
                    note(filed)
                for insert in inserts:
                    insert()
                Game.objects.filter(pk__in=late, unrated_reason=Game.Unrated.IMPORTED).update(
                    rated=True, unrated_reason="", always_unrated=""
                )
                if changed:
                    games_imported.send(sender=Game, game_ids=list(in_order))
        return filed

    def _find(self, items: list[Accepted]) -> dict[str, str]:
        """The ids, by fingerprint, of games imported before or exported from this very site."""
        imported = ImportedGame.objects.filter(
            variant=self._variant, fingerprint__in=[item.fingerprint for item in items]
        )
        known = dict(imported.values_list("fingerprint", "game"))
        ids = {item.replayed.record.id for item in items} - {""}
        same_id = Game.objects.filter(pk__in=ids).values_list("pk", "variant", "moves")
        ours = {pk: moves for pk, variant, moves in same_id if variant == self._variant.pk}
        for item in items:
            record = item.replayed.record
            if record.id in ours and tuple(map(tuple, ours[record.id])) == record.moves:
                known[item.fingerprint] = record.id
        return known

    def _as_game(self, replayed: Replayed) -> GameState:
        record, position = replayed.record, replayed.game
        sitters = [Sitter(label=name) for name in record.names]
        game = new_game(self._variant, sitters, rated=False, official=True, event="", audience="")
        game.show(position)
        game.source = Game.Source.IMPORTED.value
        game.allow_undo = game.allow_abort = False
        game.opening_length, game.seq = record.opening_length, len(record.moves) + 1
        game.to_move, game.forbidden = None, []
        game.status, game.reason = Game.Status.ABORTED.value, "aborted"
        if record.result:
            game.status = Game.Status.FINISHED.value
            game.winner, game.reason = record.result.winner, record.result.reason
        if position.outcome and game.reason == "line":
            game.line = [list(cell) for cell in position.outcome.line or ()]
        for index, seat in enumerate(game.seats):
            seat.version = record.versions[index]
            seat.place = record.places[index] if record.places else None
        game.unrated_reason = _why_unrated(record) or ("" if self._rate else "imported")
        game.always_unrated = game.unrated_reason
        return game


def _prepare(new: dict[str, GameState], by: Player | None) -> list[Callable[[], None]]:
    games, seats, marks, now = [], [], [], time.now()
    for offset, (fingerprint, game) in enumerate(new.items()):
        # Lists are ordered by time, so no two games share one.
        at = now + timedelta(microseconds=offset)
        games.append(
            store.columns(game) | {"created_by_id": by and by.pk, "created_at": at, "ended_at": at}
        )
        of_game = {"game_id": game.id, "variant_id": game.variant_id}
        marks.append(of_game | {"fingerprint": fingerprint})
        for index, seat in enumerate(game.seats):
            sitter = {name: getattr(seat, name) for name in ("label", "symbol", "version", "place")}
            seats.append(of_game | sitter | {"index": index, "started_at": at})
    return [
        prepare_insert(Game, games),
        prepare_insert(Seat, seats),
        prepare_insert(ImportedGame, marks),
    ]


def _left_unrated(filed: list[Filed]) -> set[str]:
    ids = [entry.game_id for entry in filed if entry.duplicate]
    games = Game.objects.filter(pk__in=ids).values_list("pk", "unrated_reason", "reason")
    return {pk for pk, why, reason in games if why == Game.Unrated.IMPORTED and reason != "voided"}


def _why_unrated(record: Record) -> str:
    """Why a game stays out of the ledger even on request; empty if it need not."""
    if record.result is None:
        return Game.Unrated.ABORTED.value
    if NAMELESS in record.names:
        return Game.Unrated.GUEST.value
    if len(set(record.names)) < len(record.names):
        return Game.Unrated.SAME_PERSON.value
    return Game.Unrated.FORFEIT.value if record.result.reason == "forfeit" else ""
