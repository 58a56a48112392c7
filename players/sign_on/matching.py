"""Which accounts a person from the provider may open.

An account that is connected opens to its subject alone. Any other opens to an address that the
provider has verified and that the account has on better authority than its holder's word.
"""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Q
from django.utils.translation import gettext as _

from players.models import Identity, Merge, Player
from players.sign_on.proof import Proof
from web.refusals import Refusal


@dataclass(frozen=True)
class Options:
    accounts: list[Player]
    may_sign_up: bool

    @property
    def obvious(self) -> Player | None:
        """A junior's account is never obvious, as its address is often a parent's."""
        alone = len(self.accounts) == 1 and not self.accounts[0].is_junior
        return self.accounts[0] if alone else None


def options_for(proof: Proof) -> Options:
    """Refuses, with what to do instead, if there is no option at all."""
    connected = Identity.objects.filter(issuer=settings.OIDC_ISSUER, subject=proof.subject)
    theirs = Q(pk__in=connected.values("player"))
    if proof.email:
        theirs |= Q(email=proof.email) & (Q(email_confirmed=True) | Q(email_vouched=True))
    people = Player.objects.filter(kind=Player.Kind.HUMAN, closed_at=None).order_by("pk")
    found = list(people.filter(theirs).select_related("created_by", "managing_club"))
    accounts = [player for player in found if player.is_active and _opens(proof, player)]
    # A duplicate's address opens nothing, as whoever looked after the duplicate chose it.
    was_merged = bool(proof.email) and Merge.objects.filter(former_email=proof.email).exists()
    has_account = was_merged or any(not player.is_junior for player in found)
    is_suspended = any(not player.is_active for player in found)
    may_sign_up = settings.SIGNUP_OPEN and bool(proof.email) and not (has_account or is_suspended)
    if accounts or may_sign_up:
        return Options(accounts, may_sign_up)
    if is_suspended:
        detail = _("Your account is suspended. Ask your organiser, or whoever runs this site.")
        raise Refusal(403, "suspended", detail)
    raise _no_way_in(proof, has_account=has_account or bool(found))


def _opens(proof: Proof, player: Player) -> bool:
    """For an account that has the proof's subject or its address."""
    # A row from before the operator changed the provider counts for nothing.
    if identity := Identity.objects.filter(player=player, issuer=settings.OIDC_ISSUER).first():
        return identity.subject == proof.subject
    # These have power over other accounts, so an address is not enough.
    return not (player.is_superuser or player.organises)


def _no_way_in(proof: Proof, has_account: bool) -> Refusal:
    if not proof.email:
        code = "address_not_verified"
        detail = _(
            "{provider} did not give a verified email address, so this site cannot tell which "
            "account is yours. Sign in with a password or a link from your organiser, and connect "
            "{provider} on your account page."
        )
    elif has_account:
        code = "not_connected"
        detail = _(
            "There is an account for {email}, but it is not connected to this sign-in. Sign in "
            "with a password or a link, and connect {provider} on your account page. If you "
            "cannot, ask your organiser, or whoever runs this site."
        )
    else:
        code = "signup_closed"
        detail = _(
            "No account was found for {email}, and on this site the organisers create the "
            "accounts. Ask yours to add you with this address, or to give you a sign-in link."
        )
    return Refusal(403, code, detail.format(provider=settings.OIDC_NAME, email=proof.email))
