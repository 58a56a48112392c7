"""Each summed tie-break as a list of terms, so that a figure and its explanation cannot differ."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, takewhile
from typing import NamedTuple

from games.rules.words import gettext as _
from games.rules.words import gettext_noop, numeral, pgettext
from tournaments.scoring.scoresheet import CardLine, Scoresheet, total

_VOLUNTARY = frozenset({"half_bye", "zero_bye", "forfeit_loss"})

_REAL = gettext_noop("opponent's score")
_ADJUSTED = gettext_noop("opponent's score, with the last rounds they missed counted as draws")
# Translators: {outcome} is a label such as "bye" or "won by forfeit".
_DUMMY = gettext_noop("{outcome}: a dummy opponent with the player's own score")
_CAPPED_AT_DRAWS = gettext_noop(
    "{outcome}: a dummy opponent with the player's own score, capped at a draw in every round"
)
_CAPPED_AT_OPPONENT = gettext_noop(
    "{outcome}: a dummy opponent with the player's own score, "
    "capped at the scheduled opponent's score"
)
# Translators: {note} says where a term of a tie-break comes from. A cut term does not count.
_CUT_LOWEST = gettext_noop("{note}; cut as the lowest")
_CUT_MISSED = gettext_noop("{note}; cut as the lowest of the rounds missed")
_CUT_HIGHEST = gettext_noop("{note}; cut as the highest")


def outcome_label(line: CardLine) -> str:
    return {
        "win": pgettext("a player's round", "win"),
        "draw": pgettext("a player's round", "draw"),
        "loss": pgettext("a player's round", "loss"),
        "forfeit_win": pgettext("a player's round", "won by forfeit"),
        "forfeit_loss": pgettext("a player's round", "lost by forfeit"),
        "pairing_bye": pgettext("a player's round", "bye"),
        "half_bye": pgettext("a player's round", "requested bye"),
        "zero_bye": pgettext("a player's round", "not in this round"),
    }[line.outcome]


class Term(NamedTuple):
    round: int | None
    opponent: int | None
    value: float
    counted: bool = True
    word: Callable[[], str] = str
    """Gives the note. A table sums thousands of terms and shows none, so it waits to be asked."""

    @property
    def note(self) -> str:
        return self.word()


class Scores:
    """A stage's cards with the scores that opponents see.

    With `dummy_opponents`, an unplayed round is scored by article 16.
    """

    def __init__(self, sheet: Scoresheet, dummy_opponents: bool) -> None:
        self.dummy_opponents = dummy_opponents
        self.worth = sheet.points
        self.cards = sheet.cards()
        self.points = {
            player: total(line.points for line in card) for player, card in self.cards.items()
        }
        self.adjusted = {player: self._adjusted(player) for player in self.cards}
        rounds = max((card[-1].round for card in self.cards.values() if card), default=0)
        self.bye_cap = sheet.points.draw * max(sheet.total_rounds, rounds)

    def is_game(self, line: CardLine) -> bool:
        """Without dummy opponents, a forfeit counts as a game."""
        return line.played if self.dummy_opponents else line.opponent is not None

    def _adjusted(self, player: int) -> float:
        """A requested bye counts as a draw if only voluntary unplayed rounds follow it."""
        tail = takewhile(lambda line: line.outcome in _VOLUNTARY, reversed(self.cards[player]))
        extra = [self.worth.draw - line.points for line in tail if line.opponent is None]
        return total([self.points[player], *extra])

    def opposition(self, player: int, line: CardLine) -> tuple[float, str]:
        """The score of the round's opponent, real or dummy, and a message for `_source`."""
        if line.opponent is not None and self.is_game(line):
            score = self.adjusted[line.opponent]
            return score, _REAL if score == self.points[line.opponent] else _ADJUSTED
        if line.opponent is None:
            cap, capped = self.bye_cap, _CAPPED_AT_DRAWS
        else:
            cap, capped = self.adjusted[line.opponent], _CAPPED_AT_OPPONENT
        return (cap, capped) if cap < self.points[player] else (self.points[player], _DUMMY)


