"""What study/board_page.html gives its script."""

from dataclasses import asdict

from django import template
from django.urls import reverse
from django.utils.html import json_script
from django.utils.safestring import SafeString

from study.queries.positions import Position

register = template.Library()


@register.simple_tag
def board_setup(position: Position) -> SafeString:
    setup = {
        "variant": {"slug": position.variant.slug, **asdict(position.game.variant)},
        "piece_names": position.piece_names,
        "position": position.as_json(),
        "position_url": reverse("study-position"),
    }
    return json_script(setup, "board-setup")
