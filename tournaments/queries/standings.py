"""Standings, derived from the results each time.

`standings` gives each entrant's one place in the event. Pages, the podium, profiles, the API and
the exports all take it from there. In a team event `competitor_standings` ranks the teams, and
`standings` their players.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from tournaments.formats import groups
from tournaments.formats.snapshot import Snapshot
from tournaments.models import Entry, Stage, Team, Tournament
from tournaments.queries import history
from tournaments.queries.events import affiliation_of
from tournaments.queries.faults import faults_in
from tournaments.scoring.ranking import ranked
from tournaments.scoring.scoresheet import Points, total
from tournaments.scoring.tally import Standing, leave_unwon_title_vacant
from tournaments.scoring.tiebreaks.ordering import Explanation
from tournaments.teams import players as team_players
from tournaments.teams import ranking as team_ranking

# By what settled a tie for the last qualifying place, and by whether the player went through.
_TIE_NOTES = {
    ("seed", True): gettext_lazy("Level on every tie-break, and through as the higher seed"),
    ("seed", False): gettext_lazy("Level on every tie-break, and out as the lower seed"),
    ("group", True): gettext_lazy(
        "Level with a player of a later group, and through by the groups' order"
    ),
    ("group", False): gettext_lazy(
        "Level with a player of an earlier group, and out by the groups' order"
    ),
}


@dataclass(kw_only=True)
class StandingRow(Standing):
    """A standing that is ready to show."""

    entry: Any
    """An entry, or a team."""
    stage: int = 1
    seeded: bool = True
    """False for an entrant who is in no stage's table."""
    qualified: bool | None = None
    """Whether they go on to the next stage. None until this one is over, and in the last."""
    tie_settled_by: str = ""
    faults: int = 0
    category_rank: int | None = None
    """Set in a table that is cut by category."""

    @property
    def affiliation(self) -> dict[str, str]:
        return affiliation_of(self.entry)

    @property
    def note(self) -> str:
        """What the figures do not say about this place."""
        status = "" if self.entry.is_active else self.entry.get_status_display()
        if status and self.annulled:
            return _why_annulled(self.entry)
        notes = [
            status,
            _("Forfeited every match") if self.stayed_away else "",
            _("Nobody won, so first place is vacant") if self.first_is_vacant else "",
            str(_TIE_NOTES.get((self.tie_settled_by, bool(self.qualified)), "")),
        ]
        # Translators: Between two short sentences that have no full stop of their own.
        return pgettext("between notes", ". ").join(filter(None, notes)) if any(notes) else ""


def _why_annulled(entry: Entry | Team) -> str:
    if entry.status == Entry.Status.DISQUALIFIED:
        return _("Disqualified before playing half; these games count for nobody")
    if isinstance(entry, Entry) and entry.hosted_version == "":
        return _("No working submission before playing half; these games count for nobody")
    return _("Withdrawn before playing half; these games count for nobody")


class Place(NamedTuple):
    rank: int
    of: int
    """How many have a place in the event, or in the group."""
    group: int
    """0, unless the event ends in groups, which are ranked apart."""


def entries_of(tournament_id: str) -> dict[int, Entry]:
    entries = Entry.objects.filter(tournament=tournament_id).select_related("player")
    return {entry.pk: entry for entry in entries.order_by("pk")}


def opponents_of(tournament_id: str) -> dict[int, Entry]:
    """Whoever can stand in a lineup: the entrants and the references."""
    entries = Entry.everyone.filter(tournament=tournament_id).select_related("player")
    return {entry.pk: entry for entry in entries.order_by("pk")}


def competitors_of(t: Tournament) -> dict[int, Any]:
    return t.entered_teams.order_by("pk").in_bulk() if t.teams else entries_of(t.pk)


def standings(t: Tournament, stage: Stage | None = None) -> list[StandingRow]:
    """A row for each entry."""
    return _team_players(t, stage) if t.teams else competitor_standings(t, stage)


