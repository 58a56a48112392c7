"""Creating, editing and copying events."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from games.models import Variant, Viewer
from games.services.play.start import require_able
from players.models import Club, Player
from tournaments.digest import digest
from tournaments.formats.base import Format
from tournaments.models import Entry, Stage, Tournament
from tournaments.queries.advice import check_field
from tournaments.services import references, rights, timetable
from tournaments.services.advancing import countdown, progress
from tournaments.services.entrants import entries, squads, viewers
from tournaments.services.event_log import log
from tournaments.services.grading.schemes import copy_grading
from tournaments.services.locking import locked
from tournaments.services.planning import handover, helpers, hosting, privacy, team_option
from tournaments.services.planning.openings import build_openings
from tournaments.services.planning.stages import (
    build_stage,
    edit_stages,
    fix_points,
    follow_format,
    format_of,
)
from tournaments.services.validation import (
    check_settings,
    check_zone,
    ends_by_minutes,
    invalid,
    read_time,
)
from web.refusals import Refusal

# These change nothing that has been played, or that a result was scored by.
EDITABLE_WHILE_RUNNING = (
    *("name", "description", "advance", "grace_seconds", "allow_undo", "time_zone", "ends_at"),
    *("initial_ms", "increment_ms", "move_ms"),
    *("access", "code", "late_entry", "max_entries", "max_per_owner", "real_names"),
)
FIELDS = (
    *EDITABLE_WHILE_RUNNING,
    *("variant", "venue", "rated", "openings", "admits", "check_in", "starts_at", "hosting"),
    *("points_win", "points_draw", "points_bye", "teams"),
)


def create_tournament(actor: Player, club: Club | None = None, **options: Any) -> Tournament:
    """A `rated` that is None or left out means: rated, unless the event is private."""
    rights.require_organiser(actor, club)
    if options.get("hosting") is not None:
        _require_may_host(actor, club)
    return build_tournament(actor, club=club, **options)


def _require_may_host(actor: Player, club: Club | None) -> None:
    """A hosted event lets its entrants run programs on the site, which no club can grant."""
    if club and not actor.is_organiser:
        detail = "Only an organiser can have the site run an event's bots."
        raise Refusal(403, "not_an_organiser", detail)


def build_tournament(
    owner: Player,
    *,
    name: str,
    variant: Variant,
    stages: Sequence[Mapping[str, Any]],
    club: Club | None = None,
    **fields: Any,
) -> Tournament:
    """Create an event without asking whether its owner is an organiser."""
    t = Tournament(
        organiser=owner, name=name, variant=variant, time_zone=owner.time_zone or settings.TIME_ZONE
    )
    t.club = club
    for rules in map(format_of, stages):
        if rules.needs_openings and fields.get("openings") is None and not variant.rules.procedure:
            fields["openings"] = {}
    usual = Format()
    fields = follow_format(t, fields, usual, format_of(stages[0]) if stages else usual)
    _assign(t, _with_openings_built(t, fields))
    return _store(t, [build_stage(t, given) for given in stages])


@transaction.atomic
def _store(t: Tournament, stages: list[Stage]) -> Tournament:
    check_settings(t, stages)
    fix_points(t, stages[0])
    timetable.check_event_times(t, {})
    check_field(t, stages, t.max_entries or 0, starting=False)
    if t.club:
        t.club.hold()
        rights.require_organiser(t.organiser, t.club)
        t.organiser = handover.organiser_in(t.club, t.organiser)
    t.save(force_insert=True)
    Stage.objects.bulk_create(stages)
    references.enter_references(t, stages)
    viewers.reset_viewers(t)
    log(t, t.organiser, "created")
    return t


def _with_openings_built(t: Tournament, fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """Done before any transaction, as generating openings takes a while."""
    if "openings" not in fields:
        return fields
    variant = fields.get("variant", t.variant)
    return {**fields, "openings": build_openings(variant, fields["openings"])}


def _assign(t: Tournament, fields: Mapping[str, Any]) -> None:
    was_hosted = t.hosted and not t._state.adding
    for field, value in fields.items():
        if field not in FIELDS:
            raise invalid(field, f"An event has no option {field}.")
        setattr(t, field, value)
    if "rated" in fields:
        t.rated_by_choice = fields["rated"] is not None
    if t.status == Tournament.Status.OPEN and not t.rated_by_choice:
        # Ratings are public, and would give away a private event's results.
        t.rated = t.access != Tournament.Access.PRIVATE
    if "points_win" in fields and "points_bye" not in fields and t._state.adding:
        t.points_bye = t.points_win
    if t.initial_ms is None:
        t.increment_ms = 0
    check_zone(t)
    t.starts_at = read_time(t, "starts_at", t.starts_at)
    t.ends_at = read_time(t, "ends_at", t.ends_at)
    t.hosting = hosting.settled(t, was_hosted)
    t.teams = team_option.settled(t)
    t.code = t.code.strip()
    if t.access == Tournament.Access.CODE and not t.code:
        t.code = "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(10))


def settings_digest(t: Tournament) -> str:
    """Changes whenever a setting does, or which of them can still be changed."""
    event = [getattr(t, "variant_id" if field == "variant" else field) for field in FIELDS]
    stages = [[stage.settings, stage.status] for stage in t.stages.all()]
    return digest([event, t.rated_by_choice, stages])


def edit_tournament(
    actor: Player,
    tournament: Tournament,
    *,
    stages: Sequence[Mapping[str, Any]] | None = None,
    based_on: str = "",
    **fields: Any,
) -> Tournament:
    """A caller that restates settings which it read earlier gives their digest as `based_on`."""
    rights.require_manager(actor, tournament)
    if fields.get("hosting") is not None and not tournament.hosted:
        _require_may_host(actor, tournament.club)
    given = _with_openings_built(tournament, fields)
    with locked(tournament) as t:
        openings_are_stale = (
            given.get("openings") and "variant" not in given and t.variant != tournament.variant
        )
        if openings_are_stale or (based_on and based_on != settings_digest(t)):
            raise Refusal(
                409,
                "changed",
                "Nothing was saved: the event was started or changed in the meantime. "
                "Look at its settings again.",
            )
        old, audience = {field: getattr(t, field) for field in FIELDS}, t.audience
        old_rounds = dict(t.stages.values_list("pk", "rounds"))
        first = t.stage(1)
        old_length = countdown.length_of(first)
        rules = format_of(stages[0]) if stages and not t.started_at else first.rules
        _assign(t, follow_format(t, given, first.rules, rules))
        if t.variant != old["variant"] and "openings" not in given and t.openings:
            raise invalid("openings", "These openings are for another variant. Give them again.")
        if t.time_zone != old["time_zone"] and not _restates_a_moment(t, given, old):
            timetable.keep_wall_clock(t, ZoneInfo(old["time_zone"]), except_for=given)
        changed = [field for field in FIELDS if getattr(t, field) != old[field]]
        team_option.check_change(t, old["teams"])
        _check_edit(t, changed, audience)
        if {"variant", "hosting"} & {*changed} and not t.hosted:
            _check_entrants_can_play(t)
        if stages is None:
            current = list(t.stages.all())
            check_settings(t, current)
        else:
            current = edit_stages(t, stages)
            references.enter_references(t, current)
        fix_points(t, current[0])
        timetable.check_event_times(t, old)
        countdown.lengthen(t, countdown.length_of(current[0]) - old_length)
        field = t.competitors.filter(status=Entry.Status.ACTIVE).count()
        if t.max_entries is not None and field > t.max_entries:
            raise invalid("max_entries", f"The event already has {field} entrants.")
        if {"max_entries", "teams"} & {*changed} or stages is not None:
            check_field(t, current, t.max_entries or field, starting=False)
        t.save()
        if "real_names" in changed:
            privacy.relabel_seats(t)
        if t.audience != audience or stages is not None:
            viewers.reset_viewers(t)
        if t.audience and not audience:
            privacy.unlist_newcomers(t)
        if t.status != Tournament.Status.OPEN:
            log(t, actor, "edited", settings=changed + ["stages"] * (stages is not None))
        finished = (stage for stage in current if stage.status == Stage.Status.FINISHED)
        if lengthened := next((s for s in finished if s.rounds != old_rounds[s.pk]), None):
            progress.advance(t, lengthened)
        elif t.status in Tournament.LIVE:
            progress.advance(t, t.stage())
    return tournament


def _restates_a_moment(t: Tournament, given: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
    """Whether a time was given again as the same instant. The rounds then keep theirs too."""
    return any(
        given.get(field) and getattr(t, field) == old[field] for field in timetable.EVENT_TIMES
    )


def _check_entrants_can_play(t: Tournament) -> None:
    entered = t.entries.filter(status=Entry.Status.ACTIVE).select_related("player")
    try:
        require_able(t.variant.rules, (entry.player for entry in entered))
    except Refusal as refusal:
        detail = f"{refusal.detail} Or withdraw it first."
        raise Refusal(refusal.status, refusal.code, detail, field="variant") from None


def _check_edit(t: Tournament, changed: list[str], audience: str) -> None:
    if t.status == Tournament.Status.OPEN:
        return
    frozen = [field for field in changed if field not in (*EDITABLE_WHILE_RUNNING, "teams")]
    frozen += ["access"] * (t.audience != audience)
    if frozen:
        detail = f"{frozen[0]} cannot be changed once the event has started."
        raise Refusal(409, "already_started", detail, field=frozen[0])
    if "ends_at" in changed and t.stage().rules.is_timed:
        raise ends_by_minutes(t.stage().rules)
    if not t.timed and t.matches.filter(venue="online").exists():
        raise invalid("clock", "This event has online matches, which need a clock.")


@transaction.atomic
def copy_tournament(
    actor: Player, source: Tournament, *, name: str | None = None, with_entries: bool = False
) -> Tournament:
    """The same settings, without results or times, and with an invitation code of its own."""
    rights.require_trusted(actor, source)
    rights.require_manager(actor, source)
    if source.hosted:
        _require_may_host(actor, source.club)
    same = {field: getattr(source, field) for field in (*FIELDS, "rated_by_choice")}
    t = Tournament(organiser=actor, club=source.club, **same)
    name = name or f"{source.name[:93]} (copy)"
    t.hosting = t.hosting and t.hosting | {"deadline": None}
    _assign(t, {"name": name, "starts_at": None, "ends_at": None, "code": ""})
    stages = [
        Stage(
            tournament=t, format=old.format, options=old.options, rounds=old.options.get("rounds")
        )
        for old in source.stages.all()
    ]
    entrants = [
        entries.Entrant(entry.player, entry.seed, entry.rating, entry.alias, provisional=True)
        for entry in (entries_to_copy(source) if with_entries and not t.teams else ())
    ]
    # Late entries may have taken the places of those who missed the check-in.
    t.max_entries = t.max_entries and max(t.max_entries, len(entrants))
    _store(t, stages)
    for helper in source.helpers.filter(is_active=True):
        helpers.appoint(actor, t, helper)
    if entrants:
        entries.enter_many(actor, t, entrants)
    if with_entries and t.teams:
        squads.copy_teams(actor, source, t)
    copy_grading(source, t)
    return t


def entries_to_copy(source: Tournament) -> QuerySet[Entry]:
    """All but those who withdrew or were disqualified, and closed or suspended accounts."""
    missed = Q(status=Entry.Status.WITHDRAWN, missed_check_in=True)
    missed |= Q(status=Entry.Status.WITHDRAWN, hosted_version="")
    kept = source.entries.filter(Q(status=Entry.Status.ACTIVE) | missed, player__is_active=True)
    return kept.select_related("player").order_by("pk")


def delete_tournament(actor: Player, tournament: Tournament) -> None:
    """Only before the start. Later an event is cancelled, since its games are on record."""
    rights.require_manager(actor, tournament)
    with locked(tournament.pk) as t:
        rights.require_open(t)
        Viewer.objects.filter(audience=t.pk).delete()
        t.delete()
