"""An event's settings, as they are sent and answered."""

import json
from typing import Any

from rest_framework import serializers as s

from games.api.shapes import ClockSerializer
from games.models import Variant
from players.models import Club
from tournaments.api import unused_options
from tournaments.api.fields import LocalTimeField, count_field
from tournaments.formats.options import Option
from tournaments.formats.registry import FORMATS, all_options
from tournaments.models import Stage, Tournament
from tournaments.queries.references import references_of
from tournaments.services.validation import MAX_STAGES
from tournaments.teams import rules as team_rules
from web.refusals import Refusal

_OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}
# Given on the event, these hold for each stage that takes them and does not say otherwise.
_SHARED = ("games_per_match", "tiebreaks", "playoff_games", "decider")
_READ_ONLY = ("id", "status", "current_stage", "created_at", "started_at", "finished_at")
_PLAIN = (
    *("name", "description", "venue", "rated", "advance", "grace_seconds", "allow_undo", "access"),
    *("admits", "max_entries", "max_per_owner", "check_in", "late_entry", "time_zone"),
    "real_names",
    *("starts_at", "ends_at", *_READ_ONLY),
)


def _option_field(option: Option) -> s.Field:
    """The services check the range, since it may differ between formats."""
    takers = ", ".join(
        each.english_label for each in FORMATS.values() if option.name in each.defaults
    )
    scope = f"For: {takers}. " if takers else ""
    default = option.blank or json.dumps(option.default)
    text = f"{option.label}: {option.allowed}. {scope}Default: {default}. {option.note}"
    about = {"help_text": text.strip(), **_OPTIONAL}
    if option.type is list and not option.choices:
        return s.ListField(child=s.CharField(max_length=60), max_length=int(option.most), **about)
    if option.type is list:
        return s.ListField(child=s.ChoiceField(list(option.choices)), max_length=20, **about)
    if option.type is str:
        return s.ChoiceField(list(option.choices), **about)
    return {int: s.IntegerField, float: s.FloatField, bool: s.BooleanField}[option.type](**about)


class StageSerializer(s.Serializer):
    number = s.IntegerField(read_only=True)
    status = s.ChoiceField(Stage.Status.values, read_only=True)
    rounds_paired = s.IntegerField(read_only=True)

    def get_fields(self) -> dict[str, s.Field]:
        options = {option.name: _option_field(option) for option in all_options()}
        return {**super().get_fields(), "format": s.ChoiceField(list(FORMATS)), **options}


class PointsSerializer(s.Serializer):
    win = s.FloatField(required=False, help_text="Default 1.")
    draw = s.FloatField(required=False, help_text="Default 0.5.")
    bye = s.FloatField(
        required=False, help_text="For a bye that the pairing allots; by default a win's."
    )


class HostingSerializer(s.Serializer):
    memory_mb = s.IntegerField(help_text="For each bot. Default 256.", **_OPTIONAL)
    deadline = LocalTimeField()


class TeamsSerializer(s.Serializer):
    def get_fields(self) -> dict[str, s.Field]:
        return {option.name: _option_field(option) for option in team_rules.OPTIONS}


