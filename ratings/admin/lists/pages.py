"""The keeper's pages of a rating list."""

from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils import timezone

from players.admin.columns import ColumnsForm, chosen_columns
from players.models import Player
from players.pages import personal_page, posted
from players.rosters.table import Table
from ratings.admin.lists import forms
from ratings.filters import MemberFilter, SearchFilter
from ratings.models.lists import Publication, RatingList
from ratings.queries import list_games, lists
from ratings.services.lists import keeping, members, publishing, starting
from web.forms import refusals_on
from web.lists import asked_page
from web.refusals import Refusal

_TABS = {
    "publish": "Publish",
    "start": "Starting list",
    "events": "Events",
    "members": "Players",
    "settings": "Settings",
}
_ROWS_PER_PAGE = 100


def _list_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Call `view(request, keeper, rating_list, ...)`. Someone else's list does not exist here."""

    @wraps(view)
    def page(request: HttpRequest, actor: Player, list_id: str, **more: Any) -> HttpResponse:
        kept = get_object_or_404(RatingList.objects.managed_by(actor), pk=list_id)
        if kept.club:
            return redirect("admin:club-ratings", kept.club.slug)
        return view(request, actor, kept, **more)

    return personal_page(page)


def _show(request: HttpRequest, kept: RatingList, tab: str, **context: Any) -> HttpResponse:
    tabs = [(reverse(f"admin:list-{key}", args=[kept.pk]), _TABS[key], key == tab) for key in _TABS]
    template = f"admin/ratings/{context.pop('template', tab)}.html"
    return render(request, template, {"kept": kept, "title": _TABS[tab], "tabs": tabs} | context)


