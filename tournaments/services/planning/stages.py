"""A stage's options, with the defaults of its format."""

from collections.abc import Mapping, Sequence
from typing import Any

from tournaments.formats.base import Format
from tournaments.formats.registry import FORMATS
from tournaments.models import Stage, Tournament
from tournaments.queries.history import can_run_again
from tournaments.scoring.scoresheet import Points
from tournaments.scoring.tiebreaks.tables import TABLE_TIEBREAKS
from tournaments.services.validation import check_settings, invalid, no_such_option
from tournaments.teams.rules import DEFAULT_TIEBREAKS
from web.refusals import Refusal


def format_of(given: Mapping[str, Any]) -> Format:
    if given.get("format") not in FORMATS:
        raise invalid("format", f"The format must be one of: {', '.join(FORMATS)}.")
    return FORMATS[given["format"]]


def build_stage(t: Tournament, given: Mapping[str, Any]) -> Stage:
    """An unsaved stage. An option left out, or None, takes its default."""
    rules = format_of(given)
    options = dict(rules.defaults)
    if t.openings and not rules.single_games:
        options["games_per_match"] = 2
    if t.variant.seats > 2 and "tiebreaks" in options:
        options["tiebreaks"] = list(TABLE_TIEBREAKS)
    if t.teams and "tiebreaks" in options:
        options["tiebreaks"] = list(DEFAULT_TIEBREAKS)
    for name, value in given.items():
        if name != "format" and value is not None:
            if name not in options:
                raise no_such_option(rules, name)
            options[name] = value
    return Stage(tournament=t, format=rules.key, options=options, rounds=options.get("rounds"))


def event_defaults(rules: Format) -> dict[str, float]:
    """The event's settings whose defaults depend on its first stage's format."""
    points = rules.fixed_points or Points()
    return {
        "grace_seconds": rules.grace_seconds or Tournament().grace_seconds,
        "points_win": points.win,
        "points_draw": points.draw,
        "points_bye": points.bye,
    }


def follow_format(
    t: Tournament, fields: Mapping[str, Any], old: Format, new: Format
) -> dict[str, Any]:
    """`fields`, with the new format's default for what is None or was left at the old one's."""
    before, given = event_defaults(old), dict(fields)
    for name, default in event_defaults(new).items():
        left_alone = name not in given and getattr(t, name) == before[name] != default
        if left_alone or given.get(name, default) is None:
            given[name] = default
    if "points_bye" in given.keys() - fields.keys():
        given["points_bye"] = given.get("points_win", t.points_win)
    return given


def fix_points(t: Tournament, stage: Stage) -> None:
    """Give the event the points that its format fixes, unless other ones were asked for."""
    if fixed := stage.rules.fixed_points:
        usual = Points()
        if t.points_win not in (usual.win, fixed.win) or t.points_draw not in (
            usual.draw,
            fixed.draw,
        ):
            scores = f"scores {fixed.win:g} for a win and {fixed.draw:g} for a draw"
            raise invalid("points_win", f"The {stage.rules.label} format always {scores}.")
        t.points_win, t.points_draw, t.points_bye = fixed.win, fixed.draw, fixed.bye


def edit_stages(t: Tournament, given: Sequence[Mapping[str, Any]]) -> list[Stage]:
    """Replace the stages by position, so that round times and absences stay with theirs."""
    old = list(t.stages.all())
    begun = [stage for stage in old if stage.status != Stage.Status.WAITING]
    if len(given) < len(begun) or (t.status in Tournament.OVER and len(given) != len(old)):
        raise Refusal(409, "already_started", "It is too late for that change.", field="stages")
    stages = [_amend(stage, options) for stage, options in zip(begun, given, strict=False)]
    stages += [build_stage(t, options) for options in given[len(begun) :]]
    check_settings(t, stages)
    for index, stage in enumerate(old):
        if index >= len(stages) or (stages[index].rules.open_ended and not stage.rules.open_ended):
            stage.delete()
            continue
        stages[index].pk, stages[index].references = stage.pk, stage.references
        if not stages[index].rules.pairs_by_round:
            stage.sitting_out.all().delete()
    for stage in stages:
        stage.save()
    return stages


def _lengthens(stage: Stage, key: str, value: Any) -> bool:
    """Too few rounds may end a stage by mistake, so more can be added to a finished one."""
    return key == "rounds" and value > stage.rounds and can_run_again(stage)


def _amend(stage: Stage, given: Mapping[str, Any]) -> Stage:
    editable = {option.name for option in stage.rules.options if option.editable}
    for key, value in given.items():
        if value is None or value == stage.settings.get(key):
            continue
        fixed = key not in editable
        if fixed or (stage.status == Stage.Status.FINISHED and not _lengthens(stage, key, value)):
            detail = f"{key} cannot be changed now that stage {stage.number} is {stage.status}."
            raise Refusal(409, "already_started", detail, field=key)
        if key == "rounds" and value < stage.rounds_paired:
            raise invalid(key, f"{stage.rounds_paired} rounds are already paired.")
        if key == "rounds":
            stage.round_set.filter(number__gt=value).update(requested=False, claimed_until_ms=0)
            stage.rounds = value
        stage.options = stage.options | {key: value}
    return stage
