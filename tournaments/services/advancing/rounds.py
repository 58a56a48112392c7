"""The organiser's say in a round: asking for it, pairing it by hand, swapping players."""

from collections import Counter
from collections.abc import Sequence

from players.models import Player
from tournaments import store
from tournaments.formats.snapshot import PairedRound
from tournaments.models import Entry, Match, Round, Stage, Team, Tournament
from tournaments.queries.history import left_out, records
from tournaments.services import jobs, rights
from tournaments.services.advancing import lifecycle, pairing, progress
from tournaments.services.advancing.team_fixtures import fixtures_for
from tournaments.services.event_log import log
from tournaments.services.locking import locked
from tournaments.services.rights import System
from tournaments.services.validation import check_round, require_pairing_by_round
from web.refusals import Refusal

Named = Player | Team
"""A competitor as an organiser names it: an entrant's account, or in a team event a team."""


def pair_round(
    actor: Player | System,
    tournament: Tournament,
    round: int,
    *,
    stage: int | None = None,
    pairs: Sequence[Sequence[Named]] | None = None,
    bye: Named | None = None,
) -> None:
    """Harmless to repeat. Other `pairs` replace a round in which no match has begun."""
    rights.require_manager(actor, tournament)
    if pairs is None and bye is not None:
        raise Refusal(400, "invalid", "To choose the bye, give the pairs too.")
    with locked(tournament) as t:
        require_pairing_by_round(t.stage(stage))
        if t.status == Tournament.Status.OPEN:
            lifecycle.begin(actor, t, pair=False)
        chosen = t.stage(stage)
        check_round(chosen, round)
        if round > chosen.rounds_paired:
            _require_next(t, chosen, round)
        if pairs is not None:
            _pair_by_hand(actor, t, chosen, round, [*pairs, [bye]] if bye else pairs, len(pairs))
        elif round > chosen.rounds_paired:
            progress.request_pairing(chosen, round)


def _require_next(t: Tournament, stage: Stage, round: int) -> None:
    rights.require_not_over(t)
    if stage.status != Stage.Status.RUNNING:
        raise Refusal(409, "stage_not_running", f"Stage {stage.number} is {stage.status}.")
    if round != stage.rounds_paired + 1:
        raise Refusal(409, "round_not_next", f"Pair round {stage.rounds_paired + 1} first.")
    if store.has_unfinished(stage):
        raise Refusal(
            409, "round_unfinished", f"Round {round} needs every earlier result. Enter those first."
        )


def _pair_by_hand(
    actor: Player | System,
    t: Tournament,
    stage: Stage,
    round: int,
    boards: Sequence[Sequence[Named]],
    pair_count: int,
) -> None:
    if any(len(board) != 2 for board in boards[:pair_count]):
        raise Refusal(400, "invalid", "Each pair is a list of two players.")
    entry_ids = dict(t.competitors.values_list("pk" if t.teams else "player", "pk"))
    for player, times in Counter(player for board in boards for player in board).items():
        if times > 1:
            raise Refusal(400, "paired_twice", f"{player.name} is named more than once.")
        if player.pk not in entry_ids:
            raise Refusal(400, "not_entered", f"{player.name} is not entered in this event.")
    lineups = [[entry_ids[player.pk] for player in board] for board in boards]
    old = list(stage.fixtures.filter(round=round))
    if round <= stage.rounds_paired:
        if sorted(match.lineup for match in old) == sorted(lineups):
            return
        _require_changeable(t, stage, round, old)
    _require_everyone(t, stage, round, {entry for lineup in lineups for entry in lineup})
    fixtures_for(t).remove_matches([match.pk for match in old])
    log(t, actor, "paired", round=round)
    pairing.publish(t, stage, round, PairedRound(lineups, Round.BY_HAND, {}))
    _note_rematches(stage, round)


def _note_rematches(stage: Stage, round: int) -> None:
    """The organiser may pair two who have met, but not unawares."""
    matches = records(stage)
    met = {frozenset(match.lineup) for match in matches if match.round < round and match.played}
    again = [m.number for m in matches if m.round == round and frozenset(m.lineup) in met]
    values = {"rematch_boards": again}
    stage.round_set.filter(number=round).update(method=Round.BY_HAND, note_values=values)


def _require_everyone(t: Tournament, stage: Stage, round: int, named: set[int]) -> None:
    expected = set(stage.seeds) - left_out(stage, round)
    for entries, code, fault in (
        (named - expected, "not_playing", "Withdrawn or absent, so not to be paired"),
        (expected - named, "unpaired", "Neither paired nor entered as absent"),
    ):
        if entries:
            listed = t.competitors.filter(pk__in=sorted(entries)[:10])
            names = listed.values_list("name" if t.teams else "player__name")
            raise Refusal(400, code, f"{fault}: {', '.join(name for (name,) in names)}.")


def _require_changeable(t: Tournament, stage: Stage, round: int, matches: list[Match]) -> None:
    rights.require_not_over(t)
    if round != stage.rounds_paired or stage.status != Stage.Status.RUNNING:
        raise Refusal(409, "already_paired", "Only the latest round's pairing can be changed.")
    for match in matches:
        if match.begun:
            raise Refusal(409, "match_begun", f"{match.title} has begun, so its pairing stands.")


def _competitor(t: Tournament, named: Named) -> Entry | Team:
    if isinstance(named, Team):
        return named
    entry = rights.entry_of(t, named)
    rights.require_active_accounts([named])
    return entry


def swap_players(
    actor: Player | System,
    tournament: Tournament,
    round: int,
    first: Named,
    second: Named,
    *,
    stage: int | None = None,
) -> None:
    """Two players trade places in a round, the bye included. Opponents trade sides."""
    rights.require_manager(actor, tournament)
    if first == second:
        raise Refusal(400, "paired_twice", "Name two different players.")
    with locked(tournament) as t:
        chosen = t.stage(stage)
        require_pairing_by_round(chosen)
        one, other = _competitor(t, first), _competitor(t, second)
        trade = {one.pk: other.pk, other.pk: one.pk}
        matches = [m for m in chosen.fixtures.filter(round=round) if trade.keys() & m.lineup]
        for entry, named in ((one, first), (other, second)):
            if not any(entry.pk in match.lineup for match in matches):
                raise Refusal(409, "unpaired", f"{named.name} is not in round {round}.")
        _require_changeable(t, chosen, round, matches)
        for match in matches:
            match.tournament = t
            lineup = [trade.get(entry, entry) for entry in match.lineup]
            fixtures_for(t).change_lineup(t, match, lineup)
        _note_rematches(chosen, round)
        for entry in (one, other):
            if isinstance(entry, Team):
                log(t, actor, "team_swapped", round=round, team=entry.name)
            else:
                log(t, actor, "swapped", round=round, entry=entry)
        progress.advance(t, chosen)
        jobs.serve_event(t.pk)
