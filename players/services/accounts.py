"""Creating accounts, and the settings that their holders change."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import IntegrityError, transaction
from django.db.models import F
from django.dispatch import Signal
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from players.account_names import check_name
from players.likeness import look
from players.models import Club, Player
from players.services import languages, names, namesakes, passwords
from web.refusals import Refusal, bad_field

VERSION_LENGTH = 64
MOST_GAMES_AT_ONCE = 1000

unlisted = Signal()  # player; sent in the transaction that unlists an account


def draft(
    name: str,
    *,
    kind: str = "human",
    owner: Player | None = None,
    display_name: str = "",
    email: str = "",
    organiser: bool = False,
    created_by: Player | None = None,
    managing_club: Club | None = None,
    email_vouched: bool = False,
    listed: bool | None = None,
    junior: bool = False,
    affiliation: Mapping[str, str] | None = None,
) -> Player:
    """A checked but unsaved human or bot. The caller checks who may create it."""
    check_name(name)
    if kind not in ("human", "bot"):
        raise bad_field("kind", "An account's kind is 'human' or 'bot'.")
    if organiser and kind != "human":
        raise bad_field("kind", "Only a human can be an organiser.")
    if owner is not None and (kind, owner.kind) != ("bot", "human"):
        raise Refusal(400, "invalid_owner", "Only a bot has an owner, and the owner is a human.")
    if junior or (owner and owner.is_junior):
        if listed:
            raise _stays_unlisted()
        listed = False
    email = names.clean_email(email)
    return Player(
        name=name,
        kind=kind,
        owner=owner,
        display_name=names.clean_display_name(display_name),
        email=email,
        email_vouched=email_vouched and bool(email),
        is_organiser=organiser,
        is_junior=junior,
        created_by=created_by,
        managing_club=managing_club,
        # A bot's name often gives its owner away, so an unlisted person's bots start unlisted.
        listed=(owner is None or owner.listed) if listed is None else listed,
        password=UNUSABLE_PASSWORD_PREFIX,
        **names.clean_affiliation(affiliation or {}),
    )


def _stays_unlisted() -> Refusal:
    detail = _("A junior and their bots are always unlisted. The club's staff can end that.")
    return Refusal(403, "junior_is_unlisted", detail, field="listed")


def create_player(name: str, *, password: str | None = None, **details: Any) -> Player:
    """Save the account that `draft` makes of these details."""
    player = draft(name, **details)
    if password is not None:
        passwords.check_strength(password, player)
        player.set_password(password)
    try:
        with transaction.atomic():
            if player.owner and not (player.created_by and player.created_by.is_organiser):
                _check_bot_limit(player.owner)
            player.save()
            namesakes.refresh([player])
    except IntegrityError:
        detail = _("The name '{name}' is taken. Choose another.").format(name=name)
        raise Refusal(409, "name_taken", detail, field="name") from None
    return player


def create_players(drafts: Sequence[Player]) -> list[Player]:
    """Save a roster's drafts in a few statements: all of them, or none."""
    try:
        with transaction.atomic():
            players = Player.objects.bulk_create(drafts)
            namesakes.refresh(players)
            return players
    except IntegrityError:
        raise Refusal(409, "name_taken", "One of the names was just taken. Try again.") from None


def create_for(actor: Player, name: str, *, kind: str, **details: Any) -> Player:
    """An account that `actor` asks for: a bot of their own or, for an organiser, a human."""
    if actor.kind != "human":
        raise Refusal(403, "humans_only", "A bot cannot create accounts. Use its owner's token.")
    if kind == "bot":
        if details.get("email"):
            raise bad_field("email", "A bot has no email address.")
        return create_player(name, kind=kind, owner=actor, **details)
    if not actor.is_organiser:
        detail = "Only an organiser creates accounts for other people."
        raise Refusal(403, "organisers_only", detail)
    return create_player(name, kind=kind, email_vouched=True, created_by=actor, **details)


def sign_up(name: str, password: str, *, display_name: str = "", email: str = "") -> Player:
    if not settings.SIGNUP_OPEN:
        raise Refusal(403, "signup_closed", "Sign-up is closed. Ask an organiser for an account.")
    return create_player(name, display_name=display_name, email=email, password=password)


def bot_limit(owner: Player) -> int | None:
    return None if owner.is_organiser else settings.BOT_LIMIT


def _check_bot_limit(owner: Player) -> None:
    limit = bot_limit(owner)
    if limit is None:
        return
    # Writing the owner's row makes two requests take turns, on either database.
    Player.objects.filter(pk=owner.pk).update(name=F("name"))
    if Player.objects.filter(owner=owner, closed_at=None).count() >= limit:
        detail = ngettext(
            "You may have {count} bot. Close one, or give a bot a new version instead.",
            "You may have {count} bots. Close one, or give a bot a new version instead.",
            limit,
        ).format(count=limit)
        raise Refusal(403, "bot_limit", detail)


def update_profile(
    player: Player,
    *,
    display_name: str | None = None,
    time_zone: str | None = None,
    language: str | None = None,
    version: str | None = None,
    max_games: int | None = None,
    procedures: bool | None = None,
    listed: bool | None = None,
) -> None:
    """Change the settings that are given: all of them, or none."""
    changes: dict[str, object] = {}
    if display_name is not None:
        changes["display_name"] = display_name = names.clean_display_name(display_name)
        changes["label_look"] = look(display_name or player.name)
    if version is not None:
        changes["version"] = names.clean_line(version, field="version", limit=VERSION_LENGTH)
    if time_zone is not None:
        if time_zone and time_zone not in time_zones():
            raise bad_field("time_zone", "Name the time zone as in 'Europe/Berlin'.")
        changes["time_zone"] = time_zone
    if language is not None:
        changes["language"] = languages.clean(language)
    if max_games is not None:
        if not 1 <= max_games <= MOST_GAMES_AT_ONCE:
            raise bad_field("max_games", f"A player takes 1 to {MOST_GAMES_AT_ONCE} games at once.")
        changes["max_games"] = max_games
    if procedures is not None:
        changes["procedures"] = procedures
    if listed is not None:
        changes["listed"] = listed
    with transaction.atomic():
        if listed and Player.objects.filter(pk=player.person_id, is_junior=True).exists():
            raise _stays_unlisted()
        Player.objects.filter(pk=player.pk, closed_at=None).update(**changes)
        former_look = player.label_look
        for field, value in changes.items():
            setattr(player, field, value)
        if display_name is not None or listed is not None:
            namesakes.refresh([player], former_look)
        if listed is False:
            unlisted.send(Player, player=player)


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})
