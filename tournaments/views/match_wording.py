"""A game's place in its match, and how the match stands, in a player's words."""

from tournaments.models import Entry, Match
from tournaments.queries.matches import MatchRow
from tournaments.scoring import match_score
from tournaments.scoring.results import parse
from tournaments.wording import DECIDED

_DECIDERS = {
    "higher_seed": "the higher seed wins",
    "less_time": "whoever used less time wins",
}


def game_title(match: Match, number: int) -> str:
    """Empty for the only game of a match. `number` counts from 0."""
    rules = match.rules
    if number >= rules.games:
        return f"play-off game {number - rules.games + 1} of {rules.playoff_games}"
    return f"game {number + 1} of {rules.games}" if rules.games > 1 else ""


def state_of(row: MatchRow) -> list[str]:
    """What the score alone does not say."""
    match, rules = row.match, row.match.rules
    if match.status == Match.Status.FINISHED:
        return _outcome(row)
    coming = match_score.score(match.results, rules).next_game
    if not rules.needs_winner or coming is None:
        return []
    said = ["A level match goes to a play-off."] if coming == rules.games else []
    if coming == rules.games + rules.playoff_games - 1:
        said.append(f"If it ends level, {_DECIDERS[match.stage.options['decider']]}.")
    return said


def _outcome(row: MatchRow) -> list[str]:
    match, winner = row.match, row.winner
    forfeit = parse(match.outcome, len(row.entries)).forfeit
    if not match.rules.needs_winner and match.rules.games == 1:
        return []
    if winner is None:
        return ["The match was forfeited." if forfeit else "The match is drawn."]
    won = f"{winner.label} wins the match{' by forfeit' if forfeit else ''}."
    if not match.rules.needs_winner:
        return [won]
    [loser] = [entry for entry in row.entries if entry and entry != winner]
    how, plays_on = DECIDED.get(match.decided_by), _plays_on(loser, match)
    if how and not plays_on:
        return [won, f"It ended level, so {loser.label} is out {how}."]
    said = [f"It ended level, so {winner.label} wins the match {how}." if how else won]
    return [*said, f"{loser.label} plays on in another match."] if plays_on else said


def _plays_on(loser: Entry, match: Match) -> bool:
    """In the losers' bracket, in a second grand final or for third place."""
    later = match.stage.matches.filter(step__gt=match.step, lineup__icontains=str(loser.pk))
    return any(loser.pk in lineup for lineup in later.values_list("lineup", flat=True))
