"""Entering and checking in, in one step, a person who stands at the door."""

from collections.abc import Collection

from players.models import Player
from players.services import accounts, duplicates, names
from tournaments.models import Entry, Tournament
from tournaments.queries import regulars
from tournaments.services import rights
from tournaments.services.entrants import entries, withdrawals
from tournaments.services.event_log import log
from tournaments.services.locking import locked
from tournaments.services.validation import why_refused
from web.refusals import Refusal, bad_field

MOST_NEW_ACCOUNTS = 200


def admit(actor: Player, tournament: Tournament, player: Player) -> Entry:
    """Someone who has an account, entered already or not. Harmless to repeat."""
    rights.require_helper(actor, tournament)
    with locked(tournament) as t:
        _require_door(t)
        if player.kind != Player.Kind.HUMAN:
            raise bad_field("player", f"{player.name} is a bot, and a walk-in is a person.")
        if not regulars.welcome(t).contains(player):
            detail = f"{player.name} is new here. Only the organiser can add them, on Entrants."
            raise Refusal(403, "private_event", detail)
        entry = t.entries.filter(player=player).first()
        if entry is None:
            return _enter(actor, t, player, "walk_in")
        if not entry.is_active:
            _require_may_return(actor, t, entry)
            withdrawals.bring_back(actor, t, entry)
        entries.mark_present(actor, t, entry, present=True)
        return entry


def admit_newcomer(
    actor: Player,
    tournament: Tournament,
    name: str,
    *,
    junior: bool = False,
    confirm: bool | Collection[str] = False,
) -> Entry:
    """Someone without an account. The organiser, or the event's club, looks after the new one.

    `confirm` names the similar accounts that are someone else's, or is True for any. With a list,
    a repeated request finds the account that the first one made, and asks again.
    """
    rights.require_helper(actor, tournament)
    if not (name := names.clean_line(name, field="name", limit=names.DISPLAY_NAME_LENGTH)):
        raise bad_field("name", "Give their name.")
    with locked(tournament) as t:
        _require_door(t)
        duplicates.require_no_duplicate(name, "", regulars.likely(t, name), confirm)
        if t.log.filter(kind="new_walk_in").count() >= MOST_NEW_ACCOUNTS:
            detail = f"An event takes {MOST_NEW_ACCOUNTS} new people at the door. Import a roster."
            raise Refusal(409, "too_many_walk_ins", detail)
        unlisted = junior or t.access == Tournament.Access.PRIVATE
        player = accounts.create_player(
            names.FreeNames().like(name, secret=unlisted),
            display_name=name,
            created_by=t.organiser,
            managing_club=t.club,
            listed=not unlisted,
            junior=junior,
        )
        if t.club:
            t.club.memberships.create(player=player)
        return _enter(actor, t, player, "new_walk_in")


def takes_walk_ins(t: Tournament) -> bool:
    return not (why_refused(_require_door, t) or entries.why_closed(t))


def _require_door(t: Tournament) -> None:
    rights.require_not_over(t)
    if t.teams:
        raise Refusal(409, "team_event", "In a team event, the organiser adds a player to a team.")
    if t.hosted or t.is_for_bots:
        raise Refusal(403, "not_admitted", "This event is for bots, so it takes no walk-ins.")


def _require_may_return(actor: Player, t: Tournament, entry: Entry) -> None:
    if entry.status == Entry.Status.DISQUALIFIED:
        detail = "They were disqualified. The organiser can lift that, on the entrant's page."
        raise Refusal(403, "disqualified", detail)
    if not (entry.missed_check_in or rights.manages(actor, t)):
        detail = "They have withdrawn, so only they or the organiser can bring them back."
        raise Refusal(403, "not_the_organiser", detail)


def _enter(actor: Player, t: Tournament, player: Player, kind: str) -> Entry:
    entry = entries.enter_present(actor, t, player)
    log(t, actor, kind, entry=entry)
    return entry
