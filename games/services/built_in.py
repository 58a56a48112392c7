"""The variants and house players that every site has."""

from dataclasses import asdict
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.dispatch import Signal

from games.house import LEVELS
from games.models import Variant
from games.models.variant import BUILT_IN_NAMES
from games.rules import BUILT_IN
from players.models import Player
from players.services import namesakes

built_ins_created = Signal()  # for the apps above, to add what every site has of theirs


def create_built_ins(**_: Any) -> None:
    slugs = set(Variant.objects.filter(slug__in=BUILT_IN).values_list("slug", flat=True))
    variants = [
        Variant(slug=slug, name=BUILT_IN_NAMES[slug], built_in=True, **asdict(rules))
        for slug, rules in BUILT_IN.items()
        if slug not in slugs
    ]
    Variant.objects.bulk_create(variants, ignore_conflicts=True)
    names = set(Player.objects.filter(name__in=LEVELS).values_list("name", flat=True))
    house = {"kind": Player.Kind.HOUSE, "password": UNUSABLE_PASSWORD_PREFIX, "max_games": 1000}
    players = [
        Player(name=name, display_name=level.display_name, **house)
        for name, level in LEVELS.items()
        if name not in names
    ]
    if players:
        Player.objects.bulk_create(players, ignore_conflicts=True)
        namesakes.refresh(players)  # On an older site, somebody may go by a new level's label.
    built_ins_created.send(Variant)
