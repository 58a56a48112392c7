"""A stage's stored state, as the snapshot that its format reads."""

import json
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Count, Q
from django.utils.module_loading import import_string

from ratings.queries.ledger import ratings_after, ratings_of
from tournaments import store
from tournaments.formats.snapshot import Snapshot
from tournaments.models import Entry, Match, Stage, Tournament
from tournaments.queries.team_scores import TeamScores
from tournaments.scoring.scoresheet import Points
from tournaments.scoring.tally import MatchRecord


def outline(stage: Stage, field: int | None = None) -> Snapshot:
    """The part that needs no query. With `field`, as if that many had entered."""
    t = stage.tournament
    seeds = stage.seeds if field is None else range(field)
    points = Points(win=t.points_win, draw=t.points_draw, bye=t.points_bye)
    if t.teams:
        points = t.team_rules.points(stage.options["games_per_match"], points.bye / points.win)
    progress = stage.rounds, stage.rounds_paired
    return Snapshot(stage.options, seeds, t.variant.seats, points, *progress, stage.references)


def snapshot(stage: Stage, matches: Sequence[MatchRecord] | None = None) -> Snapshot:
    """With all the matches that the format needs, unless the caller has them."""
    rules, t = stage.rules, stage.tournament
    left = dict(t.competitors.filter(left_stage=stage.number).values_list("pk", "status"))
    found = replace(
        outline(stage),
        matches=_needed(stage) if matches is None else matches,
        left=frozenset(left),
        disqualified=frozenset(pk for pk in left if left[pk] == Entry.Status.DISQUALIFIED),
    )
    if t.hosted:
        unready = t.entries.filter(hosted_version="").values_list("pk", flat=True)
        found = replace(found, without_work=frozenset(unready))
    if rules.pairs_by_round:
        halves = stage.sitting_out.filter(points__gt=0, round__lte=stage.rounds_paired)
        found = replace(found, half_byes=frozenset(halves.values_list("round", "entry")))
    if rules.has_queue:  # Everyone who was let in is in the table, in order of entry.
        entries = t.entries.filter(missed_check_in=False).order_by("pk")
        found = replace(found, seeds=list(entries.values_list("pk", flat=True)))
    if rules.sheet_reader:
        found = replace(found, sheets=import_string(rules.sheet_reader)(stage))
    if rules.ranks_by_rating and t.rated:
        found = replace(found, ratings=_ratings(stage, set(found.seeds)))
    return found


def open_stage(stage: Stage, seeds: list[int]) -> None:
    """Set, without saving, what is fixed at a stage's start."""
    stage.seeds, stage.status = seeds, Stage.Status.RUNNING
    if not stage.rules.open_ended:
        stage.rounds = stage.rules.count_rounds(outline(stage))
        stage.rounds_paired = stage.rounds if stage.rules.follows_results else 0
        if "rounds" in stage.options:
            stage.options = stage.options | {"rounds": stage.rounds}


def for_pairing(stage: Stage) -> Snapshot:
    return snapshot(stage) if stage.rules.follows_results else outline(stage)


def _ratings(stage: Stage, seeds: set[int]) -> dict[int, float]:
    t = stage.tournament
    entries = dict(t.entries.values_list("player", "pk"))
    # Once the stage is over, later games elsewhere must not move the podium.
    if stage.status == Stage.Status.FINISHED:
        ratings = ratings_after(t.pk, t.variant_id, list(entries))
    else:
        ratings = ratings_of(t.variant_id, list(entries))
    return {pk: ratings[player] for player, pk in entries.items() if pk in seeds}


def _needed(stage: Stage) -> list[MatchRecord]:
    rules = stage.rules
    if rules.sheet_reader:
        return []
    if rules.has_queue:
        # A queue's matches have no limit, so the database counts those that ended alike.
        finished = stage.matches.filter(status=Match.Status.FINISHED)
        alike = finished.values_list("lineup", "results", "outcome").annotate(count=Count("*"))
        return [
            MatchRecord(0, "", 0, 0, 0, lineup, tuple(results), outcome, None, count)
            for lineup, results, outcome, count in alike
        ]
    # The finished matches of a fixed schedule may be a small part of those stored.
    return records(stage, finished=not (rules.follows_results or rules.pairs_by_round))


def records(stage: Stage, *, finished: bool = False) -> list[MatchRecord]:
    """What the stage's format has paired. `finished` allows leaving out what has no result."""
    if stage.tournament.teams:
        return TeamScores(stage).records()
    return match_records(stage, finished=finished)


def match_records(stage: Stage, *, finished: bool = False) -> list[MatchRecord]:
    """The matches between players: in a team event, the boards."""
    rows = store.matches_of(stage, finished=finished)
    # One call for all the lineups, and one for each different list of results.
    lineups = json.loads(f"[{','.join(row[5] for row in rows)}]")
    results = {text: tuple(json.loads(text)) for text in {row[6] for row in rows}}
    return [
        MatchRecord._make((pk, bracket, group, round, at, lineup, results[text], outcome, won, 1))
        for (pk, bracket, group, round, at, _, text, outcome, won), lineup in zip(
            rows, lineups, strict=True
        )
    ]


def left_out(stage: Stage, round: int) -> set[int]:
    """The seeds who are not to be paired in this round."""
    t = stage.tournament
    able = t.entries.filter(left_stage=None, player__is_active=True)
    # A team cannot play once its last player has left, whether or not it was withdrawn itself.
    playing = able.values_list("team" if t.teams else "pk", flat=True)
    absent = stage.sitting_out.filter(round=round).values_list("entry", flat=True)
    return set(stage.seeds) - (set(playing) - set(absent))


def can_run_again(stage: Stage) -> bool:
    """Whether a finished stage can be reopened without the loss of a later stage's match."""
    if stage.status != Stage.Status.FINISHED or stage.rules.open_ended:
        return False
    if stage.tournament.status == Tournament.Status.CANCELLED:
        return False
    begun = Q(live_number__isnull=False) | (~Q(results=[]) & Q(walkover=False))
    later = Match.objects.filter(tournament=stage.tournament_id, stage__number__gt=stage.number)
    return not later.filter(begun).exists()
