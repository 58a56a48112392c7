"""A bot author's own duels: the one kind of event that needs no organiser."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.models import Variant
from games.models.clock import Clock
from players.models import Player
from tournaments.formats.duel.format import DEFAULTS, Duel
from tournaments.models import Tournament
from tournaments.openings.lists import MAX_OPENINGS
from tournaments.services.advancing import lifecycle
from tournaments.services.entrants import entries
from tournaments.services.planning import setup
from tournaments.services.planning.openings import build_openings
from web.refusals import Refusal
from web.time import now

MAX_RUNNING = 3
# So that one whose bots never come back does not run for ever.
LONGEST = timedelta(days=14)
DEFAULT_CLOCK = Clock(None, 0, 2000)


def start_duel(
    actor: Player,
    candidate: Player,
    baseline: Player,
    variant: Variant,
    *,
    clock: Clock | None = None,
    openings: Any = None,
    private: bool = False,
    options: Mapping[str, Any] = DEFAULTS,
) -> Tournament:
    """Unrated, as no organiser vouches for it and one person usually owns both sides."""
    _check_sides(actor, candidate, baseline)
    options = Duel().defaults | dict(options)
    Duel().check_options(options)
    if openings is None and not variant.rules.procedure:
        openings = {"count": min(options["max_pairs"], MAX_OPENINGS)}
    # Before the transaction, since generating them takes a moment.
    openings = build_openings(variant, openings)
    clock = clock or DEFAULT_CLOCK
    # A duel is named after its bots.
    private = private or not (candidate.listed and baseline.listed)
    with transaction.atomic():
        _check_room(actor)
        t = setup.build_tournament(
            actor,
            name=f"{candidate.name} against {baseline.name}",
            variant=variant,
            stages=[{"format": Duel.key, **options}],
            rated=False,
            ends_at=now() + LONGEST,
            openings=openings,
            initial_ms=clock.initial_ms,
            increment_ms=clock.increment_ms,
            move_ms=clock.move_ms,
            access=Tournament.Access.PRIVATE if private else Tournament.Access.OPEN,
        )
        entries.enter_many(actor, t, [entries.Entrant(candidate, 1), entries.Entrant(baseline, 2)])
        lifecycle.start(actor, t)
    return t


def _check_sides(actor: Player, candidate: Player, baseline: Player) -> None:
    if actor.kind != Player.Kind.HUMAN:
        detail = "A duel is started by the bots' owner. Use your own token, not a bot's."
        raise Refusal(403, "permission_denied", detail)
    if candidate == baseline:
        detail = _("A duel needs two accounts. Create a second bot for the other version.")
        raise Refusal(400, "invalid", detail, field="baseline")
    for field, player in (("candidate", candidate), ("baseline", baseline)):
        house = player.kind == Player.Kind.HOUSE and field == "baseline"
        if not (house or player.owner_id == actor.pk):
            allowed = "one of your bots" + (" or a house player" if field == "baseline" else "")
            detail = f"The {field} must be {allowed}, and {player.name} is not."
            raise Refusal(403, "not_yours", detail, field=field)


def _check_room(actor: Player) -> None:
    # Holding the owner's row makes two requests at once take turns on either database.
    Player.objects.filter(pk=actor.pk).update(kind=actor.kind)
    running = Tournament.objects.filter(organiser=actor, status__in=Tournament.LIVE)
    if not actor.is_organiser and running.count() >= MAX_RUNNING:
        detail = ngettext(
            "You have {count} duel running, the limit. Stop one first.",
            "You have {count} duels running, the limit. Stop one first.",
            MAX_RUNNING,
        ).format(count=MAX_RUNNING)
        raise Refusal(409, "too_many_duels", detail)
