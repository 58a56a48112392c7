"""Standings, derived from the results each time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from tournaments import tiebreaks
from tournaments.formats import bracket, groups
from tournaments.formats.results import BYE, parse
from tournaments.formats.scoresheet import total
from tournaments.formats.scoring import game_points
from tournaments.models import Entry, Stage, Tournament
from tournaments.queries import history
from tournaments.queries.history import Record
from tournaments.queries.table_tiebreaks import explain_tables


@dataclass
class Standing:
    rank: int
    entry: Entry
    points: float = 0
    game_points: float = 0
    tiebreaks: dict[str, float] = field(default_factory=dict)
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    group: int = 0
    stage: int = 1
    annulled: bool = False
    note: str = ""


# A format with too many matches to read them all, the ladder, supplies its own.
OWN_STANDINGS: dict[str, Callable[[Stage], list[Standing]]] = {}


def entries_of(tournament_id: str) -> dict[int, Entry]:
    entries = Entry.objects.filter(tournament=tournament_id).select_related("player")
    return {entry.pk: entry for entry in entries.order_by("pk")}


def standings(t: Tournament, stage: Stage | None = None) -> list[Standing]:
    """One stage's, group by group; or everyone, those who reached the latest stage first."""
    if stage is not None and stage.format in OWN_STANDINGS:
        return OWN_STANDINGS[stage.format](stage)
    if stage is not None:
        return stage_standings(stage, entries_of(t.pk))
    begun = [each for each in t.stages.all() if each.status != Stage.Status.WAITING]
    if begun and begun[0].format in OWN_STANDINGS:
        return OWN_STANDINGS[begun[0].format](begun[0])
    entries = entries_of(t.pk)
    rows: list[Standing] = []
    barred: list[Standing] = []
    for each in reversed(begun):
        placed = {row.entry.pk for row in (*rows, *barred)}
        table = [row for row in stage_standings(each, entries) if row.entry.pk not in placed]
        barred += [row for row in table if row.entry.status == Entry.Status.DISQUALIFIED]
        table = [row for row in table if row.entry.status != Entry.Status.DISQUALIFIED]
        rows += _rank(table, lambda row: row.rank, ahead=len(rows)) if placed else table
    placed = {row.entry.pk for row in (*rows, *barred)}
    unseeded = [entry for entry in entries.values() if entry.pk not in placed]
    unseeded.sort(key=lambda entry: (not entry.is_active, entry.seed is None, entry.seed))
    last = barred + [Standing(0, entry, note=_note(entry)) for entry in unseeded]
    return rows + _rank(last, lambda row: 0, ahead=len(rows))


def stage_standings(
    stage: Stage, entries: dict[int, Entry], matches: list[Record] | None = None
) -> list[Standing]:
    matches = history.scored(stage) if matches is None else matches
    struck = history.annulled(stage, matches)
    rows = {
        pk: Standing(0, entries[pk], stage=stage.number, annulled=pk in struck)
        for pk in stage.seeds
    }
    _tally(stage, rows, history.counted(matches, struck))
    order: dict[int, Any]
    if stage.is_knockout:
        reach = bracket.reach(history.bracket_state(stage, matches)[0])
        order = {pk: -reach[pk] for pk in rows}
    elif stage.tournament.variant.seats > 2:
        for row in rows.values():
            figures = {"game_points": row.game_points, "wins": row.won}
            row.tiebreaks = {name: figures[name] for name in stage.tiebreaks}
        order = {pk: [-x for x in (r.points, *r.tiebreaks.values())] for pk, r in rows.items()}
    else:
        order = {}
        for sheet in _sheets(stage, matches):
            for ranked in tiebreaks.rank(sheet, stage.tiebreaks, swiss=stage.is_swiss):
                row = rows[ranked.player]
                row.points, row.tiebreaks = ranked.points, ranked.tiebreaks
                order[ranked.player] = ranked.rank
    result: list[Standing] = []
    for number, members in enumerate(groups.split(stage.seeds, stage.groups), 1):
        for row in (rows[pk] for pk in members):
            row.group = number if stage.groups > 1 else 0
            row.note = _note(row.entry, row.annulled)
        result += _rank(
            (rows[pk] for pk in members),
            lambda row: (_is_barred(row), row.annulled, order[row.entry.pk]),
        )
    return result


