"""Finding players by what people type: an account name, or the name that tables show.

An account name always wins, so a display name cannot take over another's account name. Accounts
that are hidden from the active viewer are never found or mentioned.
"""

import re
from collections.abc import Callable
from typing import Any

from django.db.models import Case, Q, QuerySet, When
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from players import visibility
from players.likeness import look, tagged_name, told_apart
from players.models import Player
from players.rosters.names import name_key
from web.refusals import Refusal
from web.wording import commas

_LONGEST = 200
_MOST_OFFERED = 10

# Higher apps add functions here. Each gives a filter for accounts that the viewer sees by a name.
other_names: list[Callable[[Any, str], Q]] = []


def candidates(text: str) -> list[Player]:
    """The open accounts that `text` can mean."""
    text = " ".join(text[:_LONGEST].split())
    name = tagged_name(text)
    if player := Player.objects.find(name or text):
        return [player]
    if name or not look(text):
        return []
    alike = _visible().filter(label_look__in=_looks(text))
    # Lookalike letters only narrow the search: Ali is not All.
    if found := [player for player in alike if name_key(player.label) == name_key(text)]:
        return found
    viewer = visibility.viewer()
    return [player for named in other_names for player in _visible().filter(named(viewer, text))]


def find(text: str) -> Player | None:
    """The account that `text` means. Refused if it can mean several."""
    found = candidates(text)
    if len(found) > 1:
        offered = commas(told_apart(one.label, one.name, True) for one in found[:_MOST_OFFERED])
        detail = _("Several players are called {name}: {players}. Give the account name.")
        raise Refusal(400, "ambiguous_player", detail.format(name=repr(text[:60]), players=offered))
    return found[0] if found else None


def meant(text: str) -> Player:
    """As `find`, but a name that means nobody is refused too."""
    return find(text) or Player.objects.named(text)


def all_meant(text: str) -> list[Player]:
    """The players in a list with commas, or with only spaces between exact account names."""
    parts = [part.strip() for part in re.split("[,;]", text) if part.strip()]
    words = [word.lower() for part in parts for word in part.split()]
    called = _visible().alias(folded=Lower("name")).filter(folded__in=words)
    accounts = {player.name.lower(): player for player in called}
    # One name may hold a comma too: `Müller, Jörg`.
    two_parts = len(parts) == 2 and not all(part.lower() in accounts for part in parts)
    if two_parts and text.count("@") < 2 and (player := _one_with_comma(text)):
        return [player]
    # `Jane Smith` must not be taken for two strangers who are called jane and smith.
    exact = {player.name for player in accounts.values()}
    found: list[Player] = []
    for part in parts:
        if part.lower() in accounts or exact.issuperset(part.split()):
            found += [accounts[word] for word in part.lower().split()]
        else:
            found.append(meant(part))
    return found


def matching(text: str, field: str = "") -> Q:
    """A filter for a search box: each word is part of the account name or of the display name.

    `field` leads to the account, as in "player__". The caller leaves out hidden accounts.
    """
    if name := tagged_name(text.strip()):
        return Q(**{f"{field}name__iexact": name})
    every_word = Q()
    for word in _words(text):
        anywhere = Q(**{f"{field}name__icontains": word})
        for key in _looks(word):
            anywhere |= Q(**{f"{field}label_look__contains": key})
        every_word &= anywhere
    return every_word or Q(pk__in=[])


def best_matches(text: str, most: int) -> list[Player]:
    """The accounts that are `matching`: whole names first, then those that begin so."""
    key, looks = look(text), _looks(text)
    closeness = Case(
        When(name__iexact=text, then=0),
        When(Q(label_look__in=looks) | Q(name_look__in=looks), then=1),
        When(Q(label_look__startswith=key) | Q(name_look__startswith=key), then=2),
        default=3,
    )
    return list(_visible().filter(matching(text)).order_by(closeness, "name")[:most])


def is_part_of(text: str, name: str) -> bool:
    """As `matching`, for a name that is not an account's own."""
    words, whole = _words(text), look(name)
    return bool(words) and all(any(key in whole for key in _looks(word)) for word in words)


def _words(text: str) -> list[str]:
    return list(filter(look, text[:_LONGEST].replace(",", " ").split()))


def _one_with_comma(text: str) -> Player | None:
    """The list `ada, Sam (@sam)` ends in a tag too, so the text before a tag must be its label."""
    player = find(text)
    untagged = text.rpartition("(@")[0]
    return None if player and untagged and look(untagged) != player.label_look else player


def _looks(text: str) -> set[str]:
    # A few Greek and Cyrillic letters have one look as capitals and another when small.
    return {look(text), look(text.title())} - {""}


def _visible() -> QuerySet[Player]:
    return Player.objects.visible_to(visibility.viewer()).filter(is_active=True).order_by("pk")
