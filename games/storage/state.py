"""A stored game in memory: what services change and what the API and pages show."""

from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from string import digits
from typing import Any

from games import rules
from games.models.actor import Actor
from games.models.clock import Clock
from games.rules.game import choices_in
from players.models import Player
from web.time import now_ms

_HOUSE, _HOST = Player.Controller.HOUSE.value, Player.Controller.HOST.value
_PHASE_FIELDS = ("step", "choices", "cells", "offered")
_rules_as_json = lru_cache(maxsize=256)(asdict)
_NO_CHOICES = {"steps": None, "phase": None, "choices": (), "offer_count": None}


@dataclass(slots=True)
class SeatState:
    """The columns of games.models.Seat, and the name and kind of its account."""

    starting_seat: int
    label: str
    symbol: str
    guest_key: str = ""
    controller: str = Player.Controller.CLIENT.value
    player_id: int | None = None
    name: str | None = None  # None for a guest, an imported name or a closed account
    kind: str | None = None
    version: str = ""
    place: int | None = None
    # A junior's seat is loaded under their alias, so that forgetting to hide them shows nothing.
    # `games.queries.access` puts back their `own` name and label for a viewer who may know them.
    alias: str | None = None
    own: tuple[str | None, str] | None = None

    @property
    def played_by_house(self) -> bool:
        return self.controller == _HOUSE

    @property
    def hosted(self) -> bool:
        """Whether the site's runner takes this seat's steps, and charges it CPU time."""
        return self.controller == _HOST

    @property
    def played_by_site(self) -> bool:
        return self.controller in (_HOUSE, _HOST)


