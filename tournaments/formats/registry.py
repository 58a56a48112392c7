"""The formats that an organiser can choose from."""

from importlib import import_module
from typing import Any

from tournaments.formats.base import Format
from tournaments.formats.options import Option

# Each folder has a module `format`, which lists its formats in `FORMATS`.
_FOLDERS = ("round_robin", "swiss", "knockout", "ladder", "arena", "duel", "gauntlet")
# The API promises these on every stage, whatever its format. A new option does not join them.
_ALWAYS_LISTED = {
    *("games_per_match", "qualifiers", "tiebreaks", "cycles", "groups", "rounds"),
    *("top_seed_moves_first", "playoff_games", "decider", "third_place"),
}

FORMATS: dict[str, Format] = {
    each.key: each
    for folder in _FOLDERS
    for each in import_module(f"tournaments.formats.{folder}.format").FORMATS
}


def keys_with(trait: str) -> list[str]:
    return [key for key, each in FORMATS.items() if getattr(each, trait)]


def all_options() -> list[Option]:
    """One for each name, in an order that keeps each format's own."""
    merged: list[Option] = []
    for each in FORMATS.values():
        at = len(merged)
        for option in reversed(each.options):
            names = [known.name for known in merged]
            if option.name in names:
                at = names.index(option.name)
            else:
                merged.insert(at, option)
    return merged


def listed_defaults() -> dict[str, Any]:
    """The options that the API lists for every stage, as a format that lacks them shows them."""
    listed = (o for each in FORMATS.values() for o in each.options if o.name in _ALWAYS_LISTED)
    return {option.name: [] if option.type is list else option.default for option in listed}


def own_routes(trait: str) -> list[Any]:
    """The URL patterns of the modules that formats name in `api_routes` or `page_routes`."""
    modules = (import_module(getattr(FORMATS[key], trait)) for key in keys_with(trait))
    return [route for module in modules for route in module.urlpatterns]
