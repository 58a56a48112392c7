"""Adding one member, and changing what the list says about them."""

from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from clubs.queries.members import categories_of
from clubs.services import membership, rating_list, rights
from clubs.services.members.details import Categories, clean_member_id, clean_rating
from players.likeness import look
from players.models import Club, Membership, Player
from players.services import accounts, duplicates, juniors, managed_accounts, names
from web.refusals import Refusal, bad_field, or_404


def draft_member(actor: Player, club: Club, name: str, **details: Any) -> Player:
    """An unsaved account in the club's care."""
    return accounts.draft(name, created_by=actor, managing_club=club, email_vouched=True, **details)


def add_newcomer(
    actor: Player,
    club: Club,
    name: str,
    *,
    email: str = "",
    junior: bool = False,
    confirm: bool | Collection[str] = False,
    **details: Any,
) -> Membership:
    """Make an account for someone who has none. `details` are those of `edit_member`.

    If they may have one, this is refused until `confirm` is true or names the accounts found.
    """
    name, email = _clean_name(name), names.clean_email(email)
    with rights.locked(club):
        rights.require_staff(actor, club)
        duplicates.require_no_duplicate(name, email, _likely(actor, club, name, email), confirm)
        account = names.FreeNames().like(name, secret=junior)
        draft = draft_member(actor, club, account, display_name=name, email=email, junior=junior)
        [player] = accounts.create_players([draft])
        club.memberships.create(player=player)
        return edit_member(actor, club, player, **details)


def _likely(actor: Player, club: Club, name: str, email: str) -> QuerySet[Player]:
    """Among strangers only the very name or address counts, as a large site has many near ones."""
    near = Q(pk__in=club.memberships.values("player")) | Q(managing_club=club) | Q(created_by=actor)
    same = Q(label_look=look(name)) | Q(name_look=look(name))
    return Player.objects.filter(near | same | Q(email=email) if email else near | same)


def add_account(actor: Player, club: Club, player: Player, **details: Any) -> Membership | None:
    """None if they have only been invited. A member is not changed by being added again."""
    with rights.locked(club):
        is_member = club.memberships.filter(player=player).exists()
        joined = membership.add_member(actor, club, player)
        return edit_member(actor, club, player, **details) if joined and not is_member else joined


def edit_member(actor: Player, club: Club, player: Player, **changes: Any) -> Membership:
    """Change all that is given, or nothing.

    `member_id`, `starting_rating` and `categories` are the club's own. `name`, `email`, `junior`
    and `alias` are the account's, so the actor must look after it.
    """
    with rights.locked(club):
        rights.require_staff(actor, club)
        found = club.memberships.filter(player=player).select_related("player").first()
        row = or_404(found, "This club has no such member.")
        if "member_id" in changes:
            row.number = clean_member_id(changes["member_id"])
        if "starting_rating" in changes:
            row.starting_rating = clean_rating(changes["starting_rating"])
        if categories := changes.get("categories"):
            row.categories = Categories(categories_of(club)).merged(row.categories, categories)
        row.save(update_fields=["number", "starting_rating", "categories"])
        _edit_account(actor, row.player, changes)
        rating_list.ask_for_update(club)
        return row


def looks_after(actor: Player, player: Player) -> bool:
    return managed_accounts.managed_by(actor).filter(pk=player.pk).exists()


def _edit_account(actor: Player, player: Player, changes: dict[str, Any]) -> None:
    alias = player.outside_label if player.is_junior else ""
    shown = {"name": player.label, "junior": player.is_junior, "alias": alias}
    new = {key: changes[key] for key in shown if changes.get(key, shown[key]) != shown[key]}
    if not (new or "email" in changes):
        return
    if not looks_after(actor, player):
        detail = (
            f"The club does not look after the account {player.name}, so it cannot change its "
            "name or address, or make it a junior's. An administrator can."
        )
        raise Refusal(403, "not_yours", detail)
    if "name" in new:
        accounts.update_profile(player, display_name=_clean_name(new["name"]))
    if "email" in changes:
        managed_accounts.set_email(actor, player, changes["email"])
    if "junior" in new:
        juniors.set_junior(actor, player, new["junior"])
    if "alias" in new:
        juniors.set_alias(actor, player, new["alias"])


def _clean_name(text: str) -> str:
    if not (name := names.clean_line(text, field="name", limit=names.DISPLAY_NAME_LENGTH)):
        raise bad_field("name", "Give the member's name.")
    return name
