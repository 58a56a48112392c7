"""API tokens. Only a hash is stored, so each can be shown once."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from knox.models import AuthToken, get_digest_token
from knox.settings import CONSTANTS

from players.models import Player
from web.refusals import Refusal

MOST_TOKENS = 100


def issue_token(player: Player) -> str:
    if player.kind == "house":
        raise Refusal(400, "reserved_name", "House players are played by the site itself.")
    if not player.is_active:
        raise Refusal(
            409, "account_closed", _("The account {name} is not open.").format(name=player.name)
        )
    if tokens_of(player).count() >= MOST_TOKENS:
        detail = ngettext(
            "{name} has {count} token. Revoke one first.",
            "{name} has {count} tokens. Revoke one first.",
            MOST_TOKENS,
        )
        raise Refusal(409, "token_limit", detail.format(name=player.name, count=MOST_TOKENS))
    return first_tokens([player])[0]


def first_tokens(players: Sequence[Player]) -> list[str]:
    """A token for each of some accounts that were just created, and so need no checks."""
    pairs = [get_digest_token() for _player in players]
    AuthToken.objects.bulk_create(
        AuthToken(digest=digest, token_key=id_of(token), user=player)
        for player, (digest, token) in zip(players, pairs, strict=True)
    )
    return [token for _digest, token in pairs]


def tokens_of(player: Player) -> QuerySet[AuthToken]:
    return AuthToken.objects.filter(user=player).order_by("created")


def id_of(token: str) -> str:
    """A token goes by its first characters, which are stored in the clear."""
    return token[: CONSTANTS.TOKEN_KEY_LENGTH]


def revoke_token(player: Player, token_id: str) -> None:
    found = token_id.isascii() and token_id.isalnum()
    if not (found and tokens_of(player).filter(token_key=token_id).delete()[0]):
        raise Refusal(404, "not_found", _("{name} has no such token.").format(name=player.name))
