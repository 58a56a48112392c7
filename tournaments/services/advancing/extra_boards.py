"""An extra board in a round that has begun, for two players who would otherwise sit it out."""

from django.db.models import Max

from players.models import Player
from tournaments.formats.snapshot import Pairing
from tournaments.models import Entry, Match, Stage, Tournament
from tournaments.queries.history import records
from tournaments.services import jobs, rights
from tournaments.services.advancing import fixtures, progress
from tournaments.services.event_log import log
from tournaments.services.locking import managing
from tournaments.services.validation import require_pairing_by_round, why_refused
from web.refusals import Refusal


def free_entries(t: Tournament) -> list[Entry]:
    """Who could take an extra board: latecomers, then the bye, then those who asked to sit out."""
    stage = t.stage()
    if why_refused(_require_under_way, t, stage, stage.rounds_paired):
        return []
    lineups = stage.matches.filter(round=stage.rounds_paired).values_list("lineup", flat=True)
    at_table = {entry: len(lineup) for lineup in lineups for entry in lineup}
    free = [pk for pk in stage.seeds if at_table.get(pk, 0) < 2]
    absent = set(stage.absences.filter(round=stage.rounds_paired).values_list("entry", flat=True))
    active = t.entries.filter(pk__in=free, status=Entry.Status.ACTIVE, player__is_active=True)
    return sorted(
        active.select_related("player"),
        key=lambda entry: (entry.pk in absent, entry.pk in at_table, entry.pk),
    )


def add_board(
    actor: Player,
    tournament: Tournament,
    round: int,
    first: Player,
    second: Player,
    *,
    stage: int | None = None,
) -> Match:
    """The match replaces any bye of theirs in that round. Harmless to repeat."""
    with managing(actor, tournament) as t:
        if first == second:
            raise Refusal(400, "paired_twice", "Name two different players.")
        chosen = t.stage(stage)
        _require_format(t, chosen)
        entries = [rights.entry_of(t, first), rights.entry_of(t, second)]
        lineup, boards = [entry.pk for entry in entries], chosen.matches.filter(round=round)
        theirs = [match for match in boards if set(lineup) & set(match.lineup)]
        if theirs and theirs[0].lineup == lineup:
            return theirs[0]
        _require_under_way(t, chosen, round)
        _require_free(t, chosen, round, entries)
        fixtures.remove_matches([bye.pk for bye in theirs])
        chosen.absences.filter(round=round, entry__in=entries).delete()
        pairing = Pairing(round, _make_room(chosen, round), lineup)
        [match] = fixtures.add_matches(t, chosen, [pairing])
        log(t, actor, "extra_board", match=match)
        progress.advance(t, chosen)
        jobs.serve_event(t.pk)
        return match


def _require_format(t: Tournament, stage: Stage) -> None:
    require_pairing_by_round(stage)
    if t.teams:
        raise Refusal(409, "team_event", "A team event has boards only within its team matches.")


def _require_under_way(t: Tournament, stage: Stage, round: int) -> None:
    _require_format(t, stage)
    rights.require_not_over(t)
    if not 0 < round <= stage.rounds_paired:
        raise Refusal(409, "not_paired", f"Round {round} is not paired yet, so they will be in it.")
    if round < stage.rounds_paired or stage.status != Stage.Status.RUNNING:
        raise Refusal(409, "already_paired", "Only the latest round can get an extra board.")


def _require_free(t: Tournament, stage: Stage, round: int, entries: list[Entry]) -> None:
    free = free_entries(t)
    for entry in entries:
        if not (entry.is_active and entry.player.is_active and entry.pk in stage.seeds):
            raise Refusal(409, "not_playing", f"{entry.player.name} is out of this stage.")
        if entry not in free:
            detail = f"{entry.player.name} already has an opponent in round {round}."
            raise Refusal(409, "paired_twice", detail)
    pair = {entry.pk for entry in entries}
    for match in records(stage):
        if match.played and set(match.lineup) == pair:
            detail = f"They met in round {match.round}, so they cannot have an extra board."
            raise Refusal(409, "already_met", detail)


def _make_room(stage: Stage, round: int) -> int:
    """The number of the new board. A bye that remains moves down, so that it is still the last."""
    boards = stage.matches.filter(round=round)
    last = boards.aggregate(last=Max("number"))["last"] or 0
    bye = boards.filter(number=last).first()
    if bye is None or not bye.is_bye:
        return last + 1
    boards.filter(number=last).update(number=last + 1)
    return last
