"""Who plays on the boards of a stage's team matches, and what those boards add up to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tournaments.formats.snapshot import Pairing
from tournaments.models import Entry, Match, Stage, TeamMatch
from tournaments.queries.outcomes import used_ms
from tournaments.scoring import match_score
from tournaments.scoring.results import BYE
from tournaments.scoring.tally import MatchRecord
from tournaments.teams import boards as pure


class _Board(NamedTuple):
    board: int
    lineup: list[int]
    results: Sequence[str | None] = ()
    status: str = Match.Status.READY


class TeamScores:
    """It reads the players and line-ups once, so make a new one after changing them."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self._games = stage.options["games_per_match"]

    @cached_property
    def _players(self) -> list[Any]:
        entries = Entry.objects.filter(tournament=self.stage.tournament_id)
        ordered = entries.order_by("board_order", "pk")
        return list(ordered.values_list("pk", "team", "status", "player__is_active"))

    @cached_property
    def team_of(self) -> dict[int, int]:
        return {pk: team for pk, team, _, _ in self._players}

    @cached_property
    def _available(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for pk, team, status, active in self._players:
            if status == Entry.Status.ACTIVE and active:
                found[team].append(pk)
        return found

    @cached_property
    def _selections(self) -> dict[tuple[int, int], list[int]]:
        chosen = self.stage.selections.values_list("team", "step", "entries")
        return {(team, step): entries for team, step, entries in chosen}

    def line_up(self, team: int, step: int) -> list[int]:
        """Those of the captain's choice who can still play; failing any, the first who can."""
        available = self._available[team]
        chosen = [pk for pk in available if pk in self._selections.get((team, step), ())]
        return (chosen or available)[: self.stage.tournament.team_rules.boards]

    def seat(self, match: TeamMatch) -> dict[int, list[int]]:
        """The lineup of each board, if the match began now."""
        if not match.has_two_teams:
            return {}
        line_ups = [self.line_up(team, match.step) for team in match.lineup]
        return pure.seat(line_ups, match.first_side)

    def fill(self, matches: Iterable[TeamMatch] | None = None) -> list[TeamMatch]:
        """These team matches, or all of the stage, each with its result."""
        stored = self.stage.matches.order_by("board")
        if matches is None:
            matches = self.stage.team_matches.order_by("round", "bracket", "number")
        else:
            stored = stored.filter(team_match__in=(matches := list(matches)))
        # Read before the boards and the players, so that they are complete for each of these.
        listed = list(matches)
        boards = defaultdict(list)
        for team_match, *values in stored.values_list("team_match", *_Board._fields):
            boards[team_match].append(_Board(*values))
        return [self._score(match, boards[match.pk]) for match in listed]

    def records(self) -> list[MatchRecord]:
        return list(map(_record, self.fill()))

    def afresh(self, pk: int, pairing: Pairing) -> MatchRecord:
        """The record that a team match would have on being paired."""
        match = TeamMatch(pk=pk, **pairing._asdict() | {"step": pairing.step or pairing.round})
        return _record(self._score(match, [_Board(*board) for board in self.seat(match).items()]))

    def supposing(self, board: Match) -> TeamMatch:
        """The board's team match, with results for the board that are not stored."""
        match = self.stage.team_matches.get(pk=board.team_match_id or 0)
        boards = [board if b.pk == board.pk else b for b in match.boards.order_by("board")]
        return self._score(match, boards, boards)

    def record_supposing(self, board: Match) -> MatchRecord:
        return _record(self.supposing(board))

    def _score(
        self, match: TeamMatch, stored: Sequence[_Board | Match], loaded: Sequence[Match] = ()
    ) -> TeamMatch:
        match.stage, match.status = self.stage, Match.Status.WAITING
        if None in match.lineup:
            return match
        if match.is_bye:
            match.outcome, match.winner_id = BYE, match.lineup[0]
            match.status = Match.Status.FINISHED
            return match
        first = match.lineup[0]
        boards = [
            pure.Board(b.board, [int(self.team_of[pk] != first) for pk in b.lineup], b.results)
            for b in stored
        ]
        match.results, result = pure.score(boards, self._games)
        if result is None:
            match.status = _status_of_unfinished(stored)
            return match
        side = result.winner
        if side is None and not result.forfeit and self.stage.rules.eliminates:
            decided = pure.break_tie(boards, self._games) or self._decide(match, loaded)
            side, match.decided_by = decided
        match.outcome, match.status = str(result), Match.Status.FINISHED
        match.winner_id = None if side is None else match.lineup[side]
        return match

    def _decide(self, match: TeamMatch, loaded: Sequence[Match]) -> tuple[int, str]:
        # While a correction seeds the stage anew, its stored matches still have the old teams.
        order = [*self.stage.seeds, *match.lineup]
        seeds = [order.index(team) for team in match.lineup]
        if self.stage.options["decider"] != "less_time":
            return match_score.decide(seeds, None)
        spent = dict.fromkeys(match.lineup, 0)
        for board in loaded or match.boards.all():
            times = used_ms(board, ruled=range(len(board.results)))
            if times is None:
                return match_score.decide(seeds, None)
            for entry, time in zip(board.lineup, times, strict=True):
                spent[self.team_of[entry]] += time
        return match_score.decide(seeds, list(spent.values()))


def _status_of_unfinished(boards: Sequence[_Board | Match]) -> str:
    if any(board.results or board.status == Match.Status.PLAYING for board in boards):
        return Match.Status.PLAYING
    ready = any(board.status == Match.Status.READY for board in boards)
    return Match.Status.READY if ready else Match.Status.WAITING


def _record(match: TeamMatch) -> MatchRecord:
    place = match.pk, match.bracket, match.group, match.round, match.number, match.lineup
    return MatchRecord(*place, match.results, match.outcome, match.winner_id)
