"""Reading challenges and seeks, and whom one might challenge."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import Seat
from games.models.actor import Actor
from games.models.challenge import Challenge, Party
from games.queries import blocks
from players import opponents, visibility
from players.models import Player
from web.refusals import Refusal
from web.time import now_ms

# By kind and state. Only someone who was challenged by name can end one by declining.
_CLOSED = {
    ("challenge", "accepted"): gettext_lazy("This challenge is no longer open: it is accepted."),
    ("challenge", "declined"): gettext_lazy("This challenge is no longer open: it is declined."),
    ("challenge", "cancelled"): gettext_lazy("This challenge is no longer open: it is cancelled."),
    ("challenge", "expired"): gettext_lazy("This challenge is no longer open: it is expired."),
    ("seek", "accepted"): gettext_lazy("This seek is no longer open: it is accepted."),
    ("seek", "cancelled"): gettext_lazy("This seek is no longer open: it is cancelled."),
    ("seek", "expired"): gettext_lazy("This seek is no longer open: it is expired."),
    ("invite", "accepted"): gettext_lazy("This invite is no longer open: it is accepted."),
    ("invite", "cancelled"): gettext_lazy("This invite is no longer open: it is cancelled."),
    ("invite", "expired"): gettext_lazy("This invite is no longer open: it is expired."),
}


def held_by(actor: Actor) -> Q:
    """A filter on seats or parties."""
    held = Q(pk__in=[])
    if actor.player_id:
        held |= Q(player=actor.player_id)
    if actor.guest_key:
        held |= Q(guest_key=actor.guest_key)
    return held


def get_challenge(challenge_id: str, actor: Actor) -> Challenge:
    found = Challenge.objects.whole(Challenge.objects.filter(pk=challenge_id)).first()
    if found and (found.parties_of(actor) or _admits(found, actor)):
        return found
    raise Refusal(404, "not_found", _("There is no such challenge, or it is for someone else."))


def no_longer_open(found: Challenge) -> Refusal:
    return Refusal(409, "challenge_closed", _CLOSED[found.kind, found.state])


def _admits(found: Challenge, actor: Actor) -> bool:
    """An invitation is for whoever has its link, and a seek for whoever may see its players.

    One with a junior in it is only for their club.
    """
    parties = found.parties.all()
    juniors = [p.player for p in parties if p.player and opponents.counts_as_junior(p.player)]
    if juniors:
        asker = Player.objects.get(pk=actor.player_id) if actor.player_id else None
        if not opponents.may_meet([*juniors, asker]):
            return False
    players = [party.player_id for party in parties if party.player_id]
    if actor.player_id and blocks.kept_from(actor.player_id).filter(pk__in=players).exists():
        return False
    if found.kind == Challenge.Kind.SEEK:
        return not any(party.player and party.player.is_hidden for party in parties)
    return any(not party.invited for party in parties[1:])


def involving(actor: Actor, *, muted_too: bool = False, **party: object) -> QuerySet[Challenge]:
    parties = Party.objects.filter(held_by(actor), **party)
    if not muted_too:
        parties = parties.exclude(muted=True, joined=False)
    return Challenge.objects.open().filter(pk__in=parties.values("challenge"))


def open_seeks() -> QuerySet[Challenge]:
    """Those that the active viewer is in, or whose players they may all see and meet."""
    viewer = visibility.viewer()
    known = Player.objects.filter(visibility.known_to(viewer), pk=OuterRef("player"))
    parties = Party.objects.filter(challenge=OuterRef("pk"))
    hidden = Exists(parties.filter(~Exists(known), player__listed=False))
    shown = ~Q(hidden)
    if viewer.pk:
        blocked = Exists(parties.filter(player__in=blocks.kept_from(viewer.pk)))
        barred = opponents.out_of_reach(viewer).filter(pk=OuterRef("player"))
        beyond = Exists(parties.filter(Exists(barred)))
        shown = Q(shown, ~blocked, ~beyond) | Q(Exists(parties.filter(player=viewer.pk)))
    return Challenge.objects.open().filter(shown, kind=Challenge.Kind.SEEK)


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
    barred = opponents.out_of_reach(player)
    seats = seats.exclude(Exists(barred.filter(pk=OuterRef("player"))))
    met = (seat.player for seat in seats.order_by("-started_at"))
    recent = dict.fromkeys(other for other in met if other and not other.is_hidden)
    online = Player.objects.visible_to(player).filter(
        kind=Player.Kind.BOT, present_until_ms__gt=now_ms()
    )
    online = online.exclude(Exists(barred.filter(pk=OuterRef("pk"))))
    bots = online.filter(is_active=True).exclude(pk=player.pk).order_by("-present_until_ms")[:each]
    likely = list(dict.fromkeys([*list(recent)[:each], *bots]))
    blocked = set(blocks.blocked_by(player.pk).filter(pk__in=[other.pk for other in likely]))
    return [other for other in likely if other not in blocked]
