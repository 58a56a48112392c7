"""The list of members, adding one, and one member's page."""

from django.http import HttpRequest, HttpResponse

from clubs.admin.members.forms import MemberForm
from clubs.admin.pages import club_page, done, show
from clubs.queries.members import categories_of, find_member, members_of
from clubs.services import leaving
from clubs.services.members import editing, signin_links
from players.models import Club, Player
from players.pages import posted
from players.services.duplicates import REASONS
from tournaments.admin.pages import paged
from web.forms import refusals_on
from web.lists import searched
from web.refusals import Refusal

_NEW_CATEGORY = ("category", "value")


@club_page("members/", "members", tab="Members", order=20)
def members(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    search = searched(request)
    rows = members_of(actor, club, search)
    context = {"search": search, "juniors": sum(row.player.is_junior for row in rows)}
    return show(
        request, club, "members", template="members/list", page=paged(request, rows), **context
    )


@club_page("members/add/", "add-member")
def add(request: HttpRequest, actor: Player, club: Club) -> HttpResponse:
    form, found = MemberForm(posted(request, "save"), categories_of(club)), []
    if form.is_valid():
        with refusals_on(form):
            try:
                return _add(request, actor, club, form)
            except Refusal as refusal:
                if not (found := refusal.extra.get("duplicates", [])):
                    raise
    joined = club.memberships.filter(player__name__in=[each["player"] for each in found])
    inside = set(joined.values_list("player__name", flat=True))
    duplicates = [
        each | {"why": REASONS[each["reason"]], "is_member": each["player"] in inside}
        for each in found
    ]
    context = {"title": "Add a member", "duplicates": duplicates, "folded": _NEW_CATEGORY}
    return show(request, club, "members", template="members/add", form=form, **context)


def _add(request: HttpRequest, actor: Player, club: Club, form: MemberForm) -> HttpResponse:
    given = form.changes()
    if name := request.POST.get("use"):
        player = Player.objects.named(name)
        # The account keeps its own name, and any address that it has.
        del given["name"]
        if player.email or not editing.looks_after(actor, player):
            given.pop("email", None)
        if editing.add_account(actor, club, player, **given) is None:
            invited = f"{player.label} is invited, and joins on accepting. Add their details then."
            return done(request, club, "members", invited)
    else:
        confirm = request.POST.get("confirm", "").split()
        player = editing.add_newcomer(actor, club, confirm=confirm, **given).player
    onward = "add-member" if "another" in request.POST else "members"
    return done(request, club, onward, f"{player.label} is a member.")


@club_page("member/<str:name>/", "member")
def member(request: HttpRequest, actor: Player, club: Club, name: str) -> HttpResponse:
    row = find_member(actor, club, name)
    if posted(request, "remove"):
        leaving.remove_member(actor, club, row.player)
        return done(request, club, "members", f"{row.player.label} is no longer a member.")
    if posted(request, "sign_out") and signin_links.sign_out(actor, club, [name]):
        text = f"{row.player.label} is signed out, and needs a new link."
        return done(request, club, "member-links", text)
    form = MemberForm(posted(request, "save"), categories_of(club), row)
    if form.is_valid():
        with refusals_on(form):
            editing.edit_member(actor, club, row.player, **form.changes())
            return done(request, club, "members", "Saved.")
    context = {"title": row.player.label, "row": row, "folded": _NEW_CATEGORY}
    return show(request, club, "members", template="members/member", form=form, **context)
