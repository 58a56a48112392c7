"""Which kinds a person wants, and whether by mail."""

from collections.abc import Mapping

from django.conf import settings
from django.db import transaction

from players.models import Player, Preferences
from players.notifications.kinds import KINDS, Level
from web import validation
from web.refusals import Refusal


def of(player: Player) -> Preferences:
    return getattr(player, "preferences", None) or Preferences(player_id=player.pk)


def level_of(player: Player, kind: str) -> Level:
    return Level(of(player).levels.get(kind, KINDS[kind].default))


def levels_of(player: Player) -> dict[str, str]:
    return {kind: level_of(player, kind).value for kind in KINDS}


def can_be_mailed(player: Player) -> bool:
    """Anyone can type a stranger's address, so it must be confirmed or an organiser's word."""
    return settings.SENDS_MAIL and (player.email_confirmed or player.email_vouched)


def wants_mail(player: Player, kind: str) -> bool:
    chosen = of(player).mail and level_of(player, kind) == Level.MAIL
    return chosen and can_be_mailed(player) and _expects_mail(player)


def _expects_mail(player: Player) -> bool:
    """A club's list is there to reach its members, but a class's roster only identifies them.

    Someone who is only on a roster may never have heard of the site.
    """
    has_used_it = player.last_login or player.email_confirmed or hasattr(player, "preferences")
    return bool(has_used_it or player.managing_club_id)


@transaction.atomic
def change(
    player: Player, *, mail: bool | None = None, kinds: Mapping[str, str] | None = None
) -> None:
    """What is left out stays as it is."""
    for name, level in (kinds or {}).items():
        field = f"kinds.{validation.shown(name)}"
        if name not in KINDS:
            raise validation.refusal([(field, validation.unknown(name, KINDS, "kind"))])
        if level not in Level.values:
            raise validation.refusal([(field, f"This must be one of {', '.join(Level.values)}.")])
    stored, _ = Preferences.objects.select_for_update().get_or_create(player=player)
    stored.mail = stored.mail if mail is None else mail
    stored.levels |= kinds or {}
    stored.save()
    player.preferences = stored


def require_person(player: Player) -> None:
    if player.kind != Player.Kind.HUMAN:
        raise Refusal(403, "humans_only", "A bot is told nothing. Use its owner's token.")
