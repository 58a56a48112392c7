"""A position, and its address `?variant=SLUG&moves=h8,i9`, which all the study pages share."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import narration, rules
from games.drawing.board import Diagram, moves_of
from games.drawing.pieces import piece_name
from games.models import Variant
from games.queries import wording
from games.records.pasted import read_game
from games.records.record import RecordError
from games.rules.values import Step
from web.refusals import Refusal
from web.wording import number

DEFAULT_VARIANT = "gomoku"
LONGEST_MOVES = 16_000  # Characters: enough to fill the largest board.

_CELL = re.compile(r"[a-zA-Z][0-9]{1,2}")
# With three or more seats, play goes on after one has left. "out2" is the second seat leaving.
_LEAVING = re.compile(r"out([1-8])")


@dataclass(frozen=True)
class Position:
    """`game` is the referee's, after the steps that lead here."""

    variant: Variant
    game: rules.Game

    @property
    def steps(self) -> list[str]:
        return step_names(self.game)

    @property
    def query(self) -> str:
        """The position's address, to put after the `?` of any study page."""
        moves = {"moves": ",".join(self.steps)} if self.game.steps else {}
        return urlencode({"variant": self.variant.slug, **moves}, safe=",")

    @property
    def playable(self) -> bool:
        return self.game.outcome is None

    @property
    def diagram(self) -> Diagram:
        game = self.game
        return Diagram(
            game.variant,
            game.symbols,
            moves_of(game.move_list, game.board.rows()),
            line=game.outcome.line if game.outcome else (),
            forbidden=game.forbidden(),
            phase=game.phase,
            offered=game.phase.offered if game.phase else (),
        )

    @property
    def piece_names(self) -> list[str]:
        return [piece_name(self.game.variant, *seat) for seat in enumerate(self.game.symbols)]

    @property
    def side_names(self) -> list[str]:
        """By seat, the name under which it moves and wins: Black, Red or X."""
        return [capfirst(name) for name in self.piece_names]

    @property
    def status(self) -> str:
        """Whose turn it is, or how the game has ended."""
        game = self.game
        if game.to_move is not None:
            side = self.side_names[game.to_move]
            if game.phase:
                # Translators: The side is Black or White, and the task is what it must do now.
                return _("{side}: {task}").format(side=side, task=narration.task(game.phase))
            if game.stones_left == 2:
                return _("{side} to place two stones").format(side=side)
            # Translators: The side is a colour or a symbol, such as Black or X.
            return _("{side} to move").format(side=side)
        assert game.outcome is not None
        if game.outcome.winner is None:
            return str(wording.NO_WINNER[game.outcome.reason])
        side = self.side_names[game.outcome.winner]
        if game.outcome.reason == "foul":
            return _("{side} wins: Black played a forbidden move").format(side=side)
        return _("{side} wins").format(side=side)

    @property
    def buttons(self) -> list[tuple[str, str]]:
        """The step and the words of a button for each choice that can be made, such as a pass."""
        seat = self.game.to_move or 0
        return [(choice, narration.choice_label(choice, seat)) for choice in self.game.choices]

    def as_json(self) -> dict[str, Any]:
        """What `StudyBoard.show` in study-board.js takes."""
        diagram, phase = self.diagram, self.game.phase
        return {
            "steps": self.steps,
            "query": self.query,
            "to_move": self.game.to_move,
            "status": self.status,
            "buttons": self.buttons,
            "moves": diagram.moves,
            "line": diagram.line,
            "forbidden": diagram.forbidden,
            "phase": phase and {"step": phase.step, "cells": phase.cells},
            "offered": diagram.offered,
            "repeats": [[*cell, offer] for cell, offer in diagram.repeats.items()],
            "within": phase and phase.within,
            "outside": phase and phase.outside,
        }


def position_at(query: Mapping[str, Any]) -> Position:
    """The position that an address names. A board without a script adds a `cell` or a `choice`."""
    variant = Variant.objects.named(query.get("variant") or DEFAULT_VARIANT)
    game = read_moves(query.get("moves") or "", variant.rules)
    if step := query.get("cell") or query.get("choice"):
        take(game, _landing(step, game))
    return Position(variant, game)


def read_moves(text: str, variant: rules.Variant) -> rules.Game:
    """The game after the steps of an address, or after moves in any form that can be pasted."""
    if len(text) > LONGEST_MOVES:
        detail = ngettext(
            "These moves cannot be read: they may take {count} character at most.",
            "These moves cannot be read: they may take {count} characters at most.",
            LONGEST_MOVES,
        )
        raise Refusal(400, "invalid_moves", detail.format(count=number(LONGEST_MOVES)))
    try:
        return replay(text.split(",") if text.strip() else [], variant)
    except Refusal as refusal:
        try:
            return read_game(text, variant)
        except RecordError as error:
            # Of a list of steps, the referee has the clearer word.
            is_list = all(_CELL.fullmatch(name) or name.isalpha() for name in text.split(","))
            raise refusal if is_list else _unreadable(error) from None


def replay(names: Iterable[str], variant: rules.Variant) -> rules.Game:
    game = rules.Game(variant)
    for name in names:
        take(game, name)
    return game


def take(game: rules.Game, name: str) -> None:
    try:
        if _CELL.fullmatch(name):
            game.play(*rules.parse_cell(name, game.variant))
        elif (leaving := _LEAVING.fullmatch(name)) and len(game.seats_in()) > 2:
            game.drop_out(int(leaving[1]) - 1, "resignation")
        else:
            game.choose(name)
    except ValueError as error:
        code = error.code if isinstance(error, rules.IllegalMove) else "invalid_moves"
        # Translators: The step is a cell or a choice, such as h8. The reason is a whole sentence.
        detail = _("Step {number}, {step}, cannot be played. {reason}").format(
            number=len(game.steps) + 1, step=name[:12], reason=error
        )
        raise Refusal(400, code, detail) from None


def step_name(step: Step, variant: rules.Variant) -> str:
    return step if isinstance(step, str) else rules.cell_name(*step, variant)


def step_names(game: rules.Game) -> list[str]:
    """The steps as `replay` takes them. A seat whose leaving ended the game is left out."""
    names = [step_name(step, game.variant) for step in game.steps]
    for leaver in reversed(game.drop_outs[: game.variant.seats - 2]):
        names.insert(leaver.stones, f"out{leaver.seat + 1}")
    return names


def _landing(name: str, game: rules.Game) -> str:
    """Under gravity, any cell of a column stands for the one on which a stone would land."""
    legal = game.legal_moves() if game.variant.gravity and _CELL.fullmatch(name) else []
    cells = (rules.cell_name(*cell, game.variant) for cell in legal)
    return next((cell for cell in cells if cell[0] == name[0]), name)


def _unreadable(error: RecordError) -> Refusal:
    detail = _("These moves cannot be read: {cause}.").format(cause=error)
    return Refusal(400, "invalid_moves", detail)
