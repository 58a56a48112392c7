"""Between a game's steps and what record formats note of its opening procedure.

A file lists the stones on the board, and gives swaps and offers beside them. The referee knows
which step is due, so nothing here depends on which procedure it is.
"""

from collections.abc import Iterable

from games.records.record import GameRecord, Notes, RecordError, as_clause
from games.rules import Game, IllegalMove, Variant, cell_name
from games.rules.values import COLOURS, Cell, Step
from games.rules.words import gettext as _
from games.rules.words import ngettext

# In every procedure that has offers, they are for this stone.
OFFERED_STONE = 5


def notes_of(steps: Iterable[Step], variant: Variant) -> Notes:
    """What a writer must note beside the stones, so that `Follower` finds the same steps."""
    if variant.procedure is None:
        return Notes()
    swaps, offers, declared = "", [], 0
    game = Game(variant)
    for step in steps:
        if game.phase is None:
            break
        game.take(step)
        action, stones = game.log[-1], len(game.moves)
        if action.kind == "choose":
            swaps = swaps.ljust(stones - 1, "-") + ("R" if action.swaps else "-")
            # A mark for the next stone shows that there are stones to be added.
            swaps += "-" if step == "add" else ""
        elif action.kind == "offer" and not isinstance(step, str):
            offers.append(step)
        declared = (game.phase and game.phase.offer_count) or declared
    return Notes(swaps, tuple(offers), declared if declared != len(offers) else 0)


def read_steps(steps: Iterable[Step], variant: Variant) -> GameRecord:
    """The record of a game whose every step is spelt out."""
    game = Game(variant)
    for number, step in enumerate(steps, 1):
        try:
            game.take(step)
        except IllegalMove as error:
            message = _("step {number} cannot be taken: {cause}")
            raise RecordError(message.format(number=number, cause=as_clause(error))) from None
    return GameRecord(tuple(game.move_list), notes=notes_of(game.steps, variant))


class Follower:
    """Takes the steps of a procedure that are not stones, as a record's notes give them."""

    def __init__(self, game: Game, record: GameRecord) -> None:
        self._game = game
        self._marks, offers, self._declared = record.notes
        kept = record.moves[OFFERED_STONE - 1 : OFFERED_STONE]
        self._not_kept = [cell for cell in offers if cell not in kept]
        # Some files list the kept stone among the offers, and others leave it out.
        self._offers = [*(cell for cell in kept if cell and cell not in offers), *offers]
        self._swaps_made, self._has_chosen = 0, False

    def reach_stone(self, more_stones: bool) -> None:
        """Go on until a stone is due. After the last stone, go as far as the notes do."""
        while (step := self._next_step(more_stones)) is not None:
            try:
                self._game.take(step)
            except IllegalMove as error:
                raise self._misfit(step, as_clause(error)) from None

    def finish(self) -> None:
        self.reach_stone(more_stones=False)
        if self._swaps_made < self._marks.count("R"):
            raise RecordError(
                _(
                    "it gives a swap where this variant has none; "
                    "to keep just the stones, choose a variant without an opening procedure"
                )
            )
        offered = [action.step for action in self._game.log if action.kind == "offer"]
        if any(cell not in offered for cell in self._not_kept):
            raise self._wrong_count(len(offered))

    def _next_step(self, more_stones: bool) -> Step | None:
        phase = self._game.phase
        if phase is None or phase.step in ("place", "select"):
            return None
        if phase.step == "offer":
            if len(phase.offered) < len(self._offers):
                return self._offers[len(phase.offered)]
            if more_stones:
                raise self._wrong_count(phase.offer_count or 0)
            return None
        stones = len(self._game.moves)
        if not self._has_chosen and 0 < len(self._marks) < stones:
            # Some writers give a mark only for each stone after which a swap is possible.
            self._marks = "-" * (stones - 1) + self._marks
        noted = len(self._marks) >= stones or self._not_kept
        if phase.step == "declare":
            due = more_stones or noted or self._declared
            return str(self._declared or len(self._offers) or 1) if due else None
        return self._choice(phase.choices, stones) if more_stones or noted else None

    def _choice(self, choices: tuple[str, ...], stones: int) -> str:
        seat, self._has_chosen = self._game.to_move or 0, True
        if self._marks[:stones].count("R") > self._swaps_made:
            self._swaps_made += 1
            return COLOURS[1 - seat]
        if "add" in choices and len(self._marks) > stones:
            return "add"
        if "offer" in choices and (self._not_kept or self._declared):
            return "offer"
        return COLOURS[seat]

    def _wrong_count(self, wanted: int) -> RecordError:
        message = ngettext(
            "the opening needs {count} offer for the fifth stone, but the file gives {given}; "
            "to keep just the stones, choose a variant without an opening procedure",
            "the opening needs {count} offers for the fifth stone, but the file gives {given}; "
            "to keep just the stones, choose a variant without an opening procedure",
            wanted,
        )
        return RecordError(message.format(count=wanted, given=len(self._offers)))

    def _misfit(self, step: Cell | str, cause: str) -> RecordError:
        if isinstance(step, str):
            message = _("the number of offers, {count}, does not fit: {cause}")
            return RecordError(message.format(count=step, cause=cause))
        try:
            cell = cell_name(*step, self._game.variant)
        except ValueError:
            return RecordError(_("an offer does not fit: {cause}").format(cause=cause))
        message = _("the offer {cell} does not fit: {cause}")
        return RecordError(message.format(cell=cell, cause=cause))
