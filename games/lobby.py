"""Reading challenges and seeks, and whom one might challenge."""

from django.db.models import Q, QuerySet

from games.models import Seat
from games.models.challenge import Challenge, Party
from games.state import Actor
from players.models import Player
from players.refusals import Refusal
from players.time import now_ms


def held_by(actor: Actor) -> Q:
    """A filter on seats or parties."""
    held = Q(pk__in=[])
    if actor.player_id:
        held |= Q(player=actor.player_id)
    if actor.guest_key:
        held |= Q(guest_key=actor.guest_key)
    return held


def get_challenge(challenge_id: str, actor: Actor) -> Challenge:
    """If every player is named, only they may see it; otherwise anyone who has its id."""
    found = Challenge.objects.whole(Challenge.objects.filter(pk=challenge_id)).first()
    if found and (found.parties_of(actor) or any(not p.invited for p in found.parties.all()[1:])):
        return found
    raise Refusal(404, "not_found", "There is no such challenge, or it is for someone else.")


def involving(actor: Actor, **party: object) -> QuerySet[Challenge]:
    parties = Party.objects.filter(held_by(actor), **party)
    return Challenge.objects.open().filter(pk__in=parties.values("challenge"))


def made_by(actor: Actor) -> QuerySet[Challenge]:
    return involving(actor, order=0)


def open_seeks() -> QuerySet[Challenge]:
    return Challenge.objects.open().filter(kind=Challenge.Kind.SEEK)


def rematch_of(game_id: str) -> Challenge | None:
    """The standing or accepted offer of a rematch."""
    standing = Q(status=Challenge.Status.OPEN, expires_ms__gt=now_ms())
    offers = Challenge.objects.filter(standing | Q(status=Challenge.Status.ACCEPTED))
    return offers.filter(rematch_of=game_id).first()


def likely_opponents(player: Player, each: int = 8) -> list[Player]:
    """Recent opponents, then bots that are online."""
    games = Seat.objects.filter(player=player).order_by("-started_at").values_list("game")[:30]
    seats = Seat.objects.filter(game__in=games, player__is_active=True).exclude(player=player)
    seats = seats.exclude(player__kind=Player.Kind.HOUSE).select_related("player")
    recent = dict.fromkeys(seat.player for seat in seats.order_by("-started_at") if seat.player)
    online = Player.objects.filter(kind=Player.Kind.BOT, present_until_ms__gt=now_ms())
    bots = online.filter(is_active=True).exclude(pk=player.pk).order_by("-present_until_ms")[:each]
    return list(dict.fromkeys([*list(recent)[:each], *bots]))
