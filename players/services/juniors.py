"""Making an account a junior's, choosing its alias, and ending that.

A junior is always unlisted, and so are their bots. `players.aliases` names them to outsiders, and
`players.opponents` keeps strangers from challenging them.
"""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q

from players.likeness import look
from players.models import Player
from players.rosters.names import words_of
from players.services import accounts, managed_accounts, names, namesakes
from web.refusals import Refusal, bad_field

ALIAS_LENGTH = 40


def set_junior(actor: Player, player: Player, junior: bool) -> None:
    """A former junior stays unlisted until they choose otherwise."""
    with transaction.atomic():
        managed_accounts.require_manager(actor, player)
        if junior:
            make_juniors([player])
        else:
            player.is_junior, player.chosen_alias = False, ""
            player.save(update_fields=["is_junior", "chosen_alias"])


def make_juniors(players: Sequence[Player]) -> None:
    """For accounts that the caller knows to be in the actor's care."""
    for player in players:
        if player.kind != Player.Kind.HUMAN or player.organises:
            detail = f"{player.name} cannot be a junior, as bots, organisers and staff cannot."
            raise Refusal(400, "cannot_be_junior", detail, field="junior")
    theirs = Player.objects.filter(Q(pk__in=[p.pk for p in players]) | Q(owner__in=players))
    with transaction.atomic():
        were_listed = list(theirs.filter(listed=True))
        theirs.update(listed=False)
        theirs.filter(kind=Player.Kind.HUMAN).update(is_junior=True)
        namesakes.refresh(were_listed)
        for account in were_listed:
            accounts.unlisted.send(Player, player=account)
    for player in players:
        player.is_junior, player.listed = True, False


def set_alias(actor: Player, player: Player, text: str) -> None:
    """An empty text brings back the alias that the site gave."""
    alias = names.clean_line(text, field="alias", limit=ALIAS_LENGTH)
    managed_accounts.require_manager(actor, player)
    if alias and alias not in (player.chosen_alias, player.outside_label):
        _check_alias(player, alias)
    player.chosen_alias = alias if player.is_junior else ""
    Player.objects.filter(pk=player.pk, is_junior=True).update(chosen_alias=player.chosen_alias)


def _check_alias(player: Player, alias: str) -> None:
    if not player.is_junior:
        raise bad_field("alias", "Only a junior has an alias.")
    key = look(alias)
    if not key or "@" in alias:
        raise bad_field("alias", "An alias needs letters or digits, and cannot hold an @.")
    if key == player.name_look or {*words_of(player.label)} <= {*words_of(alias)}:
        raise bad_field("alias", "Everyone sees the alias, so it must not be the junior's name.")
    listed = Player.objects.filter(Q(label_look=key) | Q(name_look=key), listed=True)
    juniors = Player.objects.filter(is_junior=True).only("is_junior", "chosen_alias")
    if listed.exists() or any(look(j.outside_label) == key for j in juniors if j != player):
        raise bad_field("alias", "Another player is shown under this name. Choose another.")
