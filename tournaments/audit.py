"""For `inarow verify`: work each event out again from its games, and name what differs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from django.db.models import Prefetch
from django.db.models.functions import Coalesce

from games.models import Delivery, Game, Seat
from tournaments.models import Booking, Entry, Match, MatchGame, Stage, Tournament
from tournaments.queries import history
from tournaments.queries.outcomes import result_of, starting_order, winning_side
from tournaments.queries.standings import competitors_of, qualifiers
from tournaments.scoring import match_score
from tournaments.scoring.results import BYE, parse
from tournaments.scoring.tally import MatchRecord
from tournaments.teams import boards as team_boards

_CHUNK = 2000
# A merge moves entries and seats at different moments, and may leave an entry with the duplicate.
_ACCOUNT = Coalesce("player__merged_into", "player")


def differences() -> Iterator[str]:
    pending = set(Delivery.objects.filter(subscriber="tournaments").values_list("game", flat=True))
    started = Tournament.objects.exclude(status=Tournament.Status.OPEN).select_related("variant")
    for t in started.order_by("pk").iterator():
        stages = list(t.stages.all())
        for stage, following in zip(stages, [*stages[1:], None], strict=True):
            for fault in (*_of_matches(t, stage, pending), *_of_stage(t, stage, following)):
                yield f"Tournament {t.pk}, stage {stage.number}: {fault}"
            for fault in _of_boards(stage) if t.teams else ():
                yield f"Tournament {t.pk}, stage {stage.number}: {fault}"
        if t.hosted:
            yield from (f"Tournament {t.pk}: {fault}" for fault in _of_submissions(t))


def _of_submissions(t: Tournament) -> Iterator[str]:
    versions = dict(Entry.everyone.filter(tournament=t).values_list("player", "hosted_version"))
    seats = Seat.objects.filter(game__event=t.pk, controller="host", player__kind="bot")
    for player, version in seats.order_by().values_list("player", "version").distinct():
        if version != (fixed := versions.get(player)):
            yield f"account {player} played {version}, but its entry has {fixed or 'none'}."


def _of_boards(stage: Stage) -> Iterator[str]:
    """Whoever plays must be seated for their own team, in its order and from the top board."""
    order = list(stage.tournament.entries.order_by("board_order", "pk").values_list("pk", "team"))
    for match in stage.team_matches.prefetch_related("boards"):
        stored = {board.board: board.lineup for board in match.boards.all()}
        playing = {entry for lineup in stored.values() for entry in lineup}
        line_ups = [
            [pk for pk, of in order if of == team and pk in playing] for team in match.lineup
        ]
        if stored != (team_boards.seat(line_ups, match.first_side) if match.has_two_teams else {}):
            yield f"the boards of team match {match.pk} are not in its teams' board order."


def _of_matches(t: Tournament, stage: Stage, pending: set[str]) -> Iterator[str]:
    players = dict(Entry.everyone.filter(tournament=t).values_list("pk", _ACCOUNT))
    games = MatchGame.objects.select_related("game").defer("game__moves", "game__board")
    matches = stage.matches.prefetch_related(
        Prefetch("games", games),
        Prefetch(
            "games__game__seats",
            Seat.objects.only("game", "index", "starting_seat", "place").annotate(account=_ACCOUNT),
        ),
        Prefetch("bookings", Booking.objects.all()),
    )
    for match in matches.order_by("pk").iterator(_CHUNK):
        faults = [*_of_games(match, players, pending), *_of_score(match), *_of_bookings(t, match)]
        yield from (f"match {match.pk} {fault}." for fault in faults)


def _of_games(match: Match, players: dict[int, int], pending: set[str]) -> Iterator[str]:
    size, stored = len(match.lineup), dict(enumerate(match.results))
    with_game = set()
    for match_game in match.games.all():
        game = match_game.game
        if not match_game.void:
            with_game.add(match_game.number)
        if game.pk in pending:
            continue
        seats: Any = game.seats.all()
        started = starting_order(match.lineup, match_game.number)
        seated = [started[seat.starting_seat] for seat in seats] if len(seats) == size else []
        if [players.get(entry) for entry in seated] != [seat.account for seat in seats]:
            yield f"has other players than its game {game.pk}"
            continue
        if (game.status == Game.Status.PLAYING) != (match.live_number == match_game.number):
            yield f"is {match.status}, but its game {game.pk} is {game.status}"
        counted, actual = (
            None if match_game.void else stored.get(match_game.number),
            result_of(game, seated, match.lineup),
        )
        if counted != actual:
            yield f"counts game {game.pk} as {counted}, but it is {actual}"
    for number, text in stored.items():
        if text and number not in with_game and not parse(text, size).forfeit:
            yield f"has the result {text} without a game"


def _of_score(match: Match) -> Iterator[str]:
    outcome, winner = "", None
    if match.is_bye and match.lineup[0] is not None:
        outcome, winner = BYE, match.lineup[0]
    elif None not in match.lineup:
        cut_short = match.stage.rules.has_queue and match.outcome
        rules = match_score.MatchRules(games=len(match.results)) if cut_short else match.rules
        if result := match_score.score(match.results, rules).result:
            side, _ = winning_side(match, result)
            outcome, winner = str(result), None if side is None else match.lineup[side]
    if (outcome, winner) != (match.outcome, match.winner_id):
        yield (
            f"is stored as {match.outcome!r}, won by entry {match.winner_id}; "
            f"its results give {outcome!r}, won by entry {winner}"
        )
    if bool(outcome) != (match.status == Match.Status.FINISHED):
        yield f"is {match.status}, which its results do not bear out"


def _of_bookings(t: Tournament, match: Match) -> Iterator[str]:
    rules, playing = match.stage.rules, match.status == Match.Status.PLAYING and not match.relayed
    played_out = playing and rules.is_timed and t.status == Tournament.Status.FINISHED
    over = match.status == Match.Status.FINISHED or (t.status in Tournament.OVER and not played_out)
    over |= rules.single_games and match.status == Match.Status.WAITING
    expected = {entry: playing for entry in match.lineup if entry is not None and not over}
    if {each.entry_id: each.slot is not None for each in match.bookings.all()} != expected:
        yield f"is {match.status}, but its players' bookings say otherwise"


def _of_stage(t: Tournament, stage: Stage, following: Stage | None) -> Iterator[str]:
    if stage.rules.open_ended or t.status == Tournament.Status.CANCELLED:
        return
    matches = history.records(stage)
    if stage.status == Stage.Status.WAITING:
        yield from ["it has matches before its start."] * bool(matches)
        return
    yield from _of_layout(stage, matches)
    finished = stage.status == Stage.Status.FINISHED
    played_out = all(match.outcome for match in matches)
    if finished and not played_out:
        yield "it is finished, with matches still open."
    if not finished and played_out and stage.rounds_paired == stage.rounds:
        yield "all its matches are over, but it is not finished."
    if following is None:
        if finished != (t.status == Tournament.Status.FINISHED):
            yield f"it is {stage.status}, but the event is {t.status}."
    elif following.seeds != (qualifiers(stage, following, competitors_of(t)) if finished else []):
        yield "the next stage's seeds are not its qualifiers."


def _of_layout(stage: Stage, matches: list[MatchRecord]) -> Iterator[str]:
    if stage.rules.follows_results:
        wanted = stage.rules.pairings(history.snapshot(stage, matches))
        stored = {(match.bracket, match.round, match.number): match.lineup for match in matches}
        if {each.position: each.lineup for each in wanted} != stored:
            yield "the bracket is not the one that its results give."
        return
    by_round = defaultdict(list)
    for match in matches:
        by_round[match.round].append(match.lineup)
    for number, boards in by_round.items():
        paired = Counter(entry for lineup in boards for entry in lineup)
        if any(times > 1 for entry, times in paired.items() if entry not in stage.references):
            yield f"someone is paired twice in round {number}."
    if stage.rules.has_fixed_schedule:
        schedule = stage.rules.pairings(replace(history.outline(stage), rounds_paired=0))
        for number, pairings in groupby(schedule, lambda each: each.round):
            if number <= stage.rounds_paired and by_round[number] != [p.lineup for p in pairings]:
                yield f"round {number} is not as its schedule has it."
