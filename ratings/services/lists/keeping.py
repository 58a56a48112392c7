"""Setting a rating list up, and who may change it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Model

from games.models.imported import ImportedEvent
from players.models import Player
from ratings.models.lists import RatingList
from ratings.queries import list_games
from web.refusals import Refusal

MOST_EVENTS = 5000


def require_organiser(actor: Player) -> None:
    if not actor.is_organiser:
        raise Refusal(403, "not_an_organiser", "Only an organiser may keep a rating list.")


def require_manager(actor: Player, rating_list: RatingList) -> None:
    """For what a club's staff may do to its list too."""
    if not rating_list.managed_by(actor):
        raise Refusal(403, "not_the_keeper", "Only the keeper of this rating list may do that.")


def require_keeper(actor: Player, rating_list: RatingList) -> None:
    require_manager(actor, rating_list)
    if rating_list.club_id:
        detail = "The site keeps a club's list from its members and games. Change those instead."
        raise Refusal(409, "club_list", detail)


@contextmanager
def locked(list_id: str) -> Iterator[RatingList]:
    """A transaction that holds the list. An update locks its row on both databases."""
    with transaction.atomic():
        found = RatingList.objects.filter(pk=list_id)
        if not found.update(public=F("public")):
            raise Refusal(404, "not_found", "This rating list has been deleted.")
        yield found.select_related("keeper").get()


@contextmanager
def changing(actor: Player, rating_list: RatingList) -> Iterator[RatingList]:
    """Hold the list for its keeper. The draft goes, as it would not show the change."""
    require_keeper(actor, rating_list)
    with locked(rating_list.pk) as held:
        discard_draft(held)
        yield held


def discard_draft(held: RatingList) -> None:
    """For a change that the draft would not show. A club's list is then worked out anew."""
    held.publications.unpublished().delete()
    if held.sources:
        RatingList.objects.filter(pk=held.pk).update(sources="")


def create_list(actor: Player, **settings: Any) -> RatingList:
    require_organiser(actor)
    with transaction.atomic():
        return _set_up(RatingList(keeper=actor), **settings)


def edit_list(actor: Player, rating_list: RatingList, **settings: Any) -> RatingList:
    chooses_events = any(settings.get(field) for field in ("events", "imported_events"))
    if rating_list.club_id and not chooses_events:
        require_manager(actor, rating_list)
        with locked(rating_list.pk) as held:
            return _set_up(held, **settings)
    with changing(actor, rating_list) as held:
        return _set_up(held, **settings)


def delete_list(actor: Player, rating_list: RatingList) -> None:
    with changing(actor, rating_list) as held:
        if held.publications.exists():
            detail = "A list that has been published stays on record. You can make it private."
            raise Refusal(409, "already_published", detail)
        held.delete()


def change_fields(row: Model, changes: dict[str, Any]) -> None:
    """Set the fields of a row that the caller then saves, and refuse a value that does not fit."""
    for field, value in changes.items():
        setattr(row, field, value)
    try:
        row.clean_fields(exclude={field.name for field in row._meta.fields} - changes.keys())
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Refusal(400, "invalid", f"{field}: {messages[0]}", field=field) from None


def _set_up(
    rating_list: RatingList,
    events: Sequence[str] | None = None,
    imported_events: Sequence[int] | None = None,
    **settings: Any,
) -> RatingList:
    change_fields(rating_list, settings)
    if events is not None:
        _require_among("events", events, list_games.open_to(rating_list.keeper))
        rating_list.events = list(dict.fromkeys(events))
    rating_list.save()
    if imported_events is not None:
        _require_among("imported_events", imported_events, list_games.imported_events())
        rating_list.imported_events.set(ImportedEvent.objects.filter(pk__in=imported_events))
    return rating_list


def _require_among(field: str, ids: Sequence[Any], choices: Any) -> None:
    if len(set(ids)) > MOST_EVENTS:
        raise Refusal(400, "invalid", f"A list takes at most {MOST_EVENTS:,} {field}.", field=field)
    if unknown := set(ids) - set(choices.filter(pk__in=ids).values_list("pk", flat=True)):
        detail = (
            f"There is no event {str(min(unknown))[:20]!r} that this list can take. It takes "
            "events for two players that are public, imported or its keeper's own."
        )
        raise Refusal(400, "unknown_event", detail, field=field)