def _done(request: HttpRequest, kept: RatingList, tab: str, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(f"admin:list-{tab}", kept.pk)


@personal_page
def all_lists(request: HttpRequest, actor: Player) -> HttpResponse:
    kept = lists.lists_for(actor).filter(pk__in=RatingList.objects.managed_by(actor))
    return render(request, "admin/ratings/lists.html", {"title": "Rating lists", "lists": kept})


@personal_page
def create(request: HttpRequest, actor: Player) -> HttpResponse:
    form = forms.SettingsForm(posted(request, "save"))
    if form.is_valid():
        kept = keeping.create_list(actor, **form.cleaned_data)
        return _done(request, kept, "publish", "The list is set up. Nobody else sees it yet.")
    return render(request, "admin/ratings/create.html", {"title": "New rating list", "form": form})


@_list_page
def settings(request: HttpRequest, actor: Player, kept: RatingList) -> HttpResponse:
    if posted(request, "delete"):
        keeping.delete_list(actor, kept)
        messages.success(request, f"{kept} is deleted.")
        return redirect("admin:ratings_ratinglist_changelist")
    form = forms.SettingsForm(posted(request, "save"), instance=copy(kept))
    if form.is_valid():
        keeping.edit_list(actor, kept, **form.cleaned_data)
        return _done(request, kept, "publish", "Saved.")
    return _show(request, kept, "settings", form=form, published=kept.publications.published())


@_list_page
def events(request: HttpRequest, actor: Player, kept: RatingList) -> HttpResponse:
    search = SearchFilter.read(request.GET)["q"]
    form = forms.EventsForm(posted(request, "save"), kept, search)
    if form.is_valid():
        if "every_imported" in request.POST:
            found = list_games.imported_events().filter(name__icontains=search)
            form.cleaned_data["imported_events"] += found.values_list("pk", flat=True)
        with refusals_on(form):
            keeping.edit_list(actor, kept, **form.cleaned_data)
            return _done(request, kept, "publish", "The events are saved.")
    return _show(request, kept, "events", form=form, search=search)


@_list_page
def publish(request: HttpRequest, actor: Player, kept: RatingList) -> HttpResponse:
    draft = kept.publications.unpublished().first()
    if posted(request, "publish"):
        return _publish(request, actor, kept)
    initial = {"date": draft.date if draft else timezone.localdate()}
    form = forms.DraftForm(posted(request, "prepare"), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            publishing.prepare(actor, kept, form.cleaned_data["date"])
            return redirect("admin:list-publish", kept.pk)
    chosen = list_games.events_of(kept)
    page = _show(
        request,
        kept,
        "publish",
        form=form,
        draft=draft,
        published=kept.publications.published(),
        starters=kept.members.exclude(starting_rating=None).count(),
        event_count=chosen.count() + kept.imported_events.standing().count(),
        to_check=lists.members_of(actor, kept, group="matched").count(),
    )
    if draft and draft.status == Publication.Status.PREPARING:
        page["Refresh"] = "2"
    return page


def _publish(request: HttpRequest, actor: Player, kept: RatingList) -> HttpResponse:
    """The form names the draft that its page showed, and no other is published in its place."""
    seen = {str(each.pk): each for each in kept.publications.all()}.get(
        request.POST.get("draft", "")
    )
    try:
        if seen is None:
            raise Refusal(409, "draft_not_ready", "The list has changed since that draft.")
        publishing.publish(actor, seen)
    except Refusal as refusal:
        messages.error(request, f"Nothing was published. {refusal.detail}")
        return redirect("admin:list-publish", kept.pk)
    messages.success(request, "The list is published.")
    return redirect(seen)


@_list_page
def start(request: HttpRequest, actor: Player, kept: RatingList) -> HttpResponse:
    data = posted(request, "upload")
    form = forms.UploadForm(data, request.FILES if data else None)
    salt, table = f"starting-list:{kept.pk}", None
    context: dict[str, Any] = {}
    try:
        if form.is_valid():
            table = starting.read_upload(**form.cleaned_data)
        elif "table" in request.POST:
            table = Table(*signing.loads(request.POST["table"], salt=salt))
        if table:
            chosen = chosen_columns(request.POST)
            # The page carries the file to the next step, so the server keeps no copy of it.
            context["sealed"] = signing.dumps(table, salt=salt, compress=True)
            if posted(request, "import"):
                plan = starting.import_list(actor, kept, table, chosen)
                return _done(
                    request, kept, "members", f"Added {plan.added}, updated {plan.updated}."
                )
            plan = starting.preview(actor, kept, table, chosen)
            context |= {"plan": plan, "columns": ColumnsForm(plan.roster.columns, starting.UNREAD)}
    except signing.BadSignature:
        messages.error(request, "This preview is damaged. Choose the file again.")
    except Refusal as refusal:
        messages.error(request, refusal.detail)
    return _show(request, kept, "start", form=form, **context)


@_list_page
def all_members(request: HttpRequest, actor: Player, kept: RatingList) -> HttpResponse:
    if posted(request, "confirm"):
        count = members.confirm_matches(actor, kept)
        return _done(request, kept, "publish", f"Matches confirmed: {count:,}.")
    wanted = MemberFilter.read(request.GET)
    found = lists.members_of(actor, kept, wanted["q"], wanted["group"])
    page = asked_page(request, found, _ROWS_PER_PAGE)
    groups = {key: heading for key, (heading, _) in lists.MEMBER_GROUPS.items()}
    return _show(request, kept, "members", rows=page, groups=groups, **wanted)


@_list_page
def member(request: HttpRequest, actor: Player, kept: RatingList, member_id: int) -> HttpResponse:
    found = lists.find_member(actor, kept, member_id)
    form = forms.MemberForm(posted(request, "save"), found)
    if form.is_valid():
        with refusals_on(form):
            saved = members.edit_member(actor, found, **form.changes())
            return _done(request, kept, "members", f"{saved} is saved for the next list.")
    return _show(request, kept, "members", template="member", member=found, form=form)


@admin.register(RatingList)
class RatingListAdmin(admin.ModelAdmin):
    """Mounts these pages in place of Django's generic add, change and delete."""

    def has_view_permission(self, request: HttpRequest, obj: RatingList | None = None) -> bool:
        return request.user.is_staff

    def get_urls(self) -> list[URLPattern]:
        routes = [
            ("", all_lists, "ratings_ratinglist_changelist"),
            ("add/", create, "ratings_ratinglist_add"),
            ("<slug:list_id>/", publish, "list-publish"),
            ("<slug:list_id>/start/", start, "list-start"),
            ("<slug:list_id>/events/", events, "list-events"),
            ("<slug:list_id>/players/", all_members, "list-members"),
            ("<slug:list_id>/players/<int:member_id>/", member, "list-member"),
            ("<slug:list_id>/settings/", settings, "list-settings"),
        ]
        guard = self.admin_site.admin_view
        return [path(route, guard(view), name=name) for route, view, name in routes]
