"""Whether someone who is about to be added may be there already.

`players.likeness` finds names that look the same. This casts a wider net, as a wrong guess costs
only a question: it also finds a typo, another order of the words, and a name that is cut short.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from django.db.models import QuerySet

from players import visibility
from players.likeness import look
from players.models import Player
from players.rosters.names import name_key, words_of
from web.refusals import Refusal
from web.text import to_ascii

T = TypeVar("T", bound=Hashable)

REASONS = {
    "same_name": "Has the same name.",
    "similar_name": "Has a similar name.",
    "same_address": "Has the same email address.",
}
_MOST_NAMED = 10
# One letter makes another name of one that is shorter than this: Jan and Ian.
_SHORTEST_WITH_TYPO = 6


class Duplicate(NamedTuple):
    player: Player
    reason: str  # a key of REASONS

    @property
    def why(self) -> str:
        return REASONS[self.reason]


def near_duplicates(name: str, email: str, among: QuerySet[Player]) -> list[Duplicate]:
    """The people in `among` whom this name or address may mean, the likeliest first.

    An account that is hidden from the active viewer is never found. Nor is one found by an address
    that its holder typed and nobody confirmed.
    """
    visible = Player.objects.visible_to(visibility.viewer())
    people = visible.filter(pk__in=among.values("pk"), kind=Player.Kind.HUMAN, is_active=True)
    everyone = list(people.order_by("pk"))
    alike = set(SimilarNames((one.label, one) for one in everyone).like(name))
    email, found = email.strip().lower(), []
    for one in everyone:
        if one in alike:
            same = name_key(one.label) == name_key(name)
            found.append(Duplicate(one, "same_name" if same else "similar_name"))
        elif one.has_trusted_address(email):
            found.append(Duplicate(one, "same_address"))
    return sorted(found, key=lambda each: list(REASONS).index(each.reason))[:_MOST_NAMED]


def require_no_duplicate(
    name: str, email: str, among: QuerySet[Player], confirm: bool | Collection[str] = False
) -> None:
    """Refuse with a question, unless `confirm` is true or names every account that is found.

    With names, a form that is sent twice asks again, as it then finds its own first account.
    """
    if confirm is True:
        return
    found = near_duplicates(name, email, among)
    if any(one.name not in (confirm or ()) for one, _ in found):
        named = ", ".join(f"{one.label} ({one.name})" for one, _ in found)
        raise Refusal(
            409,
            "needs_confirmation",
            f"This may be someone who has an account: {named}. Confirm that it is someone else.",
            duplicates=[
                {"player": one.name, "label": one.label, "reason": reason} for one, reason in found
            ],
        )


class SimilarNames(Generic[T]):
    """Things filed by a person's name. A look-up takes as long among thousands as among ten."""

    def __init__(self, named: Iterable[tuple[str, T]] = ()) -> None:
        self._whole: dict[str, list[T]] = defaultdict(list)
        self._short: dict[str, list[T]] = defaultdict(list)
        self._typos: dict[str, list[T]] = defaultdict(list)
        for name, thing in named:
            self.add(name, thing)

    def add(self, name: str, thing: T) -> None:
        for index, keys in zip((self._whole, self._short, self._typos), _keys(name), strict=True):
            for key in keys:
                index[key].append(thing)

    def like(self, name: str) -> Iterator[T]:
        """The likeliest first, and some more than once.

        Two names that are only short for the same, as Sam Lee and Sam Ray are, do not match.
        """
        whole, short, typos = _keys(name)
        pairs = ((self._whole, whole), (self._typos, typos))
        for index, keys in (*pairs, (self._short, whole), (self._whole, short)):
            for key in sorted(keys):
                yield from index.get(key, ())


def _keys(name: str) -> tuple[set[str], set[str], set[str]]:
    """The name's spellings; its short forms; and its spellings less any one letter.

    Two spellings share one of the last kind if a letter was dropped, added, changed or moved.
    """
    words = [word for word in words_of(to_ascii(name)) if not word.isdigit()]
    # Pupil 1 and Pupil 2 are two people.
    number = "".join(re.findall(r"\d", name))
    orders = {"".join(order) for order in (words, words[::-1], sorted(words))} - {""}
    short = set()
    if len(words) > 1:
        first, last = words[0], words[-1]
        short = {first, first + last, first + words[1], first[0] + last, first + last[0]}
    long_enough = [order for order in orders if len(order) >= _SHORTEST_WITH_TYPO]
    typos = {order[:at] + order[at + 1 :] for order in long_enough for at in range(len(order) + 1)}
    whole = {order + number for order in orders} | {f" {look(name) or name}"}
    return whole, {key + number for key in short}, {key + number for key in typos}
