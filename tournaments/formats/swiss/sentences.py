"""How a Swiss is paired, in sentences for players. A method is `dutch`, `matching` or `hand`."""

from collections.abc import Mapping, Sequence
from typing import Any

from games.rules.words import commas, ngettext, numeral
from games.rules.words import gettext as _
from tournaments.formats.swiss.rounds import DUTCH_MAX_PLAYERS, DUTCH_SECONDS


def not_dutch(values: Mapping[str, Any]) -> str:
    """Why a round was paired by the matching, and what that cost."""
    said = [_why_not_dutch(values["why"])]
    if rematches := values["rematches"]:
        sentence = ngettext(
            "It has {count} rematch, the fewest possible.",
            "It has {count} rematches, the fewest possible.",
            rematches,
        )
        said.append(sentence.format(count=numeral(rematches, ",")))
    if values["repeated_bye"]:
        said.append(_("The bye goes to a player who has already scored without playing."))
    return " ".join(said)


def _why_not_dutch(why: str) -> str:
    return {
        "large_field": ngettext(
            "Paired by weighted matching, not by the FIDE Dutch rules: "
            "the field has more than {players} player.",
            "Paired by weighted matching, not by the FIDE Dutch rules: "
            "the field has more than {players} players.",
            DUTCH_MAX_PLAYERS,
        ),
        "time_limit": ngettext(
            "Paired by weighted matching, not by the FIDE Dutch rules: "
            "they took more than {seconds} second.",
            "Paired by weighted matching, not by the FIDE Dutch rules: "
            "they took more than {seconds} seconds.",
            int(DUTCH_SECONDS),
        ),
        "no_legal_pairing": _(
            "Paired by weighted matching, not by the FIDE Dutch rules: "
            "they allow no pairing of this round."
        ),
        "engine_failed": _(
            "Paired by weighted matching, not by the FIDE Dutch rules: "
            "the program that applies them failed."
        ),
    }[why].format(players=DUTCH_MAX_PLAYERS, seconds=numeral(DUTCH_SECONDS))


def pairing_rules(
    rounds: int | None, methods: Mapping[int, str], next_field: int | None
) -> list[str]:
    coming = ""
    if next_field is not None:
        coming = "dutch" if next_field <= DUTCH_MAX_PLAYERS else "matching"
    used = {*methods.values(), coming} - {""}
    if used in ({"dutch"}, {"matching"}):
        rules = [_length(rounds, used.pop())]
    else:
        rules = [_length(rounds, "mixed")]
        for method in dict.fromkeys(methods.values()):
            rules.append(_paired([n for n in methods if methods[n] == method], method))
        if coming == "dutch":
            rules.append(_("The other rounds pair players of like score by the FIDE Dutch rules."))
        elif coming:
            rules.append(_("The other rounds pair players of like score by weighted matching."))
    if coming == "matching":
        large = ngettext(
            "The matching is used for fields of more than {count} player.",
            "The matching is used for fields of more than {count} players.",
            DUTCH_MAX_PLAYERS,
        )
        rules.append(large.format(count=DUTCH_MAX_PLAYERS))
    elif coming:
        rules.append(_("A round that is paired in another way says so, and why."))
    return rules


def _length(rounds: int | None, method: str) -> str:
    if not rounds:
        return {
            "dutch": _(
                "Rounds to suit the field, pairing players of like score by the FIDE Dutch rules."
            ),
            "matching": _(
                "Rounds to suit the field, pairing players of like score by weighted matching."
            ),
            "mixed": _("Rounds to suit the field of a Swiss."),
        }[method]
    return {
        "dutch": ngettext(
            "{count} round, pairing players of like score by the FIDE Dutch rules.",
            "{count} rounds, pairing players of like score by the FIDE Dutch rules.",
            rounds,
        ),
        "matching": ngettext(
            "{count} round, pairing players of like score by weighted matching.",
            "{count} rounds, pairing players of like score by weighted matching.",
            rounds,
        ),
        "mixed": ngettext("{count} round of a Swiss.", "{count} rounds of a Swiss.", rounds),
    }[method].format(count=rounds)


def _paired(numbers: Sequence[int], method: str) -> str:
    *others, last = numbers
    if not others:
        return {
            "dutch": _("Round {round} was paired by the FIDE Dutch rules."),
            "matching": _("Round {round} was paired by weighted matching."),
            "hand": _("Round {round} was paired by the organiser."),
        }[method].format(round=last)
    return {
        # Translators: {others} is a list of the rounds' numbers, and {last} one more.
        "dutch": _("Rounds {others} and {last} were paired by the FIDE Dutch rules."),
        "matching": _("Rounds {others} and {last} were paired by weighted matching."),
        "hand": _("Rounds {others} and {last} were paired by the organiser."),
    }[method].format(others=commas(others), last=last)
