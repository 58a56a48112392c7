"""Connecting an account to a person at the provider, and ending that."""

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.translation import gettext as _

from players.models import Identity, Player
from players.services import accounts, links
from players.sign_on import matching
from players.sign_on.proof import Proof
from web.refusals import Refusal


@transaction.atomic
def enter(proof: Proof, player: Player) -> None:
    """Connect one of the accounts that the proof opens. Harmless to repeat."""
    _hold(player)
    if player not in matching.options_for(proof).accounts:
        raise not_offered()
    _store(proof, player)


@transaction.atomic
def connect(proof: Proof, player: Player) -> None:
    """For the holder, who is signed in already, and so needs no address that matches."""
    _hold(player)
    if not player.is_active:
        raise not_offered()
    _store(proof, player)


def sign_up(proof: Proof, name: str, display_name: str) -> Player:
    """Of two requests at once, both get the one account that is created."""
    theirs = {"issuer": settings.OIDC_ISSUER, "subject": proof.subject, "signed_up": True}
    try:
        with transaction.atomic():
            if not matching.options_for(proof).may_sign_up:
                raise not_offered()
            player = accounts.create_player(name, display_name=display_name, email=proof.email)
            Identity.objects.create(player=player, email=proof.email, **theirs)
            links.confirm_address(player)
            return player
    except (IntegrityError, Refusal):
        if (earlier := Identity.objects.filter(**theirs).first()) is None:
            raise
    enter(proof, earlier.player)
    return earlier.player


def disconnect(player: Player) -> None:
    if not player.has_usable_password():
        detail = _("Set a password first, or you could not sign in again.")
        raise Refusal(409, "needs_password", detail)
    Identity.objects.filter(player=player).update(subject="", email="", signed_up=False)


def keep_only(player: Player, subject: str) -> bool:
    """End a connection to anyone but this subject. Says whether there was one."""
    others = Identity.objects.filter(player=player).exclude(subject__in=[subject, ""])
    return bool(others.delete()[0])


def not_offered() -> Refusal:
    return Refusal(409, "not_offered", _("That choice is no longer open. Sign in again."))


def _hold(player: Player) -> None:
    # Writing the row makes two requests take turns, on either database.
    Player.objects.filter(pk=player.pk).update(name=F("name"))
    player.refresh_from_db()


def _store(proof: Proof, player: Player) -> None:
    person = {"issuer": settings.OIDC_ISSUER, "subject": proof.subject}
    Identity.objects.filter(player=player).exclude(**person).delete()
    Identity.objects.update_or_create({"email": proof.email, **person}, player=player)
    if proof.email and proof.email == player.email and not player.email_confirmed:
        links.confirm_address(player)
