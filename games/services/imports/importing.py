"""Storing games that were read from files."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import F

from games.models import Game, Seat
from games.models.imported import GameImport, ImportedEvent, ImportedGame
from games.records.batch import Accepted, Item, Refused
from games.records.identity import Known
from games.records.record import NAMELESS, GameRecord
from games.services.events import games_imported
from games.services.imports.copies import Copies
from games.services.play import evidence
from games.services.play.start import Participant, new_game
from games.storage import bulk, store
from games.storage.state import GameState
from web import time

# Few enough to keep a transaction short: SQLite has one writer, and moves wait for it.
CHUNK = 100
_RETRIES = 5


@dataclass
class Filed:
    """What became of an accepted game. In a dry run a new game has no id."""

    item: Accepted
    game_id: str | None
    duplicate: bool
    newly_rated: bool = False  # It was here already, and now enters the ledger.
    doubtful: bool = False  # It is new, unless its file is a corrected copy of an earlier list.


Note = Callable[[list[Filed | Refused]], None]
# Stored games, each with a copy of it that gives more details.
_Learnt = list[tuple[Known, GameRecord]]
_Events = dict[tuple[str, int], int]  # (name, year): id


class _New(NamedTuple):
    item: Accepted
    game: GameState
    known: Known
    number: int


class Importer:
    """One run of an import. If it rates, games that an earlier run left unrated are rated too."""

    def __init__(self, job: GameImport, note: Note) -> None:
        """`note` is called with each chunk's results, in the transaction that stores them."""
        self._job, self._note = job, note
        self._copies = Copies(job)
        self._order = count()

    def take(self, chunk: Sequence[Item]) -> list[Filed | Refused]:
        """Store a chunk's new games."""
        for _ in range(_RETRIES):
            try:
                return self._take(chunk)
            except IntegrityError:
                # Another import stored one of these games meanwhile, so look them all up again.
                self._copies = Copies(self._job)
        return self._take(chunk)

    def _take(self, chunk: Sequence[Item]) -> list[Filed | Refused]:
        self._copies.load([item for item in chunk if isinstance(item, Accepted)])
        filed: list[Filed | Refused] = []
        new: list[_New] = []
        better_known: _Learnt = []
        for item in chunk:
            if isinstance(item, Refused):
                filed.append(item)
                continue
            known, has_learnt = self._copies.find(item)
            if known:
                filed.append(Filed(item, known.game_id, duplicate=True))
                better_known += [(known, item.record)] if has_learnt else []
                continue
            entry = Filed(item, None, duplicate=False, doubtful=self._copies.in_other_list(item))
            filed.append(entry)
            if self._job.dry_run:
                self._copies.add(item, None)
            else:
                game = self._as_game(item)
                new.append(_New(item, game, *self._copies.add(item, game.id)))
                entry.game_id = game.id
        if self._job.rate:
            _mark_newly_rated(filed)
        if self._job.dry_run:
            self._note(filed)
        else:
            self._store(filed, new, better_known)
        return filed

    def _store(self, filed: list[Filed | Refused], new: list[_New], better_known: _Learnt) -> None:
        accepted = [entry for entry in filed if isinstance(entry, Filed)]
        games, seats, imported = self._rows(new)  # Made first, to keep the transaction short.
        with transaction.atomic():
            self._note(filed)
            events = self._events(
                [*(each.item.record for each in new), *(r for _, r in better_known)]
            )
            for row, each in zip(imported, new, strict=True):
                row |= _occasion(each.item.record, events)
            for model, rows in ((Game, games), (Seat, seats), (ImportedGame, imported)):
                bulk.insert_dicts(model, rows)
            _keep_details(better_known, events)
            changed = {each.game.id for each in new}
            if self._job.rate:
                changed |= self._rate([entry.game_id for entry in accepted if entry.duplicate])
            evidence.settle_repeats(row["digest"] for row in games)
            if in_order := dict.fromkeys(e.game_id for e in accepted if e.game_id in changed):
                games_imported.send(sender=Game, game_ids=list(in_order))

    def _events(self, records: list[GameRecord]) -> _Events:
        """The ids of the events that these records name. Those that are new are stored."""
        named = sorted(
            {(record.event, record.event_year or 0) for record in records if record.event}
        )
        variant = self._job.variant
        new = [ImportedEvent(variant=variant, name=name, year=year) for name, year in named]
        ImportedEvent.objects.bulk_create(new, ignore_conflicts=True)
        stored = ImportedEvent.objects.filter(variant=variant, name__in={name for name, _ in named})
        return {(event.name, event.year): event.pk for event in stored}

    def _rate(self, game_ids: list[str | None]) -> set[str]:
        rows = Game.objects.filter(pk__in=game_ids).values_list("pk", "always_unrated", "reason")
        late = {pk for pk, why, end in rows if why == Game.Unrated.IMPORTED and end != "voided"}
        games = Game.objects.filter(pk__in=late)
        games.update(always_unrated="", revision=F("revision") + 1)
        # A repeat stays unrated, until the game that it repeats is taken back.
        games.filter(unrated_reason=Game.Unrated.IMPORTED).update(rated=True, unrated_reason="")
        ImportedGame.objects.filter(pk__in=late).update(rated_by=self._job)
        return late

    def _as_game(self, item: Accepted) -> GameState:
        record, position = item.record, item.game
        participants = [Participant(label=name) for name in record.names]
        game = new_game(
            self._job.variant, participants, rated=False, official=True, event="", audience=""
        )
        game.status, game.reason = Game.Status.ABORTED.value, "aborted"
        game.set_up(position)
        game.source, game.to_move = Game.Source.IMPORTED.value, None
        game.allow_undo = game.allow_abort = False
        game.opening_length, game.seq = record.opening_length, len(position.steps) + 1
        if record.result:
            game.status = Game.Status.FINISHED.value
            game.winner, game.reason = record.result.winner, record.result.reason
        if position.outcome and game.reason == "line":
            game.line = [list(cell) for cell in position.outcome.line or ()]
        for index, seat in enumerate(game.seats):
            seat.version = record.versions[index]
            seat.place = record.places[index] if record.places else None
        game.always_unrated = _why_unrated(record) or ("" if self._job.rate else "imported")
        return game

    def _rows(self, new: list[_New]) -> tuple[list[dict[str, Any]], ...]:
        """The rows of Game, Seat and ImportedGame that store these games."""
        games, seats, imported, now = [], [], [], time.now()
        for offset, (item, game, known, number) in enumerate(new):
            played_at = item.record.played_at
            # Lists go by `created_at`, so games of one date are set apart in the order read.
            later = next(self._order) % 1_000_000 if played_at else offset
            at = (played_at or now) + timedelta(microseconds=later)
            judged = evidence.judge_imported(game)
            games.append(store.game_row(game, self._job.by_id, at, played_at or at) | judged)
            seats += store.seat_rows(game, at)
            origin = {"game_id": game.id, "variant_id": game.variant_id, "job_id": self._job.pk}
            details = json.dumps(known.details)
            imported.append(
                origin | {"content": item.content, "number": number, "details": details}
            )
        return games, seats, imported


