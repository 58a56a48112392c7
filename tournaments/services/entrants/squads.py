"""Entering teams, and changing their players, captain, name and seed."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from players.models import Player
from players.services import names
from tournaments.formats.size import MAX_ENTRIES
from tournaments.models import Entry, Team, Tournament
from tournaments.services import jobs, rights
from tournaments.services.entrants import entries, viewers, withdrawals
from tournaments.services.event_log import log
from tournaments.services.locking import managing
from tournaments.services.team_access import require_teams, team_in
from tournaments.services.validation import check_fields, invalid
from web.refusals import Refusal

MAX_NAME = 60


def finder(t: Tournament) -> Callable[[str], Team]:
    """Finds the event's teams by name, whatever the case."""
    teams = {key_of(team.name): team for team in t.entered_teams.all()}

    def find(name: str) -> Team:
        if key_of(name) not in teams:
            raise Refusal(400, "unknown_team", f"This event has no team {name[:MAX_NAME]!r}.")
        return teams[key_of(name)]

    return find


def key_of(name: str) -> str:
    return " ".join(name.casefold().split())


def clean_name(name: str) -> str:
    try:
        name = names.clean_display_name(name)
    except Refusal as refusal:
        raise invalid("name", refusal.detail) from None
    if not 0 < len(name) <= MAX_NAME:
        raise invalid("name", f"Give the team a name of up to {MAX_NAME} characters.")
    return name


def enter_team(
    actor: Player,
    tournament: Tournament,
    name: str,
    players: Sequence[Player],
    *,
    seed: int | None = None,
    captain: Player | None = None,
) -> Team:
    """`players` are in board order."""
    with managing(actor, tournament) as t:
        team = add_team(actor, t, name, seed=seed, captain=captain)
        _set_players(actor, t, team, players)
        viewers.reset_viewers(t)
        return team_in(t, team.pk)


def add_team(actor: Player, t: Tournament, name: str, **details: Any) -> Team:
    """A team without players. The caller holds the lock, and gives it some."""
    require_teams(t)
    team = Team(tournament=t, name=clean_name(name), **details)
    _check(t, team)
    entries.require_room(t, 1)
    team.save()
    if t.status in Tournament.LIVE:
        first = t.stage(1)
        first.seeds.append(team.pk)
        first.save(update_fields=["seeds"])
        log(t, actor, "team_entered", team=team.name)
    return team


def edit_team(actor: Player, team: Team, **changes: Any) -> Team:
    """Change `name`, `captain`, `seed` or `players`.

    After the start the seed is frozen, and players can only be added at the end of the order.
    """
    with managing(actor, team.tournament) as t:
        team = team_in(t, team.pk)
        before = team.name, team.captain_id, team.players
        if changes.get("seed", team.seed) != team.seed:
            rights.require_open(t)
        team.name = clean_name(changes.get("name", team.name))
        team.seed = changes.get("seed", team.seed)
        team.captain = changes.get("captain", team.captain)
        _check(t, team, appointing=team.captain_id != before[1])
        team.save()
        if "players" in changes:
            _set_players(actor, t, team, changes["players"])
        viewers.reset_viewers(t)
        team = team_in(t, team.pk)
        if t.started_at and before != (team.name, team.captain_id, team.players):
            log(t, actor, "team_edited", team=team.name)
        return team


def _check(t: Tournament, team: Team, *, appointing: bool = True) -> None:
    check_fields(team)
    if team.captain and appointing:
        rights.require_active_accounts([team.captain])
    for other in t.entered_teams.exclude(pk=team.pk).values_list("name", flat=True):
        if key_of(other) == key_of(team.name):
            detail = f"This event already has a team called {other}."
            raise Refusal(409, "already_entered", detail, field="name")


def _set_players(actor: Player, t: Tournament, team: Team, players: Sequence[Player]) -> None:
    if not players:
        raise invalid("players", "A team needs at least one player.")
    require_size(t, team.name, len(players))
    for player, times in Counter(players).items():
        if times > 1:
            raise invalid("players", f"{player.name} is named more than once.")
    taken = t.entries.filter(player__in=players).exclude(team=team)
    for entry in taken.select_related("player", "team")[:1]:
        detail = f"{entry.player.name} already plays for {entry.team}."
        raise Refusal(409, "already_entered", detail, field="players")
    old = [entry.player_id for entry in team.players]
    if t.started_at and [player.pk for player in players[: len(old)]] != old:
        detail = "The board order is fixed at the start. Add players at its end, or withdraw them."
        raise Refusal(409, "already_started", detail, field="players")
    team.members.exclude(player__in=players).delete()
    entries.enter_many(actor, t, [entries.Entrant(player, for_a_team=True) for player in players])
    found = {entry.player_id: entry for entry in t.entries.filter(player__in=players)}
    seat_in_order(t, team, [found[player.pk] for player in players])


def require_size(t: Tournament, name: str, players: int) -> None:
    if players > (most := t.team_rules.size):
        detail = f"{name} would have {players} players. A team has at most {most}, with reserves."
        raise invalid("players", detail)


def seat_in_order(t: Tournament, team: Team, members: Sequence[Entry]) -> None:
    """Make these entries the team's, in this order. The caller holds the lock."""
    newcomers = [entry for entry in members if entry.team_id is None]
    if newcomers:
        rights.require_not_over(t)
        if not team.is_active:
            raise Refusal(409, "withdrawn", f"{team} has left the event. Bring it back first.")
        if t.entries.count() > MAX_ENTRIES:
            detail = f"An event takes at most {MAX_ENTRIES:,} players."
            raise Refusal(409, "tournament_full", detail)
    for order, entry in enumerate(members, 1):
        entry.team, entry.board_order = team, order
    Entry.objects.bulk_update(members, ["team", "board_order"])
    if newcomers and t.started_at:
        withdrawals.field_again(t, t.stage(), team.pk, [])
        jobs.serve_event(t.pk)


def copy_teams(actor: Player, source: Tournament, t: Tournament) -> None:
    """All but the teams and players who left, and closed or suspended accounts."""
    teams = source.entered_teams.select_related("captain").prefetch_related("members__player")
    for old in teams.order_by("pk"):
        kept = [e for e in old.players if (e.is_active or e.missed_check_in) and e.player.is_active]
        if kept:
            captain = old.captain if old.captain and old.captain.is_active else None
            team = add_team(actor, t, old.name, seed=old.seed, captain=captain)
            entrants = [
                entries.Entrant(
                    e.player, None, e.rating, e.alias, provisional=True, for_a_team=True
                )
                for e in kept
            ]
            seat_in_order(t, team, entries.enter_many(actor, t, entrants))
    viewers.reset_viewers(t)
