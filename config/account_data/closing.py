"""Closing an account. Its games stay, since they are its opponents' games too."""

from axes.models import AccessAttempt
from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from clubs.services import leaving
from config.account_data import departure
from games.models import Seat
from games.services.lobby import blocks
from hosting.services import submissions
from players.models import Membership, Merge, Player
from players.services import closing, managed_accounts
from ratings.services.lists import members
from study.services.puzzles import attempts
from tournaments.formats.registry import keys_with
from tournaments.models import Tournament
from tournaments.services.entrants import withdrawals
from tournaments.services.planning import privacy
from tournaments.services.season import series
from web.chunks import chunks
from web.refusals import Refusal

_SEATS_AT_ONCE = 2000


def closable_by(actor: Player, name: str) -> Player:
    """The account named, if `actor` is its holder, its owner or looks after it."""
    theirs = Q(pk=actor.pk) | Q(owner=actor) | Q(pk__in=managed_accounts.managed_by(actor))
    player = Player.objects.called(name).filter(theirs, closed_at=None).first()
    if player is None or actor.kind != "human":
        raise Refusal(403, "not_yours", _("That account is not yours to close."))
    return player


def obstacle(player: Player) -> str:
    """Why the account cannot be closed yet; empty if it can."""
    others = Player.objects.filter(is_superuser=True, is_active=True).exclude(pk=player.pk)
    if player.is_superuser and not others.exists():
        return _("This is the site's only administrator. Create another first.")
    if player.merges.filter(status=Merge.Status.RUNNING).exists():
        return _("Another account is being merged into this one. Try again in a moment.")
    if led := player.memberships.filter(role=Membership.Role.SECRETARY).first():
        reason = _("This account is the secretary of “{club}”. Hand that club over first.")
        return reason.format(club=led.club)
    # A club's events pass to its secretary.
    unfinished = player.tournaments.filter(club=None).exclude(status__in=Tournament.OVER)
    if event := unfinished.exclude(stages__format__in=keys_with("is_comparison")).first():
        reason = _("This account organises “{event}”. Finish, cancel or hand it over first.")
        return reason.format(event=event.name)
    return ""


def close_account(actor: Player, name: str) -> None:
    """Close the account and its bots, in many short transactions.

    The accounts are erased late, so that after a crash the holder can still sign in and finish.
    """
    player = closable_by(actor, name)
    if reason := obstacle(player):
        raise Refusal(409, "cannot_close", reason)
    accounts = [player, *player.bots.filter(closed_at=None), *player.duplicates.all()]
    for account in accounts:
        _leave_everything(account)
    with transaction.atomic():
        Merge.objects.filter(Q(kept=player) | Q(duplicate=player)).delete()
        for account in accounts:
            _forget_copies_of_name(account)
            members.forget(account)
            series.forget_player(account)
            blocks.forget_player(account)
            account.events_helped.clear()
            closing.erase(account)
            submissions.forget_player(account)
            privacy.rename_comparisons(account)
    # Once more, for whatever began in the meantime. Nothing can begin from here on.
    for account in accounts:
        _leave_everything(account)


def _leave_everything(player: Player) -> None:
    leaving.forget_player(player)
    departure.cancel_comparisons(player)
    withdrawals.forget_player(player)
    attempts.forget_player(player)
    departure.leave_games(player, "resignation")
    seats = Seat.objects.filter(player=player)
    ids = list(seats.exclude(label=closing.LABEL).values_list("pk", flat=True))
    for chunk in chunks(ids, _SEATS_AT_ONCE):
        Seat.objects.filter(pk__in=chunk).update(label=closing.LABEL, guest_key="")


def _forget_copies_of_name(player: Player) -> None:
    name = player.name.lower()
    AccessAttempt.objects.filter(Q(username=name) | Q(username__startswith=f"{name}#")).delete()
    about = LogEntry.objects.filter(content_type__app_label="players", object_id=str(player.pk))
    about.update(object_repr=closing.LABEL)
