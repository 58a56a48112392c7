"""An event's standings and results as tables."""

from collections import defaultdict
from typing import Any

from players.models import Player
from players.models.player import AFFILIATION
from players.services import managed_accounts
from tournaments.models import Entry, MatchGame, Series, Stage, Tournament
from tournaments.queries import standings
from tournaments.queries.events import affiliation_of
from tournaments.queries.season.categories import USUAL_PRIZES, Categories, Category, cut_by
from tournaments.queries.shared_standings import shared_standings
from tournaments.scoring.match_score import game_points
from tournaments.scoring.results import BYE
from web.sheets import Sheet, Value

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def standings_sheet(
    t: Tournament, stage: Stage | None, viewer: Any, category: Category | None = None
) -> Sheet:
    """The event's organiser also gets the emails of the accounts that they look after."""
    rows = cut_by(category, t, shared_standings(t, stage), viewer)
    names = list(dict.fromkeys(name for row in rows for name in row.tiebreaks))
    owners, with_faults = _owners(t), t.hosted or any(row.faults for row in rows)
    teams = _team_names(t)
    emails = _emails(t, viewer) if t.managed_by(viewer) else None
    columns = ["rank", "label", "player", "owner", "status", "stage", "group", "points"]
    columns += ["game_points", "played", "won", "drawn", "lost"]
    names = [name for name in names if name not in columns]
    table: list[list[Value]] = [
        [
            *([row.category_rank] if category else []),
            *(row.rank, row.entry.plain_label, account_name(row.entry), owners.get(row.entry.pk)),
            *(row.entry.status, row.stage, row.group or None, row.points, row.game_points),
            *(row.played, row.won, row.drawn, row.lost),
            *(row.tiebreaks.get(name) for name in names),
            *([] if emails is None else [emails.get(row.entry.player.person_id)]),
            *(text or None for text in (*row.affiliation.values(), row.note)),
            *([row.faults] if with_faults else []),
            *([teams[row.entry.team_id]] if t.teams else []),
        ]
        for row in rows
    ]
    columns += [*names, *([] if emails is None else ["email"]), *AFFILIATION, "note"]
    columns += ["faults"] * with_faults + ["team"] * bool(t.teams)
    return Sheet("Standings", ["category_rank"] * bool(category) + columns, table)


def prizes_sheet(owner: Tournament | Series, rows: list[Any], viewer: Any) -> Sheet:
    table: list[list[Value]] = [
        [
            *(prize.category.key if prize.category else None, row.category_rank, row.rank),
            *(row.entry.plain_label, account_name(row.entry), row.points),
        ]
        for prize in Categories(owner, rows, viewer).prizes(USUAL_PRIZES)
        for row in prize.winners
    ]
    return Sheet(
        "Prizes", ["category", "category_rank", "rank", "label", "player", "points"], table
    )


def _team_names(t: Tournament) -> dict[int | None, str]:
    return dict(t.entered_teams.values_list("pk", "name")) if t.teams else {}


def _owners(t: Tournament) -> dict[int, str]:
    """By entry. An owner's name would give away a bot that is shown under a pseudonym."""
    owned = t.entries.filter(player__owner__isnull=False).select_related("player__owner")
    return {
        entry.pk: owner.name
        for entry in owned
        if (owner := entry.player.shown_owner) and not entry.player.is_hidden
    }


def _emails(t: Tournament, organiser: Player) -> dict[int, str]:
    people = managed_accounts.managed_by(organiser).exclude(email="")
    entered = people.filter(pk__in=t.entries.values("player"))
    owners = people.filter(pk__in=t.entries.values("player__owner"))
    return dict((entered | owners).values_list("pk", "email"))


def account_name(entry: Entry) -> str | None:
    return None if entry.player.closed_at else entry.player.shown_name


def shown_names(t: Tournament) -> list[tuple[object, ...]]:
    """What the active viewer sees of each entrant. It can change without a new revision."""
    entries = standings.opponents_of(t.pk).items()
    return [(pk, e.plain_label, account_name(e), affiliation_of(e)) for pk, e in entries]


def results_sheet(t: Tournament, stage: Stage | None) -> Sheet:
    """A row for each match. The players stand in the order that they move in game 1."""
    seats = t.variant.seats
    entries = standings.opponents_of(t.pk)
    matches = t.matches.filter(stage=stage) if stage else t.matches.all()
    games = defaultdict(list)
    match_games = MatchGame.objects.filter(match__in=matches, void=False).order_by("number")
    for match_id, game_id in match_games.values_list("match", "game"):
        games[match_id].append(game_id)
    place = ("stage__number", "bracket", "group", "round", "number", "venue", "status")
    ordered = matches.order_by("stage__number", "step", "bracket", "number", "board")
    details = {pk: [v or None for v in affiliation_of(e).values()] for pk, e in entries.items()}
    nobody = [None] * len(AFFILIATION)
    table = []
    teams = _team_names(t)
    for pk, board, lineup, results, outcome, winner, decided_by, *where in ordered.values_list(
        "pk", "board", "lineup", "results", "outcome", "winner", "decided_by", *place
    ):
        row: list[Value] = [pk, *(value or None for value in where)]
        points = game_points(results, seats) if any(results) and outcome != BYE else None
        lineup += [None] * (seats - len(lineup))
        for seat, entry in enumerate(map(entries.get, lineup)):
            row += [entry.plain_label, account_name(entry)] if entry else [None, None]
            row.append(points[seat] if points else None)
        row += [account_name(entries[winner]) if winner in entries else None, decided_by or None]
        row += [_spelled(outcome) or None, "; ".join(map(_spelled, results)) or None]
        row.append(" ".join(games[pk]) or None)
        row += [text for one in lineup for text in details.get(one, nobody)]
        if t.teams:
            row += [board, *(one and teams[entries[one].team_id] for one in lineup)]
        table.append(row)
    sides = [
        f"{n}_{what}" for n in _ORDINALS[:seats] for what in ("label", "player", "game_points")
    ]
    columns = ["id", "stage", *place[1:], *sides]
    columns += ["winner", "decided_by", "outcome", "results", "games"]
    columns += [f"{n}_{field}" for n in _ORDINALS[:seats] for field in AFFILIATION]
    columns += ["board", "first_team", "second_team"] * bool(t.teams)
    return Sheet("Results", columns, table)


def _spelled(result: str | None) -> str:
    """With an en dash, as a spreadsheet reads 1-2-3 and 1-0 as dates."""
    return "void" if result is None else result.replace("-", "–")