def _sheets(stage: Stage, matches: list[Record]) -> list[history.Scoresheet]:
    """One for each group, since only group mates can be level with each other."""
    sheet = history.scoresheet(stage, matches)
    if stage.groups == 1:
        return [sheet]
    dealt = groups.split(stage.seeds, stage.groups)
    group_of = {pk: number for number, members in enumerate(dealt) for pk in members}
    meetings = defaultdict(list)
    for meeting in sheet.meetings:
        meetings[group_of[meeting.first]].append(meeting)
    return [
        history.Scoresheet(members, meetings[number], (), sheet.points)
        for number, members in enumerate(dealt)
    ]


def match_points(t: Tournament, match: Record) -> list[float]:
    """A match scores once: a win for the sole best, a draw for each of several."""
    if match.outcome == BYE:
        return [t.points_bye]
    places = parse(match.outcome, len(match.lineup)).places
    best = t.points_win if places.count(1) == 1 else t.points_draw
    return [best if place == 1 else 0 for place in places]


def _tally(stage: Stage, rows: dict[int, Standing], matches: list[Record]) -> None:
    t = stage.tournament
    # Tens of thousands of matches end in a handful of ways.
    alike = defaultdict(list)
    for match in matches:
        if match.outcome != BYE:
            alike[match.outcome, match.results].append(match)
    for (outcome, results), same in alike.items():
        places = parse(outcome, len(same[0].lineup)).places
        games = game_points(results, len(places))
        sides = zip(*(match.lineup for match in same), strict=True)
        scored = zip(sides, places, match_points(t, same[0]), games, strict=True)
        for entries, place, points, game_score in scored:
            for pk, times in Counter(entries).items():
                row = rows[pk]
                row.points += times * points
                row.game_points += times * game_score
                row.played += times
                if place != 1:
                    row.lost += times
                elif places.count(1) == 1:
                    row.won += times
                else:
                    row.drawn += times
    for row in rows.values():
        row.points, row.game_points = total([row.points]), total([row.game_points])


def _rank(
    rows: Iterable[Standing], key: Callable[[Standing], Any], ahead: int = 0
) -> list[Standing]:
    keyed = sorted(((key(row), row) for row in rows), key=lambda pair: pair[0])
    for index, (value, row) in enumerate(keyed):
        level = index > 0 and value == keyed[index - 1][0]
        row.rank = keyed[index - 1][1].rank if level else ahead + index + 1
    return [row for _, row in keyed]


def _is_barred(row: Standing) -> bool:
    """A disqualified player ranks last in the stage they were put out of."""
    return row.entry.status == Entry.Status.DISQUALIFIED and row.entry.left_stage == row.stage


def _note(entry: Entry, annulled: bool = False) -> str:
    if entry.is_active:
        return ""
    said = entry.get_status_display()
    return f"{said} before playing half; these games count for nobody" if annulled else said


def qualifiers(stage: Stage, following: Stage) -> list[int]:
    """The next stage's seeds. Who has left does not qualify; a tie goes to the better seed.

    Someone who qualified and left afterwards keeps the place, or its walkovers would be undone.
    """
    through = set(following.seeds)
    tables: dict[int, list[int]] = defaultdict(list)
    strength = {}
    for row in stage_standings(stage, entries_of(stage.tournament_id)):
        left = row.entry.left_stage
        if left is None or (left >= following.number and row.entry.pk in through):
            tables[row.group].append(row.entry.pk)
            # Groups may differ in size, so across them it is points per match that count.
            strength[row.entry.pk] = row.points / max(row.played, 1)
    return groups.qualify(list(tables.values()), stage.qualifiers or len(stage.seeds), strength)


def explain(stage: Stage, entry: Entry) -> list[tiebreaks.Explanation]:
    """One entrant's tie-breaks, term by term. A term's opponent is an entry id."""
    if stage.is_knockout or stage.is_open_ended:
        return []
    if stage.tournament.variant.seats > 2:
        return explain_tables(stage, entry)
    for sheet in _sheets(stage, history.scored(stage)):
        if entry.pk in sheet.players:
            return tiebreaks.explain(sheet, stage.tiebreaks, entry.pk, swiss=stage.is_swiss)
    return []


def podium(t: Tournament) -> list[Standing]:
    if t.status != Tournament.Status.FINISHED:
        return []
    eligible = (row for row in standings(t) if row.entry.status != Entry.Status.DISQUALIFIED)
    return [row for row in eligible if row.rank <= 3]
