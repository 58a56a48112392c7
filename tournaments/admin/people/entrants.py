"""The list of entrants: adding to it, and checking people in."""

import re

from django import forms
from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from players import lookup
from players.likeness import tagged_name
from players.models import Player
from players.pages import posted
from players.presence import is_present
from players.services import managed_accounts
from tournaments.admin.pages import go, helper_page, number_in, organises, paged, show
from tournaments.admin.people import walk_in
from tournaments.admin.people.members import offers_members
from tournaments.admin.results import extra_board
from tournaments.formats.base import count
from tournaments.models import Entry, Tournament
from tournaments.queries.by_name import entries_called
from tournaments.services import rights
from tournaments.services.entrants import entries, handouts
from web.forms import refusals_on, reporting
from web.lists import searched
from web.refusals import Refusal


class AddForm(forms.Form):
    players = forms.CharField(
        label="Names or account names",
        max_length=20_000,
        widget=forms.TextInput({"autocapitalize": "none", "placeholder": "ada, Sam Lee"}),
        help_text="People, bots or house players who already have an account.",
    )


def accounts_named(actor: Player, event: Tournament, typed: str) -> list[Player]:
    try:
        players = list(dict.fromkeys(lookup.all_meant(typed)))
    except Refusal as refusal:
        advice = "To create accounts, import a roster; one pasted name is enough."
        detail = f"Nobody was added. {refusal.detail} {advice}"
        raise Refusal(400, refusal.code, detail, field="players") from None
    if event.access == Tournament.Access.PRIVATE:
        # Anyone can take a pupil's name as their display name, and would then see the event.
        parts = [part.strip() for part in re.split("[,;]", typed)]
        spelt_out = {(tagged_name(part) or part).lower() for part in parts}
        for player in players:
            own = actor.pk == player.person_id or player.kind == "house"
            own = own or managed_accounts.is_made_by(actor, player)
            if not own and player.name.lower() not in spelt_out:
                detail = (
                    f"Nobody was added. You did not create the account called “{player.label}”. "
                    f"If you are sure that it is theirs, type @{player.name} between commas."
                )
                raise Refusal(400, "invalid", detail, field="players")
    return players


@helper_page
def entrants(request: HttpRequest, actor: Player, event: Tournament) -> HttpResponse:
    if posted(request, "check_in"):
        with reporting(request):
            _check_in(request, actor, event)
        # Back to the same row: this is done at the door, one person after another.
        row = number_in(request.POST.get("in") or request.POST.get("out"))
        return HttpResponseRedirect(f"{request.get_full_path()}#entry-{row or ''}")
    form = AddForm(posted(request, "add"))
    if form.is_bound:
        rights.require_manager(actor, event)
    if form.is_valid():
        with refusals_on(form):
            named = accounts_named(actor, event, form.cleaned_data["players"])
            added = len(entries.enter_many(actor, event, list(map(entries.Entrant, named))))
            known = f" {len(named) - added} already on the list." if added < len(named) else ""
            messages.success(request, f"{count(added, 'entrant')} added.{known}")
            return go(event, "entrants")
    search = searched(request)
    listed = event.entries.select_related("player__owner").order_by(
        F("seed").asc(nulls_last=True), F("rating").desc(nulls_last=True), "pk"
    )
    if search:
        listed = listed.filter(pk__in=entries_called(event, search))
    page = paged(request, listed)
    left = listed.exclude(status=Entry.Status.ACTIVE).count()
    places = {
        entry: place for place, entry in enumerate(event.stage(1).seeds, 1) if not event.teams
    }
    rows = [(entry, places.get(entry.pk, entry.seed), is_present(entry.player)) for entry in page]
    checking_in = event.check_in and event.status == Tournament.Status.OPEN
    context = {"page": page, "rows": rows, "search": search, "checking_in": checking_in}
    context |= walk_in.door(event)
    return show(
        request,
        event,
        "entrants",
        "entrants",
        form=form,
        closed=entries.why_closed(event),
        extra_board=extra_board.offer(event) if organises(actor, event) else None,
        has_handouts=handouts.has_credentials_to_replace(actor, event),
        offers_members=offers_members(actor, event),
        left=left,
        staying=page.paginator.count - left,
        seeded=any(seed for _, seed, _ in rows),
        **context,
    )


def _check_in(request: HttpRequest, actor: Player, event: Tournament) -> None:
    if "all" in request.POST:
        entries.check_in_everyone(actor, event)
        return
    leaving = number_in(request.POST.get("out"))
    chosen = event.entries.filter(status=Entry.Status.ACTIVE).select_related("player")
    if entry := chosen.filter(pk=leaving or number_in(request.POST.get("in")) or 0).first():
        entries.check_in(actor, event, entry.player, present=not leaving)
