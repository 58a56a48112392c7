"""What a merge does with the two accounts themselves, their bots and their memberships."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from players.models import Identity, Membership, Merge, Player, Preferences
from players.models.player import AFFILIATION
from players.notifications import preferences
from players.services import accounts, closing, juniors, mail, managed_accounts
from players.services.merge_parts import Part, Preview, fill_blanks

_ROLES = ("organises", "is_organiser", "is_superuser")
_EMAIL = ("email", "email_confirmed", "email_vouched")
_FILLED_IN = (*AFFILIATION, "language", "browser_language")


class Accounts(Part):
    """Whoever could sign in as the duplicate gains no way into the kept account, and vice versa."""

    def describe(self, preview: Preview) -> None:
        kept, duplicate = self.kept, self.duplicate
        self._find_obstacles(preview)
        bots = duplicate.bots.filter(closed_at=None).order_by("name")
        known = set(Player.objects.visible_to(preview.viewer).filter(owner=duplicate))
        preview.name("bots", _("Bots"), (bot.name if bot in known else _("A bot") for bot in bots))
        if duplicate.is_organiser:
            created = Player.objects.filter(created_by=duplicate)
            preview.count("managed_accounts", _("Accounts that it created"), created.count())
        names = {"kept": kept, "duplicate": duplicate, "label": duplicate.display_name}
        preview.notes += [note.format(**names) for note in self._notes()]

    def _notes(self) -> Iterator[str]:
        kept, duplicate = self.kept, self.duplicate
        # Translators: In a merge, {duplicate} and {kept} are the names of two accounts.
        yield _("{duplicate} is closed, and its sign-in links, tokens and sessions end.")
        yield _("A roster that gives the name or address of {duplicate} finds {kept}.")
        if _passes_to_holder(kept, duplicate):
            yield _(
                "No organiser looks after {duplicate}, so none will look after {kept}. It takes "
                "the password and address of {duplicate}, and its own links and tokens end."
            )
        elif self._takes_address:
            yield _("{kept} takes the address of {duplicate}.")
        else:
            yield _("{kept} keeps its own password and address.")
        if duplicate.display_name and not kept.display_name:
            yield _("{kept} takes the display name “{label}”.")
        if duplicate.is_junior:
            yield _("{duplicate} is a junior, so {kept} will be an unlisted junior.")
        elif kept.listed and not duplicate.listed:
            yield _("{duplicate} is unlisted, so {kept} will be unlisted.")

    def _find_obstacles(self, preview: Preview) -> None:
        kept, duplicate = self.kept, self.duplicate
        for account in kept, duplicate:
            if not account.is_active:
                detail = _("{name} is suspended. Lift the suspension first.")
                preview.refuse("suspended", detail.format(name=account))
        if any(getattr(duplicate, role) and not getattr(kept, role) for role in _ROLES):
            detail = _("{duplicate} has a role that {kept} lacks. Appoint {kept} first.")
            preview.refuse("has_role", detail.format(duplicate=duplicate, kept=kept))
        if duplicate.is_junior and kept.organises:
            detail = _("{duplicate} is a junior, which organisers and staff cannot be.")
            preview.refuse("junior", detail.format(duplicate=duplicate))
        if Merge.objects.filter(kept__in=[kept, duplicate], status=Merge.Status.RUNNING).exists():
            detail = _("An earlier merge is still running. Try again in a moment.")
            preview.refuse("merging", detail)

    @property
    def _takes_address(self) -> bool:
        """Whoever chose the address could have a new password mailed to it."""
        same_hands = _same_hands(self.kept, self.duplicate)
        return same_hands and bool(self.duplicate.email) and not self.kept.email

    def begin(self) -> None:
        kept, duplicate = self.kept, self.duplicate
        former = [_trusted_address(account) for account in (duplicate, kept)]
        self._settle_ways_in()
        Merge.objects.filter(duplicate=duplicate).update(
            former_label=duplicate.display_name,
            former_email=next((each for each in former if each and each != kept.email), ""),
        )
        fill_blanks(kept, duplicate, _FILLED_IN)
        if duplicate.is_junior and not kept.is_junior:
            kept.chosen_alias = duplicate.outside_label
        kept.save(update_fields=[*_EMAIL, "password", *_FILLED_IN, "chosen_alias"])
        if kept.is_junior or duplicate.is_junior:
            juniors.make_juniors([kept, duplicate])  # Both, for the sake of their bots.
        accounts.update_profile(
            kept,
            display_name=kept.display_name or duplicate.display_name,
            listed=False if kept.listed and not duplicate.listed else None,
        )
        Player.objects.filter(created_by=duplicate).exclude(pk=kept.pk).update(created_by=kept)
        closing.erase(Player.objects.get(pk=duplicate.pk), merged_into=kept)

    def _settle_ways_in(self) -> None:
        kept, duplicate = self.kept, self.duplicate
        if _passes_to_holder(kept, duplicate):
            managed_accounts.make_independent(kept)
            mail.change_email(kept, "")
            kept.password = duplicate.password
            Preferences.objects.filter(player=kept).delete()
            Preferences.objects.filter(player=duplicate).update(player=kept)
            Preferences.reset_calendar(kept)  # Its organiser may know the address.
        if self._takes_address:
            kept.email = duplicate.email
            if not preferences.of(duplicate).mail:
                preferences.change(kept, mail=False)
        if kept.email == duplicate.email:
            kept.email_confirmed |= duplicate.email_confirmed
            kept.email_vouched |= duplicate.email_vouched
            if Preferences.objects.filter(player=duplicate, mail=False).exists():
                Preferences.objects.update_or_create({"mail": False}, player=kept)

    def left_behind(self) -> list[QuerySet[Any]]:
        return [Merge.objects.filter(duplicate=self.duplicate)]


def _keeper(account: Player) -> tuple[str, int] | None:
    """Who, besides its holder and the administrators, can get into the account."""
    if account.is_organiser:
        return None
    if account.managing_club_id:
        return "club", account.managing_club_id
    return ("organiser", account.created_by_id) if account.created_by_id else None


def _passes_to_holder(kept: Player, duplicate: Player) -> bool:
    """Otherwise an administrator's merge would hand a person's own account to an organiser."""
    return _keeper(kept) is not None and _keeper(duplicate) is None


def _same_hands(kept: Player, duplicate: Player) -> bool:
    """Whether everyone who looks after the duplicate looks after the kept account too."""
    return _keeper(duplicate) in (None, _keeper(kept))


def _trusted_address(account: Player) -> str:
    return account.email if account.email_confirmed or account.email_vouched else ""


class Memberships(Part):
    """In a club that has both, the higher role holds, and the kept account's own details win."""

    def describe(self, preview: Preview) -> None:
        moving = self.duplicate.memberships.select_related("club").order_by("club")
        preview.name("memberships", _("Memberships"), map(_in_words, moving))

    def begin(self) -> None:
        own = {each.club_id: each for each in self.kept.memberships.all()}
        for other in self.duplicate.memberships.filter(club__in=own):
            membership = own[other.club_id]
            membership.role = max(membership.role, other.role, key=Membership.Role.values.index)
            membership.categories = other.categories | membership.categories
            membership.joined_at = min(membership.joined_at, other.joined_at)
            fill_blanks(membership, other, ["starting_rating", "number", "row_digest"])
            other.delete()  # First, since a club has only one secretary.
            membership.save()
        self.duplicate.memberships.update(player=self.kept)


