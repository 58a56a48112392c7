"""Where an event's results put it, worked out in memory from its formats.

`services.advancing.progress` stores a forecast. The preview of a correction only words one.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from django.db.models import Q

from tournaments import store
from tournaments.formats.snapshot import Pairing, Position, Snapshot
from tournaments.models import Entry, Match, Stage, Tournament
from tournaments.queries import history
from tournaments.queries.outcomes import rescore
from tournaments.queries.standings import competitors_of, qualifiers
from tournaments.queries.team_scores import TeamScores
from tournaments.scoring.results import BYE
from tournaments.scoring.tally import MatchRecord
from web.time import now


class FreshMatch(NamedTuple):
    """A match or team match that is added, or a stored one that starts afresh."""

    stored_id: int
    """0 for one that is added."""
    pairing: Pairing
    walkover: bool


class Forecast:
    """It changes the event and its stages in memory, and lists what else would change."""

    def __init__(self, t: Tournament, *, pair: bool | None = None) -> None:
        """`pair` says whether a round that is due is asked for. By default the event does."""
        self.t, self._pair = t, t.advance == Tournament.Advance.AUTO if pair is None else pair
        self.fresh: dict[Stage, dict[Position, FreshMatch]] = {}
        self.removed: set[int] = set()
        self.changed: set[Stage] = set()
        self.taken_back: list[Stage] = []
        self.withdrawn: list[Entry] = []
        """Closed or suspended accounts that would otherwise have qualified."""
        self.to_pair: Stage | None = None
        self._matches: dict[Stage, dict[Position, MatchRecord]] = {}
        self._team_scores = cache(TeamScores)

    @cached_property
    def leavers(self) -> dict[int, Any]:
        """The competitors that cannot play."""
        if self.t.teams:
            return self.t.entered_teams.exclude(status=Entry.Status.ACTIVE).in_bulk()
        return self.players_out

    @cached_property
    def players_out(self) -> dict[int, Entry]:
        out = ~Q(status=Entry.Status.ACTIVE) | Q(player__is_active=False)
        return Entry.everyone.filter(out, tournament=self.t).select_related("player").in_bulk()

    @cached_property
    def _stages(self) -> list[Stage]:
        return list(self.t.stages.order_by("number"))

    def suppose(self, stage: Stage, match: Match) -> None:
        """Work out what follows from `match`, whose new results are not stored."""
        # While other matches are open, nothing follows, and a large stage need not be read.
        if stage.rules.open_ended or (
            not stage.rules.follows_results and store.has_unfinished(stage, except_for=match.pk)
        ):
            return
        stored, position = self._of(stage), Position(match.bracket, match.round, match.number)
        if match.board:
            stored[position] = TeamScores(stage).record_supposing(match)
        else:
            stored[position] = stored[position]._replace(
                results=tuple(match.results), outcome=match.outcome, winner_id=match.winner_id
            )
        self.advance(stage)

    def begin(self, stage: Stage, seeds: list[int]) -> None:
        """Freeze the seeds and lay out the first matches."""
        history.open_stage(stage, seeds)
        self.changed.add(stage)
        self.t.current_stage = stage.number
        if stage.rules.has_fixed_schedule:
            part, stage.rounds_paired = stage.rules.next_part(history.outline(stage))
            for pairing in part:
                self._put(stage, pairing)
        self.advance(stage)

    def advance(self, stage: Stage) -> None:
        if stage.rules.open_ended or self.t.status == Tournament.Status.CANCELLED:
            return
        while stage.rules.follows_results and not self._pair_until_walkover(stage):
            pass
        if stage in self._matches:
            played_out = all(match.outcome for match in self._of(stage).values())
        else:
            played_out = not store.has_unfinished(stage)
        if played_out and stage.rules.is_over(self._snapshot(stage, [])):
            self.finish(stage)
            return
        if stage.status == Stage.Status.FINISHED:
            self._take_back_after(stage)
            stage.status = Stage.Status.RUNNING
            self.changed.add(stage)
        if played_out and stage.rules.pairs_by_round and self._pair:
            self.to_pair = stage

    def finish(self, stage: Stage) -> None:
        """Close a stage, and seed the next from it. After a correction, seed the next again."""
        stage.status = Stage.Status.FINISHED
        self.changed.add(stage)
        if stage.number == len(self._stages):
            if self.t.status != Tournament.Status.FINISHED:
                self.t.status, self.t.finished_at = Tournament.Status.FINISHED, now()
            return
        following = self._stages[stage.number]
        seeds = self._qualify(stage, following)
        if following.status != Stage.Status.WAITING:
            if seeds == following.seeds:
                return
            if following.rules.follows_results and len(seeds) == len(following.seeds):
                # Only the matches whose players change are lost.
                following.seeds = seeds
                self.changed.add(following)
                self.advance(following)
                return
            self._take_back_after(stage)
        self.begin(following, seeds)

    def _of(self, stage: Stage) -> dict[Position, MatchRecord]:
        if stage not in self._matches:
            records = history.records(stage)
            self._matches[stage] = {Position(m.bracket, m.round, m.number): m for m in records}
        return self._matches[stage]

    def _snapshot(self, stage: Stage, matches: Iterable[MatchRecord]) -> Snapshot:
        left = {pk: e.status for pk, e in self.leavers.items() if e.left_stage == stage.number}
        return replace(
            history.snapshot(stage, list(matches)),
            left=frozenset(left),
            disqualified=frozenset(pk for pk in left if left[pk] == Entry.Status.DISQUALIFIED),
        )

    def _pair_until_walkover(self, stage: Stage) -> bool:
        """False if it gave a walkover, after which the pairings have to be worked out again.

        Later matches wait for that, because the walkover may leave them the players that they have.
        """
        stored, walkover_step = self._of(stage), None
        pairings = stage.rules.pairings(self._snapshot(stage, stored.values()))
        wanted = {p.position: p for p in sorted(pairings, key=lambda p: p.step or p.round)}
        for position, each in wanted.items():
            step, known = each.step or each.round, stored.get(position)
            if walkover_step not in (None, step):
                break
            if (known is None or known.lineup != each.lineup) and self._put(stage, each):
                walkover_step = step
        if walkover_step is None:
            self._remove(stage, stored.keys() - wanted.keys())
        return walkover_step is None

    def _put(self, stage: Stage, pairing: Pairing) -> bool:
        """Start a match afresh. True if it is a walkover."""
        stored, at = self._of(stage), pairing.position
        pk = stored[at].id if at in stored else 0
        if self.t.teams:
            stored[at] = self._team_scores(stage).afresh(pk, pairing)
        else:
            stored[at] = self._afresh(stage, pk, pairing)
        walkover = stored[at].outcome not in ("", BYE)
        self.fresh.setdefault(stage, {})[at] = FreshMatch(pk, pairing, walkover)
        return walkover

    def _afresh(self, stage: Stage, pk: int, pairing: Pairing) -> MatchRecord:
        match = Match(stage=stage, **pairing._asdict())
        if None not in match.lineup and match.is_bye:
            match.outcome, match.winner_id = BYE, match.lineup[0]
        elif None not in match.lineup and not self.leavers.keys().isdisjoint(match.lineup):
            rescore(match, lambda: self.leavers)
        place = pk, match.bracket, match.group, match.round, match.number, match.lineup
        return MatchRecord(*place, tuple(match.results), match.outcome, match.winner_id)

    def _remove(self, stage: Stage, positions: Iterable[Position]) -> None:
        for position in list(positions):
            self.removed |= {self._of(stage).pop(position).id} - {0}
            self.fresh.get(stage, {}).pop(position, None)

    def _qualify(self, stage: Stage, following: Stage) -> list[int]:
        """The qualifiers, after withdrawing each closed or suspended account among them."""
        entries = competitors_of(self.t) | self.leavers
        while True:
            snapshot = self._snapshot(stage, self._of(stage).values())
            seeds = qualifiers(stage, following, entries, snapshot)
            new = set(seeds).difference(following.seeds)
            gone = [entry for pk, entry in self.leavers.items() if pk in new and entry.is_active]
            if not gone:
                return seeds
            self.withdrawn += gone
            for entry in gone:
                entry.status, entry.left_stage = Entry.Status.WITHDRAWN, self.t.current_stage

    def _take_back_after(self, stage: Stage) -> None:
        """Take back every later stage, with all that was played in it."""
        self.taken_back = self._stages[stage.number :]
        self.changed.update(self.taken_back)
        for later in self.taken_back:
            self._remove(later, self._of(later))
            later.status, later.seeds, later.rounds_paired = Stage.Status.WAITING, [], 0
            later.rounds = later.options.get("rounds")
        for entry in self.leavers.values():
            entry.left_stage = entry.left_stage and min(entry.left_stage, stage.number + 1)
        self.t.current_stage = stage.number
        if self.t.status == Tournament.Status.FINISHED:
            self.t.status, self.t.finished_at = Tournament.Status.RUNNING, None
