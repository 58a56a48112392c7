"""One captain reports a team match that was played away, and the other confirms or disputes it."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import alerts
from games.models.actor import Actor
from players.models import Player
from tournaments.log_wording import FROM_THE_CAPTAINS
from tournaments.models import Report, Team, TeamMatch, Tournament
from tournaments.queries.teams.matches import TeamMatchRow, team_match_rows
from tournaments.scoring.results import InvalidResult
from tournaments.scoring.typed import read_result
from tournaments.services import notifying, rights
from tournaments.services.advancing import results
from tournaments.services.event_log import log
from tournaments.services.locking import locked
from tournaments.services.rights import SYSTEM
from tournaments.services.validation import invalid
from web.refusals import Refusal, or_404
from web.time import now
from web.wording import commas

MAX_OBJECTION = 500


def report(actor: Player, match: TeamMatch, boards: Mapping[int, Sequence[str]]) -> bool:
    """Each open board's results, from the side of its first mover. It replaces an earlier report.

    If the other captain has reported the same, that confirms it, and the answer is True.
    """
    with locked(match.tournament_id) as t:
        row = _reload(t, match)
        if not (led := row.led_by(actor)):
            raise Refusal(403, "not_the_captain", _("Only the two captains report a team match."))
        rights.require_not_over(t)
        given, earlier = _read(row, boards), row.report
        if earlier and earlier.results == given:
            if may_answer(actor, row):
                _confirm(actor, t, row, earlier)
                return True
            if earlier.disputed_at is None:
                return False
        Report.objects.filter(team_match=row.match).delete()
        made = Report.objects.create(team_match=row.match, team=led[0], by=actor, results=given)
        notifying.reported(made, _other_team(row, made))
        log(t, actor, "reported", team=led[0].name, team_match=row.match.title_values)
        _wake_captains(row)
        return False


def confirm(actor: Player, match: TeamMatch, report_id: int) -> None:
    """The results then count. `report_id` is of the report that the captain has read."""
    with locked(match.tournament_id) as t:
        row = _reload(t, match)
        if row.report is None and row.match.outcome and row.led_by(actor):
            return
        _confirm(actor, t, row, _to_answer(actor, t, row, report_id))


def dispute(actor: Player, match: TeamMatch, report_id: int, reason: str = "") -> None:
    """Either captain can then report again, or the organiser enters the results."""
    if len(reason) > MAX_OBJECTION:
        detail = ngettext(
            "Keep the reason to {count} character.",
            "Keep the reason to {count} characters.",
            MAX_OBJECTION,
        )
        raise invalid("reason", detail.format(count=MAX_OBJECTION))
    with locked(match.tournament_id) as t:
        row = _reload(t, match)
        seen = _to_answer(actor, t, row, report_id)
        if seen.disputed_at is None:
            seen.disputed_at, seen.objection = now(), reason
            seen.save(update_fields=["disputed_at", "objection"])
            _log(actor, t, row, seen, "disputed", reason)
            notifying.disputed(seen, _other_team(row, seen))
            _wake_captains(row)


def may_answer(actor: Player, row: TeamMatchRow) -> bool:
    """It takes two people, also where one is captain of both teams."""
    seen = row.report
    if seen is None or not _other_team(row, seen).is_led_by(actor):
        return False
    return seen.by.person_id != actor.person_id


def may_settle(actor: Player, t: Tournament, row: TeamMatchRow) -> bool:
    """The other captain or the organiser may, and a helper who is not of the reporting team."""
    if row.report is None:
        return False
    if may_answer(actor, row) or rights.manages(actor, t):
        return True
    own = next(team for team in row.entries if team and team.pk == row.report.team_id)
    people = {row.report.by.person_id, *(entry.player.person_id for entry in own.players)}
    return rights.helps(actor, t) and not own.is_led_by(actor) and actor.person_id not in people


def _wake_captains(row: TeamMatchRow) -> None:
    captains = (team.acting_captain for team in row.entries if team)
    alerts.wake(Actor(captain.person_id) for captain in captains if captain)


def _other_team(row: TeamMatchRow, seen: Report) -> Team:
    return next(team for team in row.entries if team and team.pk != seen.team_id)


def _reload(t: Tournament, match: TeamMatch) -> TeamMatchRow:
    found = t.team_matches.filter(pk=match.pk).first()
    return team_match_rows([or_404(found, _("A correction has removed this team match."))])[0]


def _read(row: TeamMatchRow, boards: Mapping[int, Sequence[str]]) -> dict[str, list[str]]:
    wanted = [board.number for board in row.open_boards]
    if not wanted:
        detail = _("{match} has no board that is played over the board and waits for a result.")
        raise Refusal(409, "nothing_to_report", detail.format(match=row.title))
    if sorted(boards) != wanted:
        detail = _("Give a result for each of these boards, and no other: {boards}.")
        raise invalid("boards", detail.format(boards=commas(wanted)))
    games = row.match.stage.options["games_per_match"]
    if any(len(texts) != games for texts in boards.values()):
        detail = _("Give a result for each game. A board has {count}.")
        raise invalid("boards", detail.format(count=games))
    try:
        return {str(n): [str(read_result(text, 2)) for text in boards[n]] for n in wanted}
    except InvalidResult as error:
        raise Refusal(400, "invalid_result", str(error)) from None


def _to_answer(actor: Player, t: Tournament, row: TeamMatchRow, report_id: int) -> Report:
    if not (rights.helps(actor, t) or row.led_by(actor)):
        raise Refusal(403, "not_the_captain", _("Only the other captain answers a report."))
    if row.report is None or row.report.pk != report_id:
        detail = _("That report has been changed or settled. Look at the match again.")
        raise Refusal(409, "changed", detail)
    if not may_settle(actor, t, row):
        detail = _("The other team's captain has to answer this report.")
        raise Refusal(403, "not_the_captain", detail)
    rights.require_not_over(t)
    return row.report


def _confirm(actor: Player, t: Tournament, row: TeamMatchRow, seen: Report) -> None:
    """A result that is stored already, as by the organiser or a withdrawal, stands."""
    _log(actor, t, row, seen, "confirmed")
    notifying.answered(seen)
    Report.objects.filter(pk=seen.pk).delete()
    for board in row.open_boards:
        if reported := seen.results.get(str(board.number)):
            stored = [*board.row.results, *[None] * len(reported)]
            merged = [known or text for known, text in zip(stored, reported, strict=False)]
            results.enter_results(SYSTEM, board.row.match, merged, reason=FROM_THE_CAPTAINS)


def _log(
    actor: Player, t: Tournament, row: TeamMatchRow, seen: Report, kind: str, reason: str = ""
) -> None:
    log(t, actor, kind, reason=reason, team=seen.team.name, team_match=row.match.title_values)