def _team_players(t: Tournament, stage: Stage | None) -> list[StandingRow]:
    """No format ranks the players of teams, so their boards are simply added up."""
    stages = [stage] if stage else [each for each in t.stages.all() if each.seeds]
    boards = [board for each in stages for board in history.match_records(each, finished=True)]
    entries = entries_of(t.pk)
    reached = {team: each.number for each in stages for team in each.seeds}
    listed = {pk: e for pk, e in entries.items() if stage is None or e.team_id in reached}
    barred = {pk for pk, entry in listed.items() if entry.status == Entry.Status.DISQUALIFIED}
    games = stages[0].options["games_per_match"] if stages else 0
    points = Points(t.points_win, t.points_draw, games=games)
    return [
        StandingRow(**vars(row), entry=entry, stage=reached.get(entry.team_id or 0, 1))
        for row in team_players.standings(listed, boards, points, barred)
        for entry in [entries[row.competitor]]
    ]


def competitor_standings(t: Tournament, stage: Stage | None = None) -> list[StandingRow]:
    """One stage's table, group by group; or every entrant, with their figures over all stages.

    Those of the latest stage then come first, with their ranks in it. The disqualified come last
    and have no rank, like those whom the event started without.
    """
    entries = competitors_of(t)
    stages = list(t.stages.all())
    if stage is not None:
        return _table(stage, stages, entries)
    begun = [each for each in stages if each.status != Stage.Status.WAITING]
    latest: dict[int, StandingRow] = {}
    earlier = defaultdict(list)
    for each in reversed(begun):
        for row in _table(each, stages, entries):
            if latest.setdefault(row.competitor, row) is not row:
                earlier[row.competitor].append(row)
    barred = [row for row in latest.values() if row.entry.status == Entry.Status.DISQUALIFIED]
    placed = [row for row in latest.values() if row.entry.status != Entry.Status.DISQUALIFIED]
    leading = [row for row in placed if row.stage == len(begun)]
    out = []
    for rank, row in ranked(placed[len(leading) :], _how_far, ahead=len(leading)):
        row.rank, row.first_is_vacant = rank, False
        out.append(row)
    leave_unwon_title_vacant(out)
    for row in barred:
        row.rank = None
    for pk, rows in earlier.items():
        _add_figures(latest[pk], rows)
    unseeded = [entry for entry in entries.values() if entry.pk not in latest]
    unseeded.sort(key=lambda entry: (not entry.is_active, entry.seed is None, entry.seed))
    # Before the start, all who are entered are level.
    level = {entry.pk: 1 for entry in unseeded if entry.is_active and not begun}
    others = [StandingRow(e.pk, level.get(e.pk), entry=e, seeded=False) for e in unseeded]
    return leading + out + barred + others


def _how_far(row: StandingRow) -> tuple[int, bool, int]:
    """Equal places in different groups are level, but not with someone who never played."""
    return -row.stage, not row.came, (row.rank or 0) if row.came else 0


def _add_figures(row: StandingRow, earlier: Iterable[StandingRow]) -> None:
    for name in ("points", "game_points"):
        setattr(row, name, total(getattr(each, name) for each in (row, *earlier)))
    for name in ("played", "won", "drawn", "lost", "forfeited", "faults"):
        setattr(row, name, sum(getattr(each, name) for each in (row, *earlier)))


def _table(stage: Stage, stages: list[Stage], entries: dict[int, Any]) -> list[StandingRow]:
    snapshot, t = history.snapshot(stage), stage.tournament
    following = next((each for each in stages if each.number > stage.number), None)
    if following is None or following.status == Stage.Status.WAITING:
        # A correction can reopen a stage that someone finished before they were disqualified.
        barred = (pk for pk, entry in entries.items() if entry.status == Entry.Status.DISQUALIFIED)
        rows = stage_standings(stage, entries, replace(snapshot, disqualified=frozenset(barred)))
    else:
        rows = stage_standings(stage, entries, snapshot)
        _mark_qualifiers(rows, following)
    if not t.teams and (t.hosted or any(e.player.hosted_version for e in entries.values())):
        faults = faults_in(stage)
        for row in rows:
            row.faults = faults[row.entry.player_id]
    return rows


def stage_standings(
    stage: Stage, entries: dict[int, Entry], snapshot: Snapshot | None = None
) -> list[StandingRow]:
    snapshot, t = snapshot or history.snapshot(stage), stage.tournament
    if t.teams:
        rows = team_ranking.standings(stage.rules, snapshot, t.team_rules)
    else:
        rows = stage.rules.standings(snapshot)
    return [
        StandingRow(**vars(row), entry=entries[row.competitor], stage=stage.number)
        for row in rows
        # Someone may have joined a queue since `entries` was read.
        if row.competitor in entries
    ]


