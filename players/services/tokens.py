"""API tokens. Only a hash is stored, so each can be shown once."""

from django.db.models import QuerySet
from knox.models import AuthToken
from knox.settings import CONSTANTS

from players.models import Player
from players.refusals import Refusal

MOST_TOKENS = 100


def issue_token(player: Player) -> str:
    if player.kind == "house":
        raise Refusal(400, "reserved_name", "House players are played by the site itself.")
    if not player.is_active:
        raise Refusal(409, "account_closed", f"The account {player.name} is not open.")
    if tokens_of(player).count() >= MOST_TOKENS:
        raise Refusal(
            409, "token_limit", f"{player.name} has {MOST_TOKENS} tokens. Revoke one first."
        )
    _, token = AuthToken.objects.create(player, expiry=None)
    return str(token)


def tokens_of(player: Player) -> QuerySet[AuthToken]:
    return AuthToken.objects.filter(user=player).order_by("created")


def id_of(token: str) -> str:
    """A token goes by its first characters, which are stored in the clear."""
    return token[: CONSTANTS.TOKEN_KEY_LENGTH]


def revoke_token(player: Player, token_id: str) -> None:
    found = token_id.isascii() and token_id.isalnum()
    if not (found and tokens_of(player).filter(token_key=token_id).delete()[0]):
        raise Refusal(404, "not_found", f"{player.name} has no such token.")


def revoke_all_tokens(player: Player) -> None:
    tokens_of(player).delete()
