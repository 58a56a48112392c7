"""Who may know of an account: a listed one is public, and an unlisted one a 404 to outsiders.

Where an outsider is shown something that an unlisted account took part in, a pseudonym stands in
for it. Each request activates its viewer, as Django does its time zone. With none active, as in a
task, the viewer is an outsider, so a forgotten activation hides too much and never too little.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from web.kept_sql import kept_sql

T = TypeVar("T")

PSEUDONYM_PREFIX = "unlisted-"

# Higher apps add functions here. Each gives queries for the ids of more accounts that a viewer may
# see, none of them null. The queries are kept, so they may depend only on who the viewer is.
acquaintances: list[Callable[[Any], list[QuerySet[Any, Any]]]] = []
# Each of these gives a filter for the bots whose owners a viewer must not learn.
anonymous_bots: list[Callable[[Any], Q]] = []


def known_to(viewer: Any) -> Q:
    """A filter for the accounts that the viewer may see even when they are unlisted."""
    if not viewer.is_authenticated:
        return Q(pk__in=[])
    if viewer.is_superuser:
        return Q(pk__isnull=False)
    return Q(pk__in=_known_accounts(viewer.pk, viewer.owner_id, viewer.created_by_id))


@kept_sql
def _known_accounts(
    pk: int, owner_id: int | None, created_by_id: int | None
) -> list[QuerySet[Any, Any]]:
    accounts = get_user_model().objects
    viewer = accounts.model(pk=pk, owner_id=owner_id)
    return [
        accounts.filter(pk__in=[viewer.person_id, created_by_id or pk]).values("pk"),
        accounts.filter(Q(owner=viewer.person_id) | Q(created_by=pk)).values("pk"),
        *(way for through in acquaintances for way in through(viewer)),
    ]


class _Viewing:
    def __init__(self, viewer: Callable[[], Any]) -> None:
        self.viewer = viewer
        # By viewer, because a request's user changes when its token is read or it signs in.
        self._known: dict[int, set[int]] = {}
        self.remembered: dict[tuple[Any, ...], Any] = {}

    def knows(self, player_id: int) -> bool:
        viewer = self.viewer()
        if not viewer.is_authenticated or viewer.is_superuser:
            return bool(viewer.is_superuser)
        if viewer.pk not in self._known:
            unlisted = get_user_model().objects.filter(known_to(viewer), listed=False)
            self._known[viewer.pk] = set(unlisted.values_list("pk", flat=True))
        return player_id in self._known[viewer.pk]


_OUTSIDER = _Viewing(AnonymousUser)
_viewing = ContextVar("viewing", default=_OUTSIDER)


@contextmanager
def seen_by(viewer: Callable[[], Any]) -> Iterator[None]:
    token = _viewing.set(_Viewing(viewer))
    try:
        yield
    finally:
        _viewing.reset(token)


def viewer() -> Any:
    return _viewing.get().viewer()


def knows(player_id: int) -> bool:
    """Whether the active viewer may see this unlisted account."""
    return _viewing.get().knows(player_id)


def once_per_viewer(function: Callable[..., T], *args: Any) -> T:
    """`function(*args)`, worked out once in a request. With no viewer active, nothing is kept."""
    viewing = _viewing.get()
    if viewing is _OUTSIDER:
        return function(*args)
    key = (viewing.viewer().pk, function, *args)
    if key not in viewing.remembered:
        viewing.remembered[key] = function(*args)
    return viewing.remembered[key]


def hides_owner(bot_id: int) -> bool:
    """Whether the active viewer knows this bot by its own name only."""
    return bot_id in once_per_viewer(_anonymous_to_viewer)


def anonymous_to(viewer: Any) -> Q:
    """A filter for the bots that the viewer knows by their own names only."""
    anonymous = Q(pk__in=[])
    for through in anonymous_bots:
        anonymous |= through(viewer)
    return anonymous & ~Q(owner=viewer.person_id) if viewer.is_authenticated else anonymous


def _anonymous_to_viewer() -> set[int]:
    return set(get_user_model().objects.filter(anonymous_to(viewer())).values_list("pk", flat=True))


def pseudonym(player_id: int) -> str:
    return f"{PSEUDONYM_PREFIX}{player_id}"


def pseudonymous_label(player_id: int) -> str:
    return _("Unlisted player {number}").format(number=player_id)