@dataclass(slots=True)
class GameState:
    """The fields are the columns of games.models.Game, which explains them."""

    id: str
    slug: str
    variant: rules.Variant
    clock: Clock | None
    seats: list[SeatState]
    variant_id: int
    source: str = "played"
    event: str = ""
    audience: str = ""
    allow_undo: bool = True
    allow_abort: bool = True
    opening_length: int = 0
    revision: int = 0
    seq: int = 0
    status: str = "playing"
    paused: bool = False
    to_move: int | None = None
    turn_started_ms: int = 0
    deadline_ms: int | None = None
    winner: int | None = None
    reason: str = ""
    unrated_reason: str = ""
    always_unrated: str = ""
    moves: list[Any] = field(default_factory=list)
    step_log: list[Any] = field(default_factory=list)
    actors: str = ""
    drop_outs: list[list[Any]] = field(default_factory=list)
    offers: dict[str, list[int]] = field(default_factory=dict)
    board: list[str] = field(default_factory=list)
    forbidden: list[list[int]] = field(default_factory=list)
    left_ms: list[int] = field(default_factory=list)
    used_ms: list[int] = field(default_factory=list)
    line: list[list[int]] = field(default_factory=list)
    # Read with the game, so that a move can tell whether the site has just been down.
    heartbeat_due_ms: int | None = None
    # The players have exchanged seats since the game was read, and `save` has yet to store that.
    reseated: bool = False

    @property
    def playing(self) -> bool:
        return self.status == "playing"

    @property
    def relayed(self) -> bool:
        """Whether it is being played over the board, and only its arbiter enters its moves."""
        return self.source == "reported" and self.playing

    @property
    def rated(self) -> bool:
        return not self.unrated_reason

    @property
    def waiting_for_house(self) -> bool:
        """Whether the clock stands because the house is on turn and not ready to move."""
        return bool(self.deadline_ms is None and self.mover and self.mover.played_by_house)

    @property
    def mover(self) -> SeatState | None:
        """The seat that can move now."""
        if self.to_move is None or self.paused or self.relayed:
            return None
        return self.seats[self.to_move]

    @property
    def mover_id(self) -> int | None:
        """The account in whose `turns` the game is. A hosted seat's turn is in nobody's."""
        mover = self.mover
        return mover.player_id if mover and not mover.hosted else None

    @property
    def steps(self) -> list[Any]:
        """All that the players have done, as the referee replays it."""
        return self.step_log or self.moves

    @property
    def swapped(self) -> bool:
        return self.seats[0].starting_seat != 0

    @property
    def phase(self) -> rules.Phase | None:
        """What the opening procedure asks for now. Only a game of a few stones is replayed."""
        procedure = self.variant.procedure
        if procedure and self.playing and len(self.moves) <= procedure.stones:
            steps = tuple(step if isinstance(step, str) else tuple(step) for step in self.steps)
            return _phase_after(self.variant, steps)
        return None

    @property
    def choices(self) -> tuple[str, ...]:
        # A relayed game is still playing after its last move, until it gets its result.
        return () if self.to_move is None else choices_in(self.variant, self.phase, len(self.moves))

    @property
    def opening(self) -> rules.Opening | None:
        return rules.opening_of(self.variant, self.moves)

    def seats_of(self, actor: Actor) -> list[int]:
        if self.relayed:  # Its players are at the board, and can only watch it here.
            return []
        return [
            index
            for index, seat in enumerate(self.seats)
            if (seat.player_id is not None and seat.player_id == actor.player_id)
            or (seat.guest_key and seat.guest_key == actor.guest_key)
        ]

    def seats_in(self) -> list[int]:
        gone = {seat for _, seat, _ in self.drop_outs}
        return [seat for seat in range(len(self.seats)) if seat not in gone]

    def seat_now(self, starting_seat: int) -> int:
        return [seat.starting_seat for seat in self.seats].index(starting_seat)

    def last_move_of(self, seat: int) -> int:
        """The index in `steps` of the last one that this seat's player took; or -1."""
        return self.actors.rfind(str(self.seats[seat].starting_seat))

    def has_moved(self, seat: int) -> bool:
        """Whether the seat's player has taken a step that no opening list set."""
        return self.last_move_of(seat) >= self.opening_length

    def spent_ms(self, now: int) -> int:
        """Time spent on the current turn."""
        stands = self.deadline_ms is None
        return self.turn_started_ms if stands else max(0, now - self.turn_started_ms)

    def allowance_ms(self) -> int | None:
        """The whole time allowed for the current turn."""
        if self.clock is None or self.to_move is None:
            return None
        limits = self.left_ms[self.to_move : self.to_move + 1]
        return min([*limits, self.clock.move_ms] if self.clock.move_ms else limits)

    def move_time_ms(self, now: int) -> int | None:
        allowed = self.allowance_ms()
        return None if allowed is None else max(0, allowed - self.spent_ms(now))

    def time_ms(self, seat: int, now: int) -> int | None:
        if not self.left_ms:
            return None
        return max(0, self.left_ms[seat] - (self.spent_ms(now) if seat == self.to_move else 0))

    def show(self, position: rules.Game) -> None:
        """Take the steps, and all that follows from them, from the referee."""
        if self.variant.has_choices:
            self.moves = [cell and list(cell) for cell in position.move_list]
            self.step_log = [s if isinstance(s, str) else list(s) for s in position.steps]
            if position.starting_seats[0] != self.seats[0].starting_seat:
                self._swap_players()
        else:
            self.moves = [[row, col] for _, row, col in position.moves]
        self.drop_outs = [list(leaver) for leaver in position.drop_outs]
        self.board = list(position.board.rows())
        self.forbidden = [list(cell) for cell in position.forbidden()] if self.playing else []
        self.to_move = position.to_move

    def _swap_players(self) -> None:
        """Each takes their clock, offers and result along. The symbols stay with the colours."""
        black, white = self.seats
        self.seats = [replace(white, symbol=black.symbol), replace(black, symbol=white.symbol)]
        self.left_ms, self.used_ms = self.left_ms[::-1], self.used_ms[::-1]
        self.offers = {kind: [1 - seat for seat in seats] for kind, seats in self.offers.items()}
        self.winner = None if self.winner is None else 1 - self.winner
        self.reseated = not self.reseated

    def set_up(self, position: rules.Game) -> None:
        """Begin with steps that were not taken here. The players already hold their last seats."""
        for seat, starting_seat in zip(self.seats, position.starting_seats, strict=True):
            seat.starting_seat = starting_seat
        self.show(position)
        self.actors = actors_of(position)

    def replay(self) -> rules.Game:
        leavers = [(stones, seat, reason) for stones, seat, reason in self.drop_outs]
        return rules.Game.replay(self.variant, self.steps, leavers)

    def as_json(self) -> dict[str, Any]:
        """The game as the API gives it."""
        now, variant = now_ms(), self.variant
        outcome = {"winner": self.winner, "reason": self.reason, "line": self.line or None}
        opening = self.opening
        return {
            "id": self.id,
            "variant": {"slug": self.slug, **_rules_as_json(variant)},
            "status": self.status,
            "paused": self.paused,
            "relayed": self.relayed,
            "waiting_for_house": self.waiting_for_house,
            "rated": self.rated,
            "unrated_reason": self.unrated_reason or None,
            "tournament": self.event or None,
            "clock": self.clock and self.clock.as_json(),
            "offers": [
                {"kind": kind, "seat": seats[0], "agreed": seats}
                for kind, seats in self.offers.items()
            ],
            "seats": [
                {
                    "player": seat.name,
                    "label": seat.label,
                    "symbol": seat.symbol,
                    "time_ms": self.time_ms(index, now),
                    "place": seat.place,
                    "starting_seat": seat.starting_seat,
                    "version": seat.version or None,
                    "hosted": seat.hosted,
                }
                for index, seat in enumerate(self.seats)
            ],
            "board": self.board,
            "moves": self.moves,
            "opening": opening and {"code": opening.code, "name": opening.name},
            "opening_length": self.opening_length,
            **(self._choices_as_json() if variant.has_choices else _NO_CHOICES),
            "forbidden": self.forbidden,
            "seq": self.seq,
            "to_move": self.to_move,
            "move_time_ms": self.move_time_ms(now),
            "outcome": None if self.playing else outcome,
        }

    def _choices_as_json(self) -> dict[str, Any]:
        phase = self.phase
        shown = {name: getattr(phase, name) for name in _PHASE_FIELDS} if phase else None
        return {
            "steps": self.step_log,
            "phase": shown,
            "choices": self.choices,
            "offer_count": phase and phase.offer_count,
        }


@lru_cache(maxsize=256)
def _phase_after(variant: rules.Variant, steps: tuple[Any, ...]) -> rules.Phase | None:
    """Kept, as one page or message asks for the same game's phase several times."""
    return rules.Game.replay(variant, steps).phase


def actors_of(position: rules.Game) -> str:
    if position.variant.has_choices:
        return "".join(str(action.actor) for action in position.log)
    return "".join([digits[move.seat] for move in position.moves])  # The same, and quicker.
