"""What files call a win rule and an opening procedure. No format has agreed names for them."""

import re

from games.records.record import RuleClaim
from games.rules import Variant
from games.rules.procedures.registry import PROCEDURES
from games.rules.registry import WIN_RULES


def rule_name(variant: Variant) -> str:
    """Such as "renju" or "renju Soosyrv-8"."""
    procedure = variant.procedure
    return f"{variant.rule} {procedure.english_label}" if procedure else variant.rule


def claim_of(text: str, shown: str) -> RuleClaim:
    """Only a name that leaves no doubt makes a claim. A number is the Gomocup protocol's."""
    name, rules = " ".join(text[:60].lower().split()), WIN_RULES.values()
    first_word, _, rest = name.partition(" ")
    named = [
        r.name for r in rules if first_word == r.name or (r.aliases and re.match(r.aliases, name))
    ]
    # A later rule is the more particular, as in "freestyle renju".
    meant = tuple(named[-1:])
    if not meant and re.match("go-?moku", name):
        meant = tuple(rule.name for rule in rules if not rule.has_fouls)
    openings = tuple(
        p.name
        for p in PROCEDURES.values()
        if re.match(p.aliases, name) or re.match(p.aliases, rest)
    )
    return RuleClaim(shown, meant, openings)
