"""Mailing members their sign-in links, or printing them."""

from collections import defaultdict

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from clubs.admin.pages import address, club_page, done, show
from clubs.queries.members import members_of
from clubs.services.members import signin_links
from clubs.services.members.signin_links import REASONS, Outcome, no_link_because
from players import handouts
from players.models import Club, Player
from players.pages import posted
from tournaments.services.entrants.rosters import link_base
from web.forms import reporting

_NAMED = 10


@club_page("members/links/", "member-links")
@handouts.once_per_form
def links(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    if (slips := handouts.shown(request)) is not None:
        working = handouts.still_working(link for _, _, link in slips)
        context = {"title": "Hand these out", "slips": slips, "working": working}
        return show(request, club, "members", template="members/slips", **context)
    if posted(request, "mail") or posted(request, "print"):
        with reporting(request):
            return _send(request, actor, club)
    if posted(request, "sign_out"):
        signin_links.sign_out(actor, club)
        text = "The club's accounts are signed out. Now give everyone a new link."
        return done(request, club, "member-links", text)
    latest = signin_links.latest_letters(club)
    rows = [
        (
            row,
            not no_link_because(row, by_mail=False),
            REASONS.get(no_link_because(row, by_mail=settings.SENDS_MAIL), ""),
            latest.get(row.player.pk),
        )
        for row in members_of(actor, club)
        if row.player != actor
    ]
    context = {"title": "Sign-in links", "rows": rows, "sends_mail": settings.SENDS_MAIL}
    return show(request, club, "members", template="members/links", **context)


def _send(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    whose, here = request.POST.get("whose"), address(club, "member-links")
    chosen = None if whose in ("all", "unused") else request.POST.getlist("players")
    unused_only = whose == "unused"
    if posted(request, "mail"):
        outcomes = signin_links.mail_links(actor, club, chosen, unused_only=unused_only)
        if sent := sum(not outcome.skipped for outcome in outcomes):
            text = "1 letter is on its way." if sent == 1 else f"{sent} letters are on their way."
            messages.success(request, text)
        _report_skipped(request, outcomes)
        return redirect(here)
    with transaction.atomic():
        base = link_base(request)
        outcomes = signin_links.make_links(actor, club, chosen, unused_only=unused_only, base=base)
        slips = [(one.player.label, one.player.name, one.link) for one in outcomes if one.link]
        response = handouts.hand_out(request, here, slips) if slips else redirect(here)
    _report_skipped(request, outcomes)
    return response


def _report_skipped(request: HttpRequest, outcomes: list[Outcome]) -> None:
    if not outcomes:
        messages.warning(request, "That is nobody. Tick some members, or choose everyone.")
    skipped = defaultdict(list)
    for outcome in outcomes:
        if outcome.skipped:
            skipped[outcome.why].append(outcome.player.label)
    for why, labels in skipped.items():
        named, more = "; ".join(labels[:_NAMED]), len(labels) - _NAMED
        text = f"Skipped: {named} and {more} more." if more > 0 else f"Skipped: {named}."
        messages.info(request, f"{text} {why}")