class TournamentSerializer(s.ModelSerializer):
    organiser = s.CharField(read_only=True)
    club = s.CharField(max_length=40, help_text="A slug. Its staff share the event.", **_OPTIONAL)
    variant = s.CharField(help_text="A slug.")
    stages = s.ListField(child=StageSerializer(), min_length=1, max_length=MAX_STAGES)
    clock = ClockSerializer(help_text="Default 5 minutes + 3 s.", **_OPTIONAL)
    grace_seconds = s.IntegerField(min_value=0, required=False, help_text="Default 300.")
    openings = s.JSONField(
        write_only=True,
        help_text="Text with an opening a line, a list, or {count, stones, seed} to generate them.",
        **_OPTIONAL,
    )
    hosting = HostingSerializer(
        help_text="`{}` has the site play each bot's submission. Default null.", **_OPTIONAL
    )
    teams = TeamsSerializer(help_text="The formats then pair teams. Default null.", **_OPTIONAL)
    real_names = s.BooleanField(
        help_text="Whether others see a bot under the name that a roster gave. "
        "By default they do, unless the event is hosted.",
        **_OPTIONAL,
    )
    opening_count = s.IntegerField(read_only=True)
    points = PointsSerializer(required=False)
    code = s.CharField(
        required=False,
        allow_blank=True,
        max_length=40,
        help_text="The invitation code; made up if not given, and shown only to the organiser.",
    )
    max_entries = count_field(**_OPTIONAL)
    max_per_owner = count_field("Entries that one person may make, bots included.", **_OPTIONAL)
    starts_at = LocalTimeField()
    ends_at = LocalTimeField()
    warnings = s.ListField(
        child=s.CharField(), read_only=True, help_text="For its organiser; empty in lists."
    )

    class Meta:
        model = Tournament
        read_only_fields = _READ_ONLY

    def get_field_names(self, declared_fields: Any, info: Any) -> list[str]:
        return list(dict.fromkeys([*_PLAIN, *declared_fields]))

    def get_fields(self) -> dict[str, s.Field]:
        shared = {o.name: _option_field(o) for o in all_options() if o.name in _SHARED}
        return super().get_fields() | shared


class TournamentChangeSerializer(TournamentSerializer):
    organiser = s.CharField(max_length=60, help_text="Hands the event to this account.")


def club_named(slug: str | None) -> Club | None:
    if slug is None:
        return None
    if club := Club.objects.filter(slug=slug).first():
        return club
    raise Refusal(400, "unknown_club", f"There is no club with the slug {slug!r}.")


def as_options(data: dict[str, Any], current: Tournament | None = None) -> dict[str, Any]:
    """From a validated request to the keywords of the set-up services."""
    options = dict(data)
    if "variant" in options:
        options["variant"] = Variant.objects.named(options["variant"])
    if "club" in options:
        options["club"] = club_named(options["club"])
    if "clock" in options:
        clock = options.pop("clock")
        options |= clock.as_json() if clock else {"initial_ms": None, "move_ms": None}
    if options.get("hosting") is not None and current and current.hosting:
        options["hosting"] = current.hosting | options["hosting"]
    if options.get("teams") is not None and current and current.teams:
        options["teams"] = current.teams | options["teams"]
    options |= {f"points_{name}": worth for name, worth in options.pop("points", {}).items()}
    shared = {key: options.pop(key) for key in _SHARED if key in options}
    stored = list(current.stages.all()) if current else []
    if "stages" in options:
        options["stages"] = unused_options.for_stages(options["stages"], shared, stored)
    elif shared:
        kept = [
            {name: old.options[name] for name in old.rules.defaults if name not in shared}
            for old in stored
        ]
        options["stages"] = unused_options.for_stages(kept, shared, stored)
    unused_options.check_event(options, current)
    return options


def _shown_references(stage: Stage) -> dict[str, list[str]]:
    names = [entry.player.shown_name for entry in references_of(stage)]
    return {"references": names} if names else {}


def describe(t: Tournament, manages: bool, warnings: list[str] | None = None) -> dict[str, Any]:
    clock = {"initial_ms": t.initial_ms, "increment_ms": t.increment_ms, "move_ms": t.move_ms}
    return {
        **{field: getattr(t, field) for field in _PLAIN},
        **({"code": t.code} if manages else {}),
        "organiser": t.organiser.shown_name,
        "club": t.club and t.club.slug,
        "variant": t.variant.slug,
        "clock": clock if t.timed else None,
        "points": {"win": t.points_win, "draw": t.points_draw, "bye": t.points_bye},
        "hosting": t.hosting and {"memory_mb": t.memory_mb, "deadline": t.deadline},
        "teams": t.teams,
        "opening_count": len(t.openings),
        "stages": [
            {"number": each.number, "status": each.status, "rounds_paired": each.rounds_paired}
            | each.settings
            | _shown_references(each)
            for each in t.stages.all()
        ],
        "warnings": warnings or [],
    }
