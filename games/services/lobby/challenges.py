"""Making and answering challenges, seeks and invitations."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import alerts
from games.models import Variant
from games.models.actor import Actor
from games.models.challenge import Challenge, Party
from games.models.clock import DAY_MS, Clock, is_pressing
from games.queries import lobby
from games.queries.access import SHARED_DEVICE
from games.services import waiting
from games.services.lobby import blocks
from games.services.play import notices
from games.services.play.start import Participant, require_able, start_game
from players.models import Player
from players.notifications import telling
from players.opponents import require_may_meet
from players.services.names import clean_line
from web.refusals import Refusal
from web.time import now_ms

Status = Challenge.Status

SYMBOL_LENGTH = 8  # code points: one emoji can take seven
_HOUR_MS = 3_600_000
_KEPT_MS = 7 * DAY_MS


@dataclass(frozen=True)
class Terms:
    """What a player asks for. `side` is their own seat, or None to draw lots."""

    variant: Variant
    clock: Clock | None = None
    rated: bool = False
    side: int | None = None
    symbol: str = ""

    def __post_init__(self) -> None:
        if self.side is not None and not 0 <= self.side < self.variant.seats:
            detail = ngettext(
                "{variant} has {count} seat. Choose one of them.",
                "{variant} has {count} seats. Choose one of them.",
                self.variant.seats,
            ).format(variant=self.variant, count=self.variant.seats)
            raise Refusal(400, "invalid_side", detail, field="side")
        symbol = clean_line(self.symbol, field="symbol", limit=SYMBOL_LENGTH)
        object.__setattr__(self, "symbol", symbol)


def challenge(actor: Actor, terms: Terms, opponents: Sequence[Player] = ()) -> Challenge:
    """Seats for which no opponent is named go to whoever is given the link."""
    if len(opponents) >= terms.variant.seats:
        detail = ngettext(
            "{variant} takes {count} player, you included.",
            "{variant} takes {count} players, you included.",
            terms.variant.seats,
        ).format(variant=terms.variant, count=terms.variant.seats)
        raise Refusal(400, "wrong_player_count", detail)
    people = [opponent.pk for opponent in opponents if opponent.kind != Player.Kind.HOUSE]
    if actor.player_id in people or len(set(people)) < len(people):
        raise Refusal(400, "invalid_opponent", _("Name other players, and each of them once."))
    if people and actor.player_id is None:
        raise Refusal(403, "sign_in_first", _("Sign in to challenge a player by name."))
    # A hosted bot takes any casual game at once. A rated one is for its token to accept.
    parties = [
        Party(
            player=p,
            invited=True,
            joined=speaks_for(actor, p) or bool(p.hosted_version and not terms.rated),
        )
        for p in opponents
    ]
    kind = Challenge.Kind.CHALLENGE if opponents else Challenge.Kind.INVITE
    # A running clock should not surprise someone who asked for a game yesterday.
    lifetime = _HOUR_MS if is_pressing(terms.clock) else DAY_MS
    return propose(actor, kind, terms, [party_for(actor, terms), *parties], lifetime)


def speaks_for(actor: Actor, player: Player) -> bool:
    owned = player.owner_id is not None and player.owner_id == actor.player_id
    return owned or player.kind == Player.Kind.HOUSE


def party_for(actor: Actor, terms: Terms) -> Party:
    guest_key = "" if actor.player_id else actor.guest_key
    wishes = {"seat": terms.side, "symbol": terms.symbol}
    return Party(player_id=actor.player_id, guest_key=guest_key, joined=True, **wishes)


@transaction.atomic
def propose(
    actor: Actor,
    kind: str,
    terms: Terms,
    parties: list[Party],
    lifetime_ms: int,
    rematch_of: str | None = None,
) -> Challenge:
    _check_account(actor, terms.rated)
    parties = parties + [Party() for _seat in range(terms.variant.seats - len(parties))]
    blocks.mute(parties)
    limit = settings.MAX_OPEN_CHALLENGES
    already_open = lobby.involving(actor, order=0)
    if not all(party.joined for party in parties) and already_open.count() >= limit:
        detail = ngettext(
            "You have {count} open challenge or seek, the limit. Cancel one first.",
            "You have {count} open challenges and seeks, the limit. Cancel one first.",
            limit,
        ).format(count=limit)
        raise Refusal(409, "too_many_challenges", detail)
    made = Challenge.objects.create(
        kind=kind,
        variant=terms.variant,
        rated=terms.rated,
        rematch_of_id=rematch_of,
        expires_ms=now_ms() + lifetime_ms,
        **(terms.clock.as_json() if terms.clock else {}),
    )
    for order, party in enumerate(parties):
        party.challenge, party.order = made, order
    Party.objects.bulk_create(parties)
    if not rematch_of:  # A rematch is offered to someone who is at the board.
        asked = [p.player for p in parties if p.player and not (p.joined or p.muted)]
        people = [player for player in asked if player.kind == Player.Kind.HUMAN]
        telling.tell("challenge", [telling.Told(player.pk, made.pk) for player in people])
    return _start_if_full(made.pk)


@transaction.atomic
def accept(challenge_id: str, actor: Actor, side: int | None = None, symbol: str = "") -> Challenge:
    """Harmless to repeat."""
    found = _hold(challenge_id, actor)
    mine = found.parties_of(actor)
    if found.status == Status.ACCEPTED and mine:
        return found
    _check_open(found)
    terms = Terms(found.variant, side=side, symbol=symbol)
    if not mine:
        _check_account(actor, found.rated)
        vacancy = next(party for party in found.parties.all() if party.vacant)
        joiner = party_for(actor, terms)
        joiner.pk, joiner.challenge, joiner.order = vacancy.pk, found, vacancy.order
        joiner.save()
    for party in mine:
        party.joined, party.symbol = True, terms.symbol or party.symbol
        party.save()
    return _start_if_full(challenge_id)


@transaction.atomic
def decline(challenge_id: str, actor: Actor, reason: str = "") -> Challenge:
    """An invited player ends the challenge; one who took a vacant seat just gives it up."""
    reason = clean_line(reason, field="reason", limit=200)
    found = _hold(challenge_id, actor)
    mine = found.parties_of(actor)
    if not mine or found.maker in mine:
        detail = _("Only someone who was challenged can decline. Its maker can cancel it.")
        raise Refusal(403, "permission_denied", detail)
    if found.status != Status.DECLINED:
        _check_open(found)
        if mine[0].invited:
            found.parties.filter(joined=True).exclude(pk=mine[0].pk).update(untold=True)
            _close(found, Status.DECLINED, decline_reason=reason)
        else:
            waiting.vacate(mine[0])
    return _read(challenge_id)


def mark_told(found: Challenge, actor: Actor) -> None:
    """The actor has now seen that the challenge was declined."""
    if untold := [party.pk for party in found.parties_of(actor) if party.untold]:
        Party.objects.filter(pk__in=untold).update(untold=False)
        alerts.wake([actor])


@transaction.atomic
def cancel(challenge_id: str, actor: Actor) -> None:
    found = _hold(challenge_id, actor)
    if not found.maker.is_(actor):
        raise Refusal(403, "permission_denied", _("Only its maker can cancel a challenge."))
    if found.status == Status.ACCEPTED:
        _check_open(found)
    if found.state == Status.OPEN:
        _close(found, Status.CANCELLED)


@transaction.atomic
def forget_player(player: Player) -> None:
    """For a closing account: its challenges end, and the vacant seats it took are free again."""
    actor = Actor(player.pk)
    theirs = lobby.involving(actor, muted_too=True)
    for challenge_id in theirs.order_by("pk").values_list("pk", flat=True):
        found = _hold(challenge_id, actor)
        if found.state != Status.OPEN:
            continue
        for party in found.parties_of(actor):
            if party.invited or party == found.maker:
                _close(found, Status.CANCELLED)
            else:
                waiting.vacate(party)


def sweep() -> None:
    """Mark what has lapsed, and forget what closed a week ago."""
    now = now_ms()
    lapsed = Challenge.objects.filter(status=Status.OPEN, expires_ms__lte=now)
    if ended := list(Challenge.objects.whole(lapsed)[:500]):
        lapsed.filter(pk__in=[found.pk for found in ended]).update(status=Status.EXPIRED)
        for found in ended:
            waiting.announce(found)
    old = Challenge.objects.filter(status__in=Status.values, expires_ms__lt=now - _KEPT_MS)
    if forgotten := list(old.values_list("pk", flat=True)[:500]):
        Challenge.objects.filter(pk__in=forgotten).delete()
        telling.take_back(telling.about("challenge", *forgotten))


def _hold(challenge_id: str, actor: Actor) -> Challenge:
    waiting.hold(challenge_id, actor)
    return lobby.get_challenge(challenge_id, actor)


def _read(challenge_id: str) -> Challenge:
    return Challenge.objects.whole(Challenge.objects.all()).get(pk=challenge_id)


def _check_open(found: Challenge) -> None:
    if found.state != Status.OPEN:
        raise lobby.no_longer_open(found)
    if any(party.player and not party.player.is_active for party in found.parties.all()):
        raise Refusal(409, "challenge_closed", _("One of its accounts is closed or suspended."))


def _check_account(actor: Actor, rated: bool) -> None:
    if rated and actor.player_id is None:
        raise Refusal(403, "sign_in_first", _("A rated game needs an account. Sign in first."))


def _start_if_full(challenge_id: str) -> Challenge:
    found = _read(challenge_id)
    parties = list(found.parties.all())
    require_able(found.variant.rules, (party.player for party in parties))
    require_may_meet([party.player for party in parties if not party.vacant])
    if all(party.joined for party in parties):
        participants = [
            Participant(p.player, p.guest_key, p.guest_label, p.symbol) for p in _seated(parties)
        ]
        # Closed first, as the start of a game cancels what its players still have open.
        _close(found, Status.ACCEPTED)
        # A rematch on one device is as private as the game before it.
        one_device = all(p.guest_key and p.guest_key == parties[0].guest_key for p in parties)
        game = start_game(
            found.variant,
            participants,
            clock=found.clock,
            rated=found.rated,
            audience=SHARED_DEVICE if one_device else "",
            by=found.maker.player,
        )
        found.game_id = game.id
        found.save(update_fields=["game"])
        notices.note_symbols(game, [participant.symbol for participant in participants])
    else:
        waiting.announce(found)
    return found


def _seated(parties: list[Party]) -> list[Party]:
    """Wishes for a seat are granted in the order of joining; the rest draw lots."""
    chosen = {party.seat: party for party in reversed(parties) if party.seat is not None}
    rest = [party for party in parties if party not in chosen.values()]
    random.shuffle(rest)
    return [chosen.get(seat) or rest.pop() for seat in range(len(parties))]


def _close(found: Challenge, status: Challenge.Status, decline_reason: str = "") -> None:
    found.status, found.decline_reason = status.value, decline_reason
    found.save(update_fields=["status", "decline_reason"])
    if any(p.invited and p.player and p.player.kind == "human" for p in found.parties.all()):
        # Otherwise challenging and cancelling over and over would fill someone's list.
        settle = telling.take_back if status == Status.CANCELLED else telling.mark_read
        settle(telling.about("challenge", found.pk))
    waiting.announce(found)