def qualifiers(
    stage: Stage, following: Stage, entries: dict[int, Entry], snapshot: Snapshot | None = None
) -> list[int]:
    """The next stage's seeds. A tie goes to the better seed, and across groups to the earlier."""
    tables = _candidates(stage_standings(stage, entries, snapshot), following)
    strength = {row.competitor: _strength(row) for table in tables for row in table}
    places = stage.options.get("qualifiers") or len(stage.seeds)
    seeds = groups.qualify([[row.competitor for row in each] for each in tables], places, strength)
    # References only measure the field. Correcting one such match must not void the rounds that
    # the same players have since played among themselves.
    settled = stage.rules.has_references and following.rules.pairs_by_round
    return following.seeds if settled and set(seeds) == set(following.seeds) else seeds


def _candidates(rows: Iterable[StandingRow], following: Stage) -> list[list[StandingRow]]:
    """Group by group, those who may qualify: they have not left, nor forfeited every match.

    Someone who is in the next stage already stays a candidate after leaving, or their walkovers
    would be undone. So does one who stayed away, as older releases let them qualify.
    """
    through = set(following.seeds)
    tables = defaultdict(list)
    for row in rows:
        left = row.entry.left_stage
        kept = row.competitor in through and (left is None or left >= following.number)
        if kept or (left is None and not row.stayed_away):
            tables[row.group].append(row)
    return list(tables.values())


def _strength(row: StandingRow) -> float:
    """Groups may differ in size, so across them it is points per match that count."""
    return row.score / max(row.played, 1)


def _mark_qualifiers(rows: list[StandingRow], following: Stage) -> None:
    through = set(following.seeds)
    for row in rows:
        row.qualified = row.competitor in through
    level: dict[tuple[Any, ...], list[StandingRow]] = defaultdict(list)
    for table in _candidates(rows, following):
        for place, row in enumerate(table):
            level["seed", row.group, row.rank].append(row)
            level["group", place, _strength(row)].append(row)
    # Where both settled a tie, the seed is named, so it is set last.
    for key, tied in sorted(level.items(), key=lambda item: item[0][0] == "seed"):
        if len({row.qualified for row in tied}) > 1:
            for row in tied:
                row.tie_settled_by = key[0]


def explain(stage: Stage, entry: Entry | Team) -> list[Explanation]:
    """One competitor's tie-breaks, term by term. A term's opponent is a competitor's id."""
    if "tiebreaks" not in stage.rules.defaults or (isinstance(entry, Entry) and entry.team_id):
        return []
    if isinstance(entry, Team):
        return team_ranking.explain(stage.rules, history.snapshot(stage), entry.pk)
    return stage.rules.explain(history.snapshot(stage), entry.pk)


def places_in(rows: list[StandingRow]) -> dict[int, Place]:
    """By entry, from the standings of a whole event."""
    # Groups are ranked apart only in the latest stage, from which nobody has qualified.
    placed = [(row.competitor, row.rank, row.group * (row.qualified is None)) for row in rows]
    sizes = Counter(group for _pk, rank, group in placed if rank)
    sizes[0] = sizes.total()
    return {pk: Place(rank, sizes[group], group) for pk, rank, group in placed if rank}


def awards_places(t: Tournament) -> bool:
    """A comparison ends in its test's verdict instead, which may be that there is no telling."""
    return t.status == Tournament.Status.FINISHED and not t.stage().rules.is_comparison


def final_places(
    t: Tournament, table: Callable[[Tournament], list[StandingRow]] = competitor_standings
) -> dict[int, Place]:
    """By entry, once the event awards them. The player of a team has the team's place."""
    places = places_in(table(t)) if awards_places(t) else {}
    if not (t.teams and places):
        return places
    playing = t.entries.filter(team__in=places).exclude(status=Entry.Status.DISQUALIFIED)
    return {pk: places[team] for pk, team in playing.values_list("pk", "team")}


def podium(t: Tournament) -> list[StandingRow]:
    """The first three places, or each group's winner. Nobody is on it who never played."""
    rows = competitor_standings(t) if awards_places(t) else []
    places = places_in(rows)
    lowest = 1 if any(place.group for place in places.values()) else 3
    return [row for row in rows if row.rank and row.rank <= lowest and row.came]
