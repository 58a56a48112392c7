"""Checks on an event's settings. A refusal names the `field` at fault."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from tournaments import times
from tournaments.formats.base import Format
from tournaments.formats.registry import FORMATS, keys_with
from tournaments.formats.size import MAX_ROUNDS
from tournaments.models import Stage, Tournament, Venue
from tournaments.scoring.tiebreaks.tables import TABLE_TIEBREAKS
from tournaments.services.matchplay import match_games
from web.refusals import Refusal

MAX_STAGES = 5
# Before the start, the number of rounds may not be known.
_MOST_ROUNDS = 100_000
_zones = cache(available_timezones)


def invalid(field: str, detail: str) -> Refusal:
    return Refusal(400, "invalid", detail, field=field)


def why_refused(check: Callable[..., object], *about: object) -> str:
    """The detail of the refusal that `check` raises, or empty. Pages ask before they offer."""
    try:
        check(*about)
    except Refusal as refusal:
        return refusal.detail
    return ""


def formats_with(trait: str) -> str:
    """The labels of the formats that have this trait, as "A, B or C"."""
    return str(get_text_list([FORMATS[key].label for key in keys_with(trait)]))


def no_such_option(rules: Format, name: str) -> Refusal:
    return invalid(name, f"The {rules.label} format has no option {name}.")


def ends_by_minutes(rules: Format) -> Refusal:
    detail = f"The {rules.label} format ends when its minutes are up. Set those instead."
    return invalid("ends_at", detail)


def check_fields(row: models.Model) -> None:
    """Run the model fields' own validators, without the queries that relations would cost."""
    try:
        row.clean_fields(exclude=[field.name for field in row._meta.fields if field.is_relation])
    except ValidationError as error:
        field, faults = next(iter(error.message_dict.items()))
        raise invalid(field, f"{field}: {faults[0]}") from None
    for each in row._meta.fields:
        value = getattr(row, each.attname)
        if isinstance(value, float) and not math.isfinite(value):
            raise invalid(each.name, f"{each.name} must be a number.")
        if isinstance(value, str) and len(value) > (each.max_length or len(value)):
            raise invalid(each.name, f"{each.name} may have at most {each.max_length} characters.")


def check_zone(t: Tournament) -> None:
    if t.time_zone not in _zones():
        raise invalid("time_zone", "Give the time zone by its name, such as Europe/Berlin.")


def read_time(t: Tournament, field: str, moment: datetime | None) -> datetime | None:
    try:
        return moment and times.to_utc(moment, t.zone)
    except times.InvalidTime as error:
        raise invalid(field, str(error)) from None


def require_pairing_by_round(stage: Stage) -> None:
    if not stage.rules.pairs_by_round:
        detail = _(
            "That is for a stage that is paired round by round ({formats})."
            " Stage {number} has the {format} format."
        ).format(
            formats=formats_with("pairs_by_round"), number=stage.number, format=stage.rules.label
        )
        raise Refusal(409, "not_swiss", detail)


def check_round(stage: Stage, number: int) -> None:
    last = stage.rounds or (MAX_ROUNDS if stage.rules.pairs_by_round else _MOST_ROUNDS)
    if not 1 <= number <= last:
        detail = _("The rounds of this stage run from 1 to {last}.").format(last=last)
        raise Refusal(400, "unknown_round", detail)


def check_settings(t: Tournament, stages: Sequence[Stage]) -> None:
    check_fields(t)
    check_zone(t)
    if t.timed:
        match_games.clock_of(t)
    elif t.venue == Venue.ONLINE:
        raise invalid("clock", "An online event needs a clock, so that it always ends.")
    if not t.points_draw <= t.points_win or not t.points_win:
        raise invalid("points_win", "A win must score something, and at least as much as a draw.")
    if not 1 <= len(stages) <= MAX_STAGES:
        raise invalid("stages", f"An event has 1 to {MAX_STAGES} stages.")
    if t.ends_at and not stages[0].rules.open_ended:
        detail = f"The {stages[0].rules.label} format ends with its last result, not at a set time."
        raise invalid("ends_at", detail)
    if t.ends_at and stages[0].rules.is_timed and not t.started_at:
        raise ends_by_minutes(stages[0].rules)
    for number, stage in enumerate(stages, 1):
        stage.number = number
        stage.rules.check_options(stage.options)
        _check_format(t, stage)
        _check_place(stage, stages)
        _check_tiebreaks(t, stage)


def _check_format(t: Tournament, stage: Stage) -> None:
    name = stage.rules.label
    if t.variant.seats > 2 and not stage.rules.takes_tables:
        raise invalid(
            "format",
            f"The {name} format takes two players a game, and {t.variant.slug} seats "
            f"{t.variant.seats}. Use a format with tables: {formats_with('takes_tables')}.",
        )
    if t.teams and not stage.rules.takes_teams:
        detail = f"The {name} format takes no teams. Use {formats_with('takes_teams')}."
        raise invalid("format", detail)
    if stage.rules.open_ended and t.venue != Venue.ONLINE:
        raise invalid("venue", f"The {name} format is played online.")
    if t.openings and stage.options["games_per_match"] % 2 and not stage.rules.single_games:
        raise invalid(
            "games_per_match", "Each opening is played from both sides, so give an even number."
        )


def _check_place(stage: Stage, stages: Sequence[Stage]) -> None:
    if stage.rules.open_ended and len(stages) > 1:
        raise invalid("format", f"The {stage.rules.label} format must be the event's only stage.")
    if stage is stages[-1]:
        return
    if stage.rules.eliminates:
        detail = f"The {stage.rules.label} format ends with a champion: make it the last stage."
        raise invalid("format", detail)
    qualifiers = stage.options.get("qualifiers")
    if qualifiers is not None and qualifiers < stage.options.get("groups", 1):
        raise invalid(
            "qualifiers", "Qualifiers are counted over all groups: give at least one for each."
        )


def _check_tiebreaks(t: Tournament, stage: Stage) -> None:
    names = stage.options.get("tiebreaks", [])
    if t.variant.seats > 2 and not set(names).issubset(TABLE_TIEBREAKS):
        choices = ", ".join(TABLE_TIEBREAKS)
        raise invalid("tiebreaks", f"The tie-breaks to choose from are: {choices}.")
    if len(set(names)) < len(names):
        raise invalid("tiebreaks", "Name each tie-break once.")
