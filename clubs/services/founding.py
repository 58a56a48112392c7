"""Founding a club, and changing what it says about itself."""

from typing import Any

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from clubs.services import rating_list, rights
from players.models import Club, Membership, Player
from players.services.names import clean_line
from ratings.models.lists import RatingList
from web.refusals import Refusal, bad_field

NAME_LENGTH, SLUG_LENGTH, DESCRIPTION_LENGTH = 100, 40, 5000
_RESERVED = {"add"}  # the admin's page for a new club


def create_club(actor: Player, name: str, *, slug: str = "", description: str = "") -> Club:
    """The founder becomes its secretary. Without a `slug`, the address follows from the name."""
    if not actor.is_organiser:
        raise Refusal(403, "not_an_organiser", "Only an organiser can found a club.")
    name = _clean_name(name)
    club = Club(
        name=name,
        slug=_clean_slug(slug) if slug else _slug_for(name),
        description=_clean_description(description),
    )
    try:
        with transaction.atomic():
            club.save()
            club.memberships.create(player=actor, role=Membership.Role.SECRETARY)
            rating_list.start_list(club, actor)
    except IntegrityError:
        detail = f"Another club has the address '{club.slug}'. Choose another."
        raise Refusal(409, "slug_taken", detail, field="slug") from None
    return club


def edit_club(actor: Player, club: Club, **changes: Any) -> Club:
    """Change some of `name`, `description` and `ladder_from`."""
    with rights.locked(club):
        rights.require_staff(actor, club)
        club.refresh_from_db()
        name = _clean_name(changes.get("name", club.name))
        # Unless the staff have given the list a name of its own.
        RatingList.objects.filter(club=club, name=club.name).update(name=name)
        club.name = name
        club.description = _clean_description(changes.get("description", club.description))
        club.ladder_from = changes.get("ladder_from", club.ladder_from)
        club.save()
    return club


def _clean_name(name: str) -> str:
    if not (name := clean_line(name, field="name", limit=NAME_LENGTH)):
        raise bad_field("name", "Give the club a name.")
    return name


def _clean_description(description: str) -> str:
    if len(description) > DESCRIPTION_LENGTH:
        raise bad_field("description", f"Write at most {DESCRIPTION_LENGTH:,} characters.")
    return description.strip()


def _clean_slug(slug: str) -> str:
    if slug != slugify(slug) or len(slug) > SLUG_LENGTH:
        detail = f"An address has up to {SLUG_LENGTH} small letters, digits and hyphens."
        raise bad_field("slug", detail)
    if slug in _RESERVED:
        raise bad_field("slug", f"The address '{slug}' is reserved. Choose another.")
    return slug


def _slug_for(name: str) -> str:
    """A taken address is refused and not numbered, so a form sent twice founds one club."""
    slug = slugify(name)[:SLUG_LENGTH].strip("-_")
    if not slug:
        raise bad_field("slug", "This name has no Latin letters. Give the club an address as well.")
    return _clean_slug(slug)