def _source(message: str, line: CardLine) -> str:
    return _(message).format(outcome=outcome_label(line))


def buchholz(scores: Scores, player: int) -> list[Term]:
    terms = []
    for line in scores.cards[player]:
        score, message = scores.opposition(player, line)
        terms.append(Term(line.round, line.opponent, score, True, partial(_source, message, line)))
    return terms


def buchholz_cut1(scores: Scores, player: int) -> list[Term]:
    terms = buchholz(scores, player)
    if not terms:
        return terms
    card = scores.cards[player]
    missed = [
        at for at, line in enumerate(card) if scores.dummy_opponents and line.outcome in _VOLUNTARY
    ]
    lowest = min(missed or range(len(terms)), key=lambda at: terms[at].value)
    return _cut(terms, lowest, _CUT_MISSED if missed else _CUT_LOWEST)


def buchholz_median1(scores: Scores, player: int) -> list[Term]:
    terms = buchholz_cut1(scores, player)
    left = [at for at, term in enumerate(terms) if term.counted]
    return _cut(terms, max(left, key=lambda at: terms[at].value), _CUT_HIGHEST) if left else terms


def _cut(terms: list[Term], at: int, message: str) -> list[Term]:
    whole = terms[at]
    terms[at] = whole._replace(counted=False, word=lambda: _(message).format(note=whole.note))
    return terms


def _sonneborn_berger(scores: Scores, player: int, line: CardLine) -> float:
    return line.points and round(line.points * scores.opposition(player, line)[0], 6)


def _describe_product(scores: Scores, player: int, line: CardLine) -> str:
    score, message = scores.opposition(player, line)
    return f"{numeral(line.points)} × {numeral(score)} ({_source(message, line)})"


def progressive(scores: Scores, player: int) -> list[Term]:
    card = scores.cards[player]
    running = accumulate(line.points for line in card)
    return [
        Term(line.round, line.opponent, round(score, 6), True, lambda: _("score after this round"))
        for line, score in zip(card, running, strict=True)
    ]


def _describe(scores: Scores, player: int, line: CardLine) -> str:
    if not line.played:
        return outcome_label(line)
    # Translators: {outcome} is the label "win", "draw" or "loss".
    message = _("{outcome}, moving first") if line.moved_first else _("{outcome}, moving second")
    return message.format(outcome=outcome_label(line))


@dataclass(frozen=True)
class _EachRound:
    """A term for each round, all counted, so that the figure can do without the wording."""

    value: Callable[[Scores, int, CardLine], float]
    note: Callable[[Scores, int, CardLine], str] = _describe

    def __call__(self, scores: Scores, player: int) -> list[Term]:
        value, note = partial(self.value, scores, player), partial(self.note, scores, player)
        return [
            Term(line.round, line.opponent, float(value(line)), True, partial(note, line))
            for line in scores.cards[player]
        ]


def _played_win(scores: Scores, player: int, line: CardLine) -> bool:
    return scores.is_game(line) and line.outcome in ("win", "forfeit_win")


sonneborn_berger = _EachRound(_sonneborn_berger, _describe_product)
wins = _EachRound(lambda scores, _, line: line.points >= scores.worth.win)
games_won = _EachRound(_played_win)
wins_as_second_mover = _EachRound(
    lambda scores, player, line: _played_win(scores, player, line) and not line.moved_first
)
game_points = _EachRound(lambda scores, _, line: line.game_points)

Terms = Callable[[Scores, int], list[Term]]


def figure(terms: Terms, scores: Scores, player: int) -> float:
    """The sum of the counted terms."""
    if isinstance(terms, _EachRound):
        value = terms.value
        return total([value(scores, player, line) for line in scores.cards[player]])
    return total(term.value for term in terms(scores, player) if term.counted)
