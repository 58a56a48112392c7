"""What a change of results would do to its match and to the event. Nothing is written here."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field

from games.models import Game
from tournaments.models import Entry, Match, MatchGame, TeamMatch, Tournament
from tournaments.queries import outcomes
from tournaments.queries.forecast import Forecast
from tournaments.queries.standings import competitors_of, opponents_of
from tournaments.queries.team_scores import TeamScores
from tournaments.scoring.match_score import marks
from tournaments.scoring.results import parse
from tournaments.services.matchplay import match_games

Results = list[str | None]
Changes = Mapping[int, str | None]
"""The new result of each game that changes, by its number. None voids the game."""


@dataclass(frozen=True)
class Affected:
    id: int
    title: str
    players: list[str]
    """Account names, as the match stood before."""
    labels: list[str]
    results: list[str | None]
    stage: int
    bracket: str
    round: int

    def __str__(self) -> str:
        return f"{self.title} ({' – '.join(self.labels)})" if self.labels else self.title


@dataclass(frozen=True)
class Preview:
    """What a change of results would do."""

    old: Results
    new: Results
    voided: list[Affected]
    """Other matches, begun or played, that are lost."""
    changed: list[Affected]
    """Other matches whose players change."""
    lines: list[str]
    games_lost: list[str] = field(default_factory=list)
    """Those of `lines` that name a game of this match which is voided or stopped."""

    @property
    def needs_confirmation(self) -> bool:
        return bool(self.voided)


def preview(t: Tournament, match: Match, changes: Changes) -> Preview:
    if not changes:
        return Preview(match.results, match.results, [], [], ["Nothing changes."])
    forecast, after = Forecast(copy(t)), copy(match)
    after.results = list(match.results)
    for number, text in changes.items():
        outcomes.set_result(after, number, text)
    outcomes.rescore(after, lambda: forecast.players_out, [n for n in changes if changes[n]])
    forecast.suppose(copy(match.stage), after)
    # Read after the stages, so that it has every seed even if someone has just entered.
    entries = opponents_of(t.pk)
    games = {match_game.number: match_game for match_game in match.games.select_related("game")}
    lost = {
        number
        for number, match_game in games.items()
        if not match_game.void
        and number != after.live_number
        and not _has_game(after, number, changes)
    }
    games_lost = [f"Its game {number + 1} is voided." for number in sorted(lost)]
    stopped = match.live_number != after.live_number and not match.relayed
    if match.live_number is not None and stopped:
        games_lost.append(f"Its game {match.live_number + 1} is being played, and is stopped.")
    if match.board:
        voided, changed, lines = _other_boards(forecast, after, entries)
    else:
        voided, changed, lines = _other_matches(forecast, entries)
    endings = (match_games.how_moves_differ(match, n, changes[n]) for n in games.keys() & changes)
    lines += [f"{ending} They are kept, and your ruling counts." for ending in endings if ending]
    if match.stage.rules.pairs_by_round and match.round < match.stage.rounds_paired:
        lines.append("The rounds already paired stay as they are.")
    elsewhere = MatchGame.objects.filter(
        match__in=[each.id for each in voided], game__rated=True, game__status=Game.Status.FINISHED
    )
    touched = [games[number].game for number in games.keys() & {*lost, *changes}]
    if (
        any(game.rated and game.status == Game.Status.FINISHED for game in touched)
        or elsewhere.exists()
    ):
        lines.append("Ratings are worked out again from the first game that changes.")
    elif any(
        text
        and number < len(after.results)
        and not parse(text, len(match.lineup)).forfeit
        and match_games.would_be_rated(t, match, games.get(number))
        for number, text in changes.items()
    ):
        lines.append("The result is rated.")
    if forecast.t.status != t.status:
        done = forecast.t.status == Tournament.Status.FINISHED
        lines.append("The event finishes." if done else "The event is running again.")
    lines = [_headline(match, after, entries), *games_lost, *lines]
    return Preview(match.results, after.results, voided, changed, lines, games_lost)


def _has_game(after: Match, number: int, changes: Changes) -> bool:
    if number >= len(after.results):
        return False
    if number not in changes:
        return True
    text = changes[number]
    return text is not None and match_games.fits_a_game(parse(text, len(after.lineup)))


def _headline(before: Match, after: Match, entries: dict[int, Entry]) -> str:
    if not after.outcome and after.stage.rules.single_games:
        return f"{after.title} counts for nobody, and is not played again."
    if not after.outcome:
        again = "is open again" if before.outcome else "is not over yet"
        return f"{after.title} {again}, and does not count in the standings until it is."
    if after.winner_id is None:
        if after.rules.needs_winner:
            return f"Both players of {after.title} are out."
        return f"{after.title} has no winner ({after.outcome}); the standings follow."
    if after.winner_id == before.winner_id:
        return f"{entries[after.winner_id].label} still wins {after.title}."
    return f"{entries[after.winner_id].label} wins {after.title}; the standings follow."


def _affected(old: Match, entries: dict[int, Entry]) -> Affected:
    known = [entries[pk] for pk in old.lineup if pk]
    names = [entry.player.name for entry in known], [entry.label for entry in known]
    return Affected(
        old.pk, old.title, *names, old.results, old.stage.number, old.bracket, old.round
    )


def _other_boards(
    forecast: Forecast, after: Match, entries: dict[int, Entry]
) -> tuple[list[Affected], list[Affected], list[str]]:
    """As `_other_matches`. A team match that gets other teams loses all its boards."""
    teams, lines = competitors_of(forecast.t), []

    def named(lineup: list[int | None]) -> str:
        return " – ".join(teams[pk].name if pk else "to be decided" for pk in lineup)

    own = TeamScores(after.stage).supposing(after)
    if own.outcome:
        lines.append(f"{named(own.lineup)} ends {' : '.join(marks('', own.results, 2))}.")
    if own.decided_by:
        lines.append(f"{named([own.winner_id])} wins it by the rules for a level match.")
    fresh = [each for stage in forecast.fresh.values() for each in stage.values()]
    restarted = {each.stored_id: each.pairing.lineup for each in fresh if each.stored_id}
    touched = TeamMatch.objects.filter(pk__in={*restarted, *forecast.removed})
    voided, changed = [], []
    for old in touched.prefetch_related("stage", "boards__stage").order_by("stage", "step", "pk"):
        boards = sorted(old.boards.all(), key=lambda board: board.board)
        lost = [_affected(board, entries) for board in boards if board.begun]
        changed += [_affected(board, entries) for board in boards if not board.begun]
        voided += lost
        lines += [f"{board} is voided, with its games." for board in lost]
        if old.pk in restarted:
            lines.append(f"{old.title} becomes {named(restarted[old.pk])}.")
        else:
            lines.append(f"{old.title} ({named(old.lineup)}) is taken off the schedule.")
    if added := len(fresh) - len(restarted):
        lines.append("1 team match is added." if added == 1 else f"{added} team matches are added.")
    return voided, changed, lines


def _other_matches(
    forecast: Forecast, entries: dict[int, Entry]
) -> tuple[list[Affected], list[Affected], list[str]]:
    """Those voided, those otherwise changed, and all of it in sentences."""
    voided, changed, lines = [], [], []
    fresh = [each for stage in forecast.fresh.values() for each in stage.values()]
    restarted = {each.stored_id: each for each in fresh if each.stored_id}
    touched = Match.objects.prefetch_related("stage").in_bulk({*restarted, *forecast.removed})
    for old in sorted(touched.values(), key=lambda old: (old.stage.number, old.step, old.pk)):
        new = restarted.get(old.pk)
        if new and new.pairing.lineup == old.lineup and not old.begun:
            continue
        affected = _affected(old, entries)
        if old.begun:
            voided.append(affected)
            lines.append(f"{affected} is voided, with its games.")
        else:
            changed.append(affected)
        if new:
            names = (entries[pk].label if pk else "to be decided" for pk in new.pairing.lineup)
            forfeited = ", and is forfeited" * new.walkover
            lines.append(f"{old.title} becomes {' – '.join(names)}{forfeited}.")
        elif not old.begun:
            lines.append(f"{affected} is taken off the schedule.")
    if added := len(fresh) - len(restarted):
        lines.append("1 match is added." if added == 1 else f"{added} matches are added.")
    return voided, changed, lines
