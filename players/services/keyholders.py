"""Who else was given a way into an account, so that it can be taken from just them.

The site cannot tell whether a link was used by the member or by whoever printed it. So once a
person's account has been signed in to, its password, sessions and tokens may all be a keyholder's.
"""

from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import F, Q, QuerySet
from knox.models import AuthToken

from players.models import Identity, Keyholder, Link, Player, Preferences
from players.services import tokens


def note_links(holder: Player, people: Iterable[Player]) -> None:
    """The holder was shown these people's sign-in links, or chose where such a link is mailed."""
    Keyholder.objects.bulk_create(
        Keyholder(holder=holder, account=person) for person in people if person != holder
    )


def note_tokens(holder: Player, shown: Mapping[Player, str]) -> None:
    Keyholder.objects.bulk_create(
        Keyholder(holder=holder, account=bot, token_id=tokens.id_of(token))
        for bot, token in shown.items()
        if bot.owner_id != holder.pk
    )


def note_all_so_far(holder: Player, accounts: QuerySet[Player]) -> None:
    """For accounts that the holder has looked after alone, and may have any key to."""
    others = accounts.exclude(owner=holder)
    people = others.filter(kind=Player.Kind.HUMAN).values_list("pk", "created_at")
    issued = AuthToken.objects.filter(user__in=others).values_list("user", "token_key")
    Keyholder.objects.bulk_create(
        [
            *(Keyholder(holder=holder, account_id=pk, since=since) for pk, since in people),
            *(Keyholder(holder=holder, account_id=pk, token_id=key) for pk, key in issued),
        ]
    )


def maybe_used(among: QuerySet[Player]) -> QuerySet[Keyholder]:
    """The keys by which their holders may have got into the accounts of people among these."""
    used = Q(account__last_login__gte=F("since")) | ~Q(token_id="")
    return Keyholder.objects.filter(used, account__in=among.filter(kind=Player.Kind.HUMAN))


@transaction.atomic
def take_keys(holder: Player, among: QuerySet[Player]) -> list[Player]:
    """End the holder's ways into these accounts. Returns the people whom that signs out."""
    keys = holder.keys_held.filter(account__in=among)
    Link.objects.filter(player__in=keys.values("account"), email="").delete()
    AuthToken.objects.filter(user__in=among, token_key__in=keys.values("token_id")).delete()
    reached = maybe_used(among).filter(holder=holder).values("account")
    people = list(among.filter(pk__in=reached).order_by("pk"))
    for person in people:
        sign_out(person)
    keys.delete()
    return people


@transaction.atomic
def sign_out(player: Player) -> None:
    """End every way in but a link that was mailed to the account's present address."""
    player.set_unusable_password()  # A session lasts only while the password's hash stays.
    player.last_login = None  # They need a link again, as one who never signed in does.
    player.save(update_fields=["password", "last_login"])
    Link.objects.filter(player=player, email="").delete()
    Identity.objects.filter(player=player).delete()
    accounts = [player, *player.bots.all()]
    AuthToken.objects.filter(user__in=accounts).delete()
    Keyholder.objects.filter(account__in=accounts).delete()
    Preferences.reset_calendar(player)