def _occasion(record: GameRecord, events: _Events) -> dict[str, Any]:
    return {"event_id": events.get((record.event, record.event_year or 0)), "round": record.round}


def _mark_newly_rated(filed: list[Filed | Refused]) -> None:
    copies = {each.game_id: each for each in filed if isinstance(each, Filed) and each.duplicate}
    for game_id, why in Game.objects.filter(pk__in=copies).values_list("pk", "unrated_reason"):
        copies[game_id].newly_rated = why == Game.Unrated.IMPORTED


def _keep_details(better_known: _Learnt, events: _Events) -> None:
    """Store what copies have added to what is known of their games, such as a missing date."""
    rows = [ImportedGame(pk=known.game_id, details=known.details) for known, _ in better_known]
    ImportedGame.objects.bulk_update(rows, ["details"])
    for known, record in better_known:
        if given := {name: value for name, value in _occasion(record, events).items() if value}:
            ImportedGame.objects.filter(pk=known.game_id).update(**given)
        if known.arrived and (at := record.played_at):
            Game.objects.filter(pk=known.game_id).update(created_at=at, ended_at=at)
            Seat.objects.filter(game=known.game_id).update(started_at=at)
            known.arrived = None


def _why_unrated(record: GameRecord) -> str:
    """Why a game stays out of the ledger even on request; empty if it need not."""
    if record.result is None:
        return Game.Unrated.ABORTED.value
    if NAMELESS in record.names:
        return Game.Unrated.GUEST.value
    if len(set(record.names)) < len(record.names):
        return Game.Unrated.SAME_PERSON.value
    return Game.Unrated.FORFEIT.value if record.result.reason == "forfeit" else ""
