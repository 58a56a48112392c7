"""Boards, walls and clocks for any app's pages."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.drawing.board import Diagram, draw_board, moves_of
from games.drawing.cells import coordinates, draw_cells, draw_move_list, ratio_class
from games.drawing.icons import draw_icon
from games.drawing.pieces import draw_lone_piece, look_of
from games.models import Variant
from games.models.actor import Actor
from games.queries import walls, wording
from games.storage.state import GameState
from web.time import now_ms

register = template.Library()
register.filter(wording.gist)
register.filter(wording.rules_text)
register.filter(wording.result_for)
register.filter(ratio_class)
register.filter(look_of)


@register.inclusion_tag("games/wall_boards.html", takes_context=True)
def wall(
    context: template.Context, event: int | str = "", limit: int = 24, skip: int = 0
) -> dict[str, Any]:
    """The live boards of the site or of one event, as far as the viewer may see them."""
    games = walls.wall_games(
        context["request"].user, str(event), min(limit, walls.MOST_BOARDS), skip
    )
    query = {"tournament": event, "limit": limit} | ({"skip": skip} if skip else {})
    return {
        "games": games,
        "version": " ".join(game.id + game.status for game in games),
        "refresh_url": reverse("wall-parts", query=query),
    }


@register.simple_tag
def variant_names(games: list[GameState]) -> dict[int, str]:
    variants = Variant.objects.filter(pk__in={game.variant_id for game in games})
    return {variant.pk: str(variant) for variant in variants}


@register.inclusion_tag("games/mini.html")
def live_board(
    game: GameState, names: dict[int, str], actor: Actor | None = None
) -> dict[str, Any]:
    return {
        "game": game,
        "variant_name": names[game.variant_id],
        "board": draw_board(current_diagram(game), game.id),
        "seats": seat_rows(game),
        "summary": wording.summary(game),
        "my_turn": actor and game.mover and game.to_move in game.seats_of(actor),
    }


@register.simple_tag
def variant_icon(variant: Variant) -> SafeString:
    return draw_icon(variant.rules, f"icon-{variant.pk}")


@register.inclusion_tag("games/board_frame.html")
def board_frame(diagram: Diagram, key: str, playable: bool) -> dict[str, Any]:
    """A large board with its coordinates. Its cells are buttons of the form around it."""
    files, ranks = coordinates(diagram.variant.width, diagram.variant.height)
    return {
        "description": _board_description(diagram.variant.width, diagram.variant.height),
        "board": draw_board(diagram, key),
        "cells": draw_cells(diagram, playable),
        "files": files,
        "ranks": ranks,
    }


def _board_description(width: int, height: int) -> str:
    columns = ngettext("{count} column", "{count} columns", width).format(count=width)
    rows = ngettext("{count} row", "{count} rows", height).format(count=height)
    # Translators: For a screen reader. {columns} is such as "15 columns", and {rows} "15 rows".
    return _("Board, {columns} by {rows}").format(columns=columns, rows=rows)


@register.simple_tag
def choice_buttons(game: GameState) -> SafeString:
    button = '<button class="button" name="choice" value="{}">{}</button>'
    return format_html_join("", button, wording.buttons(game))


@register.simple_tag
def move_list(game: GameState, current: int | None = None) -> SafeString:
    """The items of a list of the moves. `current` marks one, by default the last."""
    current = len(game.moves) if current is None else current
    return draw_move_list(game.moves, wording.notes(game), current, game.variant)


def current_diagram(game: GameState) -> Diagram:
    phase = game.phase
    return Diagram(
        game.variant,
        [seat.symbol for seat in game.seats],
        moves_of(game.moves, game.board),
        line=[(row, col) for row, col in game.line],
        forbidden=[(row, col) for row, col in game.forbidden],
        phase=phase,
        offered=phase.offered if phase else (),
    )


def seat_rows(game: GameState) -> list[dict[str, Any]]:
    now, left = now_ms(), {seat: reason for _stones, seat, reason in game.drop_outs}
    rows = []
    for index, seat in enumerate(game.seats):
        on_turn = game.mover is seat
        time_ms = game.move_time_ms(now) if on_turn else game.time_ms(index, now)
        if game.clock and time_ms is None:
            time_ms = game.clock.move_ms
        rows.append(
            {
                "index": index,
                "state": seat,
                "label": wording.label(game, index),
                "piece": draw_lone_piece(game.variant, index, seat.symbol),
                "on_turn": on_turn,
                "clock": "" if time_ms is None else _clock_face(time_ms),
                "left": index in left and wording.leaving(left[index]),
            }
        )
    return rows


def _clock_face(ms: int) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
