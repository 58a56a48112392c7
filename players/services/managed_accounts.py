"""Who manages which account, and what they may do to it.

Whoever can issue a link or a token for an account can become it. So an organiser manages only
the ordinary accounts that they created, a club's staff only those that were created for the club
or given to it, and only an administrator appoints organisers.
"""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from players.models import Club, Identity, Link, Membership, Player, Preferences
from players.models.player import AFFILIATION
from players.services import keyholders, links, mail, names, tokens
from web.refusals import Refusal

account_suspended = Signal()  # sent once a suspension is stored


def self_or_own_bot(actor: Player, name: str) -> Player:
    """The account named, if it is the person `actor` or one of their bots."""
    if actor.kind != "human":
        raise Refusal(403, "humans_only", "A bot's token cannot do this. Use its owner's.")
    mine = Q(pk=actor.pk) | Q(owner=actor)
    player = Player.objects.called(name).filter(mine, closed_at=None).first()
    if player is None:
        raise Refusal(403, "not_yours", _("That account is neither yours nor one of your bots."))
    return player


def managed_by(actor: Player) -> QuerySet[Player]:
    accounts = Player.objects.filter(closed_at=None).exclude(kind="house")
    if actor.is_superuser:
        return accounts
    theirs = Q(managing_club__in=Club.objects.managed_by(actor))
    if actor.is_organiser:
        theirs |= Q(created_by=actor, managing_club=None) | Q(owner=actor)
    ordinary = accounts.filter(theirs, is_organiser=False, is_superuser=False)
    return ordinary.exclude(pk__in=_roles_beyond(actor).values("player"))


def _roles_beyond(actor: Player) -> QuerySet[Membership]:
    """The roles in clubs that the actor is not above, and would gain by becoming the holder."""
    own, role = Membership.objects.filter(player=actor), Membership.Role
    led = own.filter(role=role.SECRETARY).values("club")
    run = own.filter(role__in=Membership.STAFF).values("club")
    return Membership.objects.helping().exclude(Q(club__in=led) | Q(club__in=run, role=role.HELPER))


def made_by(actor: Player) -> Q:
    """A filter for the accounts that the actor or one of their clubs created, and so knows."""
    return Q(created_by=actor) | Q(managing_club__in=Club.objects.staffed_by(actor))


def is_made_by(actor: Player, player: Player) -> bool:
    if player.managing_club_id is None or player.created_by_id == actor.pk:
        return player.created_by_id == actor.pk
    return Player.objects.filter(made_by(actor), pk=player.pk).exists()


def share_with(actor: Player, club: Club, accounts: QuerySet[Player]) -> None:
    """Give the club those of the accounts that are the actor's own to give, with their bots."""
    own = managed_by(actor).filter(created_by=actor, managing_club=None)
    given = own.filter(Q(pk__in=accounts) | Q(owner__in=accounts))
    keyholders.note_all_so_far(actor, given)
    given.update(managing_club=club)


def require_manager(actor: Player, player: Player) -> None:
    if not managed_by(actor).filter(pk=player.pk).exists():
        raise Refusal(403, "not_yours", f"You do not look after the account {player.name}.")


def signin_link_for(actor: Player, player: Player, *, base: str | None = None) -> str:
    """A new sign-in link, in place of any that was handed out before."""
    with transaction.atomic():
        require_manager(actor, player)
        Link.objects.filter(player=player, purpose=Link.Purpose.SIGNIN).delete()
        keyholders.note_links(actor, [player])
        return links.signin_link(player, base=base)


def token_for(actor: Player, player: Player) -> str:
    """A new token for a bot, in place of all its others."""
    if player.kind != "bot":
        raise Refusal(400, "bots_only", f"{player.name} is a person, and makes their own tokens.")
    with transaction.atomic():
        require_manager(actor, player)
        tokens.tokens_of(player).delete()
        token = tokens.issue_token(player)
        keyholders.note_tokens(actor, {player: token})
        return token


def set_email(actor: Player, player: Player, text: str) -> None:
    """The caller knows that the actor looks after the account."""
    before = player.email
    with transaction.atomic():
        mail.change_email(player, text, vouched=True)
        if player.email not in ("", before):
            keyholders.note_links(actor, [player])


