"""A captain's choice of players for a round."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from players.models import Player
from tournaments.models import Entry, Stage, Team, Tournament
from tournaments.queries.outcomes import can_play
from tournaments.services import jobs, rights
from tournaments.services.advancing import team_fixtures
from tournaments.services.event_log import log
from tournaments.services.locking import locked
from tournaments.services.team_access import require_captain, team_in
from tournaments.services.validation import check_round, invalid
from web.refusals import Refusal
from web.wording import commas

_ROUNDS_OFFERED = 12


def set_line_up(
    actor: Player, team: Team, round: int, entry_ids: Sequence[int], *, stage: int | None = None
) -> None:
    """`entry_ids` are in board order. The round need not be paired yet. Harmless to repeat."""
    with locked(team.tournament_id) as t:
        team, chosen = team_in(t, team.pk), t.stage(stage)
        require_captain(actor, t, team)
        picked = list(entry_ids)
        if team.selections.filter(stage=chosen, step=round, entries=picked).exists():
            return
        require_changeable(t, chosen, team, round)
        _check_players(t, team, picked)
        team.selections.update_or_create(stage=chosen, step=round, defaults={"entries": picked})
        coming = [match for match in team_fixtures.unbegun(chosen, team.pk) if match.step == round]
        team_fixtures.reseat(t, chosen, coming)
        log(t, actor, "line_up", team=team.name, round=round)
        jobs.serve_event(t.pk)


def open_rounds(t: Tournament, team: Team) -> list[int]:
    """The current stage's next rounds for which the team's line-up can be chosen."""
    stage = t.stage()
    if t.status in Tournament.OVER or not team.is_active:
        return []
    if t.status == Tournament.Status.OPEN:
        return [1]
    rounds = [match.step for match in team_fixtures.unbegun(stage, team.pk) if not match.outcome]
    if stage.rules.pairs_by_round and team.pk in stage.seeds:
        rounds += range(stage.rounds_paired + 1, (stage.rounds or 0) + 1)[:1]
    return rounds[:_ROUNDS_OFFERED]


def require_changeable(t: Tournament, stage: Stage, team: Team, round: int) -> None:
    rights.require_not_over(t)
    check_round(stage, round)
    if not team.is_active:
        raise Refusal(409, "withdrawn", _("{team} has left the event.").format(team=team))
    for match in stage.team_matches.filter(step=round).prefetch_related("boards"):
        if team.pk in match.lineup and match.has_two_teams:
            if all(board.outcome for board in match.boards.all()):
                detail = _("{match} is over, so its line-ups stand.").format(match=match.title)
                raise Refusal(409, "match_begun", detail)
            if match.begun:
                detail = _("{match} has begun or been reported, so its line-ups stand.")
                raise Refusal(409, "match_begun", detail.format(match=match.title))


def _check_players(t: Tournament, team: Team, picked: list[int]) -> None:
    boards = t.team_rules.boards
    if not 1 <= len(picked) <= boards:
        detail = ngettext(
            "Choose 1 to {count} player, one for each board.",
            "Choose 1 to {count} players, one for each board.",
            boards,
        )
        raise invalid("players", detail.format(count=boards))
    members: dict[int, Entry] = {entry.pk: entry for entry in team.players}
    if not members.keys() >= set(picked):
        raise invalid("players", _("Choose only players of {team}.").format(team=team))
    for entry in (members[pk] for pk in picked if not can_play(members[pk])):
        raise invalid("players", _("{name} has left the event.").format(name=entry.label))
    in_order = [pk for pk in members if pk in picked]
    if picked != in_order:
        order = commas(members[pk].label for pk in in_order)
        detail = _("A line-up names each player once, and keeps the board order: {order}.")
        raise Refusal(400, "board_order", detail.format(order=order), field="players")
