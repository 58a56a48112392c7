"""All that ratings and statistics take from a game, and which games count for what."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import TextField
from django.db.models.functions import Cast

from games import rules
from games.models import Game, Seat, Variant
from games.records.record import NAMELESS
from games.services.play.evidence import UNPLAYED
from ratings.models import Competitor, Result

# An account's id, or an imported name.
Identity = int | str


class _SeatRow(NamedTuple):
    player_id: int | None
    label: str
    version: str
    place: int | None
    starting_seat: int


class _GameRow(NamedTuple):
    id: str
    variant_id: int
    variant__k_factor: float
    source: str
    event: str
    audience: str
    # As JSON text: they come with every seat's row, and are decoded only once.
    moves_json: str
    step_log_json: str
    opening_length: int
    reason: str
    rated: bool
    unrated_reason: str
    always_unrated: str
    counts: str


def _column(field: str) -> str | Cast:
    path = f"game__{field.removesuffix('_json')}"
    return Cast(path, TextField()) if field.endswith("_json") else path


_COLUMNS = (*_SeatRow._fields, *map(_column, _GameRow._fields))


class SeatResult(NamedTuple):
    """The columns of a Result."""

    seat: int
    competitor_id: int | None
    opponent_id: int | None
    version: str
    outcome: str
    place: int
    rated: bool
    counted: bool
    compared: bool
    event: str
    audience: str
    starting_seat: int
    # 0 where it is not known.
    length: int
    # None where the moves are not known, or an opening list chose the first.
    first_row: int | None
    first_col: int | None
    opening: int


@dataclass(frozen=True)
class Facts:
    id: str
    variant_id: int
    k: float
    audience: str
    variant: rules.Variant
    source: str
    results: list[SeatResult]
    # Whether it takes a position in the ledger: it is rated, or a correction could make it so.
    takes_position: bool

    @property
    def rated_seats(self) -> list[list[int]]:
        """As a ledger entry holds them."""
        return [[r.competitor_id, r.place] for r in self.results if r.rated and r.competitor_id]


def known_competitors(identities: Collection[Identity]) -> dict[Identity, int]:
    found: dict[Identity, int] = {}
    if players := [each for each in identities if isinstance(each, int)]:
        found.update(Competitor.objects.filter(player__in=players).values_list("player", "pk"))
    if names := [each for each in identities if isinstance(each, str)]:
        imported = Competitor.objects.filter(player=None, imported_name__in=names)
        found.update(imported.values_list("imported_name", "pk"))
    return found


def read_facts(
    game_ids: Sequence[str],
    competitors_of: Callable[[Collection[Identity]], dict[Identity, int]] = known_competitors,
) -> list[Facts]:
    """Of those games that have ended, in the order given."""
    # One statement, so that a correction committed meanwhile is seen whole or not at all.
    rows = Seat.objects.filter(game__in=game_ids).exclude(game__status=Game.Status.PLAYING)
    games: dict[str, tuple[_GameRow, list[_SeatRow]]] = {}
    for row in rows.order_by("game", "index").values_list(*_COLUMNS):
        game = _GameRow(*row[len(_SeatRow._fields) :])
        games.setdefault(game.id, (game, []))[1].append(_SeatRow(*row[: len(_SeatRow._fields)]))
    identities = {_identity(game, seat) for game, seats in games.values() for seat in seats}
    competitors = competitors_of([each for each in identities if each is not None])
    played_in = Variant.objects.filter(pk__in={game.variant_id for game, _ in games.values()})
    variants = {variant.pk: variant.rules for variant in played_in}
    found = (games[each] for each in dict.fromkeys(game_ids) if each in games)
    return [_facts(game, seats, variants[game.variant_id], competitors) for game, seats in found]


def counted_results(game_ids: Collection[str]) -> dict[str, list[SeatResult]]:
    rows = Result.objects.filter(game__in=game_ids).order_by("game", "seat")
    counted: dict[str, list[SeatResult]] = {}
    for game_id, *columns in rows.values_list("game_id", *SeatResult._fields):
        counted.setdefault(game_id, []).append(SeatResult(*columns))
    return counted


def _identity(game: _GameRow, seat: _SeatRow) -> Identity | None:
    """None for a guest, or a side that an imported file does not name."""
    if game.source == Game.Source.IMPORTED and seat.label not in ("", NAMELESS):
        return seat.label
    return seat.player_id


def _facts(
    game: _GameRow, seats: list[_SeatRow], variant: rules.Variant, competitors: dict[Any, int]
) -> Facts:
    who = [competitors.get(_identity(game, seat)) for seat in seats]
    places = [seat.place or 0 for seat in seats]
    played = 1 in places and game.unrated_reason not in UNPLAYED
    named = None not in who
    rated = game.rated and named and len(set(who)) == len(who)
    counted = played and game.counts == Game.Counts.SITE
    compared = played and named and game.counts != Game.Counts.NOWHERE
    moves, length = _known_moves(game, variant)
    first_row, first_col = moves[0] if moves and not game.opening_length else (None, None)
    opening = rules.opening_of(variant, moves) if variant.procedure else None
    results = [
        SeatResult(
            seat=index,
            competitor_id=who[index],
            opponent_id=who[1 - index] if len(seats) == 2 else None,
            version=seat.version,
            outcome=_outcome(places[index], places) if played else "unplayed",
            place=places[index],
            rated=rated,
            counted=counted,
            compared=compared,
            event=game.event,
            audience=game.audience,
            starting_seat=seat.starting_seat,
            length=length,
            first_row=first_row,
            first_col=first_col,
            opening=opening.number if opening else 0,
        )
        for index, seat in enumerate(seats)
    ]
    correctable = game.source != Game.Source.IMPORTED and game.reason != "aborted"
    return Facts(
        id=game.id,
        variant_id=game.variant_id,
        k=game.variant__k_factor,
        audience=game.audience,
        variant=variant,
        source=game.source,
        results=results,
        takes_position=rated or (correctable and not game.always_unrated),
    )


def _known_moves(game: _GameRow, variant: rules.Variant) -> tuple[list[Any], int]:
    """The moves that statistics may take, and the game's length or else 0.

    An arbiter may have entered only a game's beginning, and that looks just like a resignation.
    If the moves stop within the procedure, even the colours are in doubt.
    """
    moves = json.loads(game.moves_json)
    if game.source != Game.Source.REPORTED or not moves:
        return moves, len(moves)
    position = rules.Game.replay(variant, json.loads(game.step_log_json) or moves)
    return [] if position.phase else moves, len(moves) if position.outcome else 0


def _outcome(place: int, places: list[int]) -> str:
    return "loss" if place != 1 else "win" if places.count(1) == 1 else "draw"
