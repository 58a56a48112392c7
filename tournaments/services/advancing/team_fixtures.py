"""As `fixtures`, for team matches and their boards. The caller holds the event's lock."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from tournaments.formats.snapshot import Pairing
from tournaments.models import Booking, Match, Report, Stage, TeamMatch, Tournament
from tournaments.queries.team_scores import TeamScores
from tournaments.services import notifying
from tournaments.services.advancing import fixtures


def fixtures_for(t: Tournament) -> Any:
    """The keeper of what the event's formats pair: `fixtures`, or the same calls for teams."""
    return TeamFixtures if t.teams else fixtures


class TeamFixtures:
    @staticmethod
    def add_matches(t: Tournament, stage: Stage, pairings: Sequence[Pairing]) -> None:
        matches = [TeamMatch(tournament=t, stage=stage, **p._asdict()) for p in pairings]
        for match in matches:
            match.step = match.step or match.round
        _share_first_moves(stage, matches)
        TeamMatch.objects.bulk_create(matches)
        _add_boards(t, stage, matches)

    @staticmethod
    def change_lineup(t: Tournament, match: TeamMatch, lineup: Sequence[int | None]) -> None:
        """Start a team match afresh with other teams, voiding whatever was played in it."""
        _remove_boards([match.pk])
        match.lineup = list(lineup)
        _share_first_moves(match.stage, [match])
        match.save(update_fields=["lineup", "first_side"])
        _add_boards(t, match.stage, [match])

    @staticmethod
    def remove_matches(match_ids: Sequence[int]) -> None:
        if match_ids:
            _remove_boards(match_ids)
            TeamMatch.objects.filter(pk__in=match_ids).delete()


def reseat(t: Tournament, stage: Stage, matches: Iterable[TeamMatch]) -> None:
    """Bring team matches that have not begun into line with their teams' line-ups.

    Presses of Ready hold, and a board's grace runs on. Otherwise a captain could stall for ever, or
    change a player at the last moment to have the opponent miss the new Ready.
    """
    scores = TeamScores(stage)
    for match in matches:
        stored = {board.board: board for board in stage.matches.filter(team_match=match)}
        wanted = scores.seat(match)
        if wanted == {n: board.lineup for n, board in stored.items() if not board.walkover}:
            continue
        Report.objects.filter(team_match=match).delete()
        bookings = Booking.objects.filter(match__team_match=match)
        pressed = list(bookings.exclude(ready_at_ms=None).values_list("entry", "ready_at_ms"))
        fixtures.remove_matches([stored[number].pk for number in stored.keys() - wanted.keys()])
        for number, lineup in wanted.items():
            if (board := stored.get(number)) is None:
                fixtures.store_new(t, stage, [_board(t, match, number, lineup)])
            elif board.lineup != lineup or board.walkover:
                _change_players(t, board, lineup)
        for entry, moment in pressed:
            bookings.filter(entry=entry).update(ready_at_ms=moment)


def _change_players(t: Tournament, board: Match, lineup: list[int]) -> None:
    grace = {"grace_used_ms": board.grace_used_ms, "grace_since_ms": board.grace_since_ms}
    board.tournament = t
    fixtures.change_lineup(t, board, lineup)
    Match.objects.filter(pk=board.pk, status=Match.Status.READY).update(**grace)


def reseat_with_returners(t: Tournament, stage: Stage, team_id: int) -> None:
    """A team match that the team gave away is played after all, unless later play rests on it."""
    if stage.rules.has_fixed_schedule:
        settled_before = 0
    elif stage.rules.pairs_by_round:
        settled_before = stage.rounds_paired
    else:
        settled_before = max((m.step for m in stage.matches.all() if m.begun), default=0)
    matches = unbegun(stage, team_id)
    reseat(t, stage, [m for m in matches if not m.outcome or m.step >= settled_before])


def overrule_report(board: Match) -> None:
    """A board's results have been set by hand, so what a captain said of it no longer waits."""
    for report in Report.objects.filter(team_match=board.team_match_id) if board.board else ():
        report.results.pop(str(board.board), None)
        if report.results:
            report.save(update_fields=["results"])
        else:
            report.delete()


def unbegun(stage: Stage, team_id: int) -> list[TeamMatch]:
    """The team's matches whose line-ups could still change, each with its result."""
    near = stage.team_matches.filter(lineup__icontains=str(team_id)).order_by("step")
    near = near.select_related("report").prefetch_related("boards")
    theirs = (m for m in near if team_id in m.lineup and m.has_two_teams)
    return TeamScores(stage).fill(match for match in theirs if not match.begun)


def _share_first_moves(stage: Stage, matches: Sequence[TeamMatch]) -> None:
    """In a bracket, board 1 begins for the team that is owed it. Other formats alternate it."""
    if not stage.rules.eliminates:
        return
    earlier = list(stage.team_matches.filter(step__lt=max(match.step for match in matches)))
    lead: Counter[int] = Counter()
    for match in sorted([*earlier, *matches], key=lambda match: match.step):
        if match.has_two_teams:
            if match not in earlier:
                match.first_side = int(lead[match.lineup[0]] > lead[match.lineup[1]])
            lead[match.lineup[match.first_side]] += 1
            lead[match.lineup[1 - match.first_side]] -= 1


def _board(t: Tournament, match: TeamMatch, number: int, lineup: list[int]) -> Match:
    place = {name: getattr(match, name) for name in Pairing._fields} | {"lineup": lineup}
    return Match(
        tournament=t, stage=match.stage, venue=t.venue, team_match=match, board=number, **place
    )


def _add_boards(t: Tournament, stage: Stage, matches: Sequence[TeamMatch]) -> None:
    scores = TeamScores(stage)
    boards = [_board(t, match, *each) for match in matches for each in scores.seat(match).items()]
    fixtures.store_new(t, stage, boards)
    notifying.teams_paired(t, matches)


def _remove_boards(match_ids: Sequence[int]) -> None:
    Report.objects.filter(team_match__in=match_ids).delete()
    boards = Match.objects.filter(team_match__in=match_ids)
    fixtures.remove_matches(list(boards.values_list("pk", flat=True)))
