"""Telling people of pairings, corrections and reports. The caller holds the event's lock."""

from collections.abc import Sequence

from django.db.models import Min

from players.models import Player
from players.notifications.telling import Told, about, mark_read, tell
from tournaments.models import Entry, Match, Report, Team, TeamMatch, Tournament


def paired(t: Tournament, matches: Sequence[Match]) -> None:
    """Tell each person of their next match only, however much of a schedule is stored at once.

    A bot learns of its games by polling, and whoever is paired from a queue is at the screen.
    """
    if t.is_for_bots or not matches or matches[0].stage.rules.open_ended:
        return
    first: dict[int, Match] = {}
    for match in sorted(filter(_is_news, matches), key=lambda match: match.step, reverse=True):
        first |= dict.fromkeys(match.lineup, match)
    people = Entry.objects.filter(pk__in=first, player__kind=Player.Kind.HUMAN)
    told = []
    for entry, player, step in people.values_list("pk", "player", Min("bookings__match__step")):
        match = first[entry]
        if step is None or match.step <= step:
            values = {"match": match.pk, "lineup": match.lineup}
            told.append(Told(player, t.pk, f"{match.pk} {t.revision}", values))
    tell("pairing", told, replace=True)


def _is_news(match: Match) -> bool:
    if match.is_bye:
        return match.stage.rules.pairs_by_round and not match.board
    return None not in match.lineup and match.status != Match.Status.FINISHED


def teams_paired(t: Tournament, matches: Sequence[TeamMatch]) -> None:
    """Tell those who get no board to be told of: a team with a bye, and a captain who only leads.

    Of a schedule that is known in advance, only the first round is news.
    """
    news = {
        team: match
        for match in matches
        if match.has_two_teams or (match.is_bye and match.stage.rules.pairs_by_round)
        if match.step == 1 or not match.stage.rules.has_fixed_schedule
        for team in match.lineup
    }
    told = []
    teams = Team.objects.filter(pk__in=news, status=Entry.Status.ACTIVE)
    for team in () if t.is_for_bots else teams.prefetch_related("members"):
        match = news[team.pk]
        players = {entry.player_id for entry in team.players if entry.is_active}
        people = players | {team.captain_id} if match.is_bye else {team.captain_id} - players
        values = {"team_match": match.pk, "lineup": match.lineup, "team": team.pk}
        told += [Told(pk, t.pk, f"team {match.pk} {t.revision}", values) for pk in people if pk]
    tell("pairing", told, replace=True)


def corrected(
    t: Tournament,
    match: Match,
    old: Sequence[str | None],
    new: Sequence[str | None],
    by: Player | None = None,
) -> None:
    """Tell the match's players, or their owners, apart from whoever made the correction."""
    players = Player.objects.filter(entries__in=match.lineup)
    people = {player.person_id for player in players} - {by and by.pk}
    values = {"match": match.pk, "title": match.title_values, "lineup": match.lineup}
    values |= {"old": list(old), "new": list(new)}
    tell("correction", [Told(pk, t.pk, f"{match.pk} {t.revision}", values) for pk in people])


def reported(report: Report, other: Team) -> None:
    if captain := other.acting_captain:
        _tell_captain(captain, report, "reported", report.team)


def disputed(report: Report, other: Team) -> None:
    answered(report)
    _tell_captain(report.by, report, "disputed", other)


def answered(report: Report) -> None:
    mark_read(about("team_report", report.team_match_id))


def _tell_captain(captain: Player, report: Report, step: str, by: Team) -> None:
    values = {"report": report.pk, "step": step, "team": by.pk}
    told = Told(captain.person_id, report.team_match_id, f"{report.pk} {step}", values)
    tell("team_report", [told], replace=True)