def sign_out_everywhere(actor: Player, player: Player) -> None:
    with transaction.atomic():
        require_manager(actor, player)
        keyholders.sign_out(player)


def set_affiliation(actor: Player, player: Player, values: Mapping[str, str]) -> None:
    """Set some of the `AFFILIATION` fields. Holders cannot, as an arbiter relies on them."""
    require_manager(actor, player)
    Player.objects.filter(pk=player.pk).update(**names.clean_affiliation(values))


def affiliations_to_fill(
    actor: Player, listed: Mapping[Player, Mapping[str, str]]
) -> dict[Player, dict[str, str]]:
    """Which of a roster's values to store. Accounts that others manage keep those they have."""
    accounts = managed_by(actor).filter(pk__in=[player.pk for player in listed])
    managed = set(accounts.values_list("pk", flat=True))
    changes: dict[Player, dict[str, str]] = {}
    for player, values in listed.items():
        for field, value in values.items():
            stored = getattr(player, field)
            if value != stored and (player.pk in managed or not stored) and player.kind != "house":
                changes.setdefault(player, {})[field] = value
    return changes


def fill_affiliations(changes: Mapping[Player, Mapping[str, str]]) -> None:
    """Store what `affiliations_to_fill` gave."""
    for field in AFFILIATION:
        changed = [player for player, values in changes.items() if field in values]
        for player in changed:
            setattr(player, field, changes[player][field])
        Player.objects.bulk_update(changed, [field], batch_size=200)


def clear_affiliation(player: Player) -> None:
    """For the holder, who may not want what an organiser's roster put on their account."""
    Player.objects.filter(pk=player.pk).update(**dict.fromkeys(AFFILIATION, ""))


def set_suspended(actor: Player, player: Player, suspended: bool) -> None:
    """A suspended account can neither sign in nor play, and nor can its bots."""
    if actor.pk == player.pk:
        raise Refusal(403, "own_account", "You cannot suspend your own account.")
    with transaction.atomic():
        require_manager(actor, player)
        if not suspended and Player.objects.filter(bots=player, is_active=False).exists():
            detail = f"The owner of {player.name} is suspended. Lift that suspension first."
            raise Refusal(409, "owner_suspended", detail, field="is_active")
        player.is_active, player.suspended_with_owner = not suspended, False
        player.save(update_fields=["is_active", "suspended_with_owner"])
        bots = player.bots.filter(closed_at=None)
        if suspended:
            bots.filter(is_active=True).update(is_active=False, suspended_with_owner=True)
            transaction.on_commit(lambda: account_suspended.send(Player))
        else:
            bots.filter(suspended_with_owner=True).update(
                is_active=True, suspended_with_owner=False
            )


def set_organiser(actor: Player, player: Player, organiser: bool) -> None:
    if not actor.is_superuser:
        raise Refusal(403, "administrators_only", "Only an administrator appoints organisers.")
    if player.kind != "human":
        raise Refusal(400, "invalid_kind", "Only a human can be an organiser.")
    if organiser and player.is_junior:
        raise Refusal(409, "is_junior", "A junior cannot be an organiser.", field="is_organiser")
    if actor.pk == player.pk:
        raise Refusal(403, "own_account", "You cannot change your own role.")
    with transaction.atomic():
        require_manager(actor, player)
        if organiser and (player.managing_club_id or player.created_by_id not in (None, actor.pk)):
            # The creator may hold a link, token or password, which must not gain the new rights.
            make_independent(player)
            mail.change_email(player, "")
            player.set_unusable_password()
            Identity.objects.filter(player=player).delete()
        player.is_organiser = organiser
        player.save(update_fields=["is_organiser", "password"])


def make_independent(player: Player) -> None:
    """Take a person and their bots from their creator, and end the person's links and tokens."""
    if player.is_junior:
        raise Refusal(403, "is_junior", _("A junior's account stays in their club's care."))
    with transaction.atomic():
        theirs = Player.objects.filter(Q(pk=player.pk) | Q(owner=player))
        theirs.update(created_by=None, managing_club=None)
        Link.objects.filter(player=player).delete()
        tokens.tokens_of(player).delete()
        # Whoever looked after the account could sign in to it, and so read the calendar's address.
        Preferences.reset_calendar(player)
    player.created_by = player.managing_club = None
