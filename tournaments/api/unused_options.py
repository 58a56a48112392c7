"""Refusing an option that would have no effect on the event for which it is sent.

An option at its default, or at the value that is stored, asks for nothing. So what was read from
an event can be sent back, and an event that was stored with such an option can still be edited.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from tournaments.formats.registry import FORMATS, listed_defaults
from tournaments.models import Stage, Tournament
from tournaments.services.validation import invalid, no_such_option

Options = Mapping[str, Any]


def for_stages(given: Sequence[Options], shared: Options, stored: Sequence[Stage]) -> list[Options]:
    """Each stage's options, with those of the event's `shared` ones that its format takes."""
    stages: list[Options] = []
    for index, options in enumerate(given):
        old = stored[index] if index < len(stored) else None
        format = options.get("format") or (old.format if old else "")
        if not format:
            raise invalid("format", f"Stage {index + 1} needs a format.")
        rules, before = FORMATS[format], old.settings if old and old.format == format else {}
        for name, value in options.items():
            if name == "format" or value is None or value == before.get(name):
                continue
            if not (_takes(format, name) or _is_default(name, value)):
                raise no_such_option(rules, name)
            if name == "qualifiers" and index == len(given) - 1:
                raise invalid(name, "Qualifiers go on to the next stage, and this is the last.")
        taken = {
            name: value for name, value in {**shared, **options}.items() if _takes(format, name)
        }
        stages.append(taken | {"format": format})
    for name, value in shared.items():
        if not (_is_default(name, value) or any(_takes(s["format"], name) for s in stages)):
            raise invalid(name, f"No stage of this event has the option {name}.")
    return stages


def check_event(options: Options, current: Tournament | None) -> None:
    """`options` are the keywords of the set-up services."""
    before = current or Tournament()

    def value(name: str) -> Any:
        return options.get(name, getattr(before, name))

    def is_asked(name: str, default: Any) -> bool:
        return value(name) not in (default, getattr(before, name) if current else default)

    if is_asked("code", "") and value("access") != Tournament.Access.CODE:
        raise invalid("code", 'A code is asked for only with "access": "code". Give that too.')
    if "stages" in options:
        formats = [FORMATS[stage["format"]] for stage in options["stages"]]
    else:
        formats = [stage.rules for stage in before.stages.all()]
    for stage in options.get("stages", ()) if value("teams") is not None else ():
        if stage.get("playoff_games") and not _is_default("playoff_games", stage["playoff_games"]):
            raise invalid("playoff_games", "Teams have no play-off: the boards decide a tie.")
    has_byes = any(rules.gives_byes for rules in formats)
    if "points_bye" in options and is_asked("points_bye", value("points_win")) and not has_byes:
        raise invalid("points_bye", "No stage of this event gives a bye that scores.")
    first = formats[0]
    if is_asked("late_entry", False) and not (first.takes_late_entries or first.open_ended):
        raise invalid("late_entry", f"The {first.label} format takes no late entries.")


def _takes(format: str, name: str) -> bool:
    return name in FORMATS[format].defaults


def _is_default(name: str, value: Any) -> bool:
    return value is None or value == listed_defaults().get(name)