def _in_words(membership: Membership) -> str:
    details = [f"{name}: {value}" for name, value in sorted(membership.categories.items())]
    if membership.starting_rating is not None:
        rating = round(membership.starting_rating)
        details.append(_("Starting rating: {rating}").format(rating=rating))
    return " · ".join([membership.club.name, membership.get_role_display(), *details])


class SignOn(Part):
    """A connection passes on as an address does. This runs before `Accounts` changes the hands."""

    def describe(self, preview: Preview) -> None:
        kept, duplicate, moves = self.kept, self.duplicate, self._moves
        if _is_connected(loser := kept if moves else duplicate):
            preview.notes.append(_("The single sign-on of {account} ends.").format(account=loser))
        if moves and _is_connected(duplicate):
            note = _("{kept} takes the single sign-on of {duplicate}.")
            preview.notes.append(note.format(kept=kept, duplicate=duplicate))

    @property
    def _moves(self) -> bool:
        if _passes_to_holder(self.kept, self.duplicate):
            return True
        has_own = Identity.objects.filter(player=self.kept).exists()
        return _same_hands(self.kept, self.duplicate) and not (has_own or self.kept.organises)

    def begin(self) -> None:
        if self._moves:
            Identity.objects.filter(player=self.kept).delete()
            Identity.objects.filter(player=self.duplicate).update(player=self.kept)


def _is_connected(account: Player) -> bool:
    return any(each.is_connected for each in Identity.objects.filter(player=account))


PARTS = [Memberships, SignOn, Accounts]
