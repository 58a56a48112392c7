"""A game's place in its match, and how the match stands, in a player's words."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tournaments.models import Entry, Match
from tournaments.queries.matches import MatchRow
from tournaments.scoring import match_score
from tournaments.scoring.results import parse

# Each of these is by what decides a match that ends level.
_IF_LEVEL = {
    "higher_seed": gettext_lazy("If it ends level, the higher seed wins."),
    "less_time": gettext_lazy("If it ends level, whoever used less time wins."),
}
_WINS_LEVEL = {
    "higher_seed": gettext_lazy("It ended level, so {name} wins the match on seed."),
    "less_time": gettext_lazy("It ended level, so {name} wins the match on time."),
}
_OUT_LEVEL = {
    "higher_seed": gettext_lazy("It ended level, so {name} is out on seed."),
    "less_time": gettext_lazy("It ended level, so {name} is out on time."),
}


def game_title(match: Match, number: int) -> str:
    """Empty for the only game of a match. `number` counts from 0."""
    rules = match.rules
    if number >= rules.games:
        title = _("play-off game {number} of {games}")
        return title.format(number=number - rules.games + 1, games=rules.playoff_games)
    if rules.games == 1:
        return ""
    return _("game {number} of {games}").format(number=number + 1, games=rules.games)


def state_of(row: MatchRow) -> list[str]:
    """What the score alone does not say."""
    match, rules = row.match, row.match.rules
    if match.status == Match.Status.FINISHED:
        return _outcome(row)
    coming = match_score.score(match.results, rules).next_game
    if not rules.needs_winner or coming is None:
        return []
    said = [_("A level match goes to a play-off.")] if coming == rules.games else []
    if coming == rules.games + rules.playoff_games - 1:
        said.append(str(_IF_LEVEL[match.stage.options["decider"]]))
    return said


def _outcome(row: MatchRow) -> list[str]:
    match, winner = row.match, row.winner
    forfeit = parse(match.outcome, len(row.entries)).forfeit
    if not match.rules.needs_winner and match.rules.games == 1:
        return []
    if winner is None:
        return [_("The match was forfeited.") if forfeit else _("The match is drawn.")]
    wins = _("{name} wins the match by forfeit.") if forfeit else _("{name} wins the match.")
    won = wins.format(name=winner.label)
    if not match.rules.needs_winner:
        return [won]
    [loser] = [entry for entry in row.entries if entry and entry != winner]
    how = match.decided_by
    if not _plays_on(loser, match):
        return [won, _OUT_LEVEL[how].format(name=loser.label)] if how else [won]
    return [
        _WINS_LEVEL[how].format(name=winner.label) if how else won,
        _("{name} plays on in another match.").format(name=loser.label),
    ]


def _plays_on(loser: Entry, match: Match) -> bool:
    """In the losers' bracket, in a second grand final or for third place."""
    later = match.stage.matches.filter(step__gt=match.step, lineup__icontains=str(loser.pk))
    return any(loser.pk in lineup for lineup in later.values_list("lineup", flat=True))
