"""The organiser's pages of a series."""

from django.contrib import admin, messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path

from players.models import Club, Player
from players.pages import personal_page, posted
from tournaments.admin.pages import paged
from tournaments.admin.season.forms import HandoverForm, SeriesForm
from tournaments.models import Series, Tournament
from tournaments.queries.season.table import events_in, in_order
from tournaments.services.season import repeats
from tournaments.services.season import series as services
from web.forms import refusals_on, reporting
from web.lists import searched
from web.refusals import Refusal

_EVENTS_OFFERED = 60


def _managed(actor: Player, series_id: str) -> Series:
    return get_object_or_404(Series.objects.managed_by(actor), pk=series_id)


def _show(request: HttpRequest, template: str, **context: object) -> HttpResponse:
    return render(request, f"admin/tournaments/season/{template}.html", context)


@personal_page
def all_series(request: HttpRequest, actor: Player) -> HttpResponse:
    mine = Series.objects.managed_by(actor).select_related("club").order_by("-created_at", "pk")
    page = paged(request, mine.annotate(events=Count("tournaments")), 48)
    return _show(request, "list", title="Series", page=page)


@personal_page
def create(request: HttpRequest, actor: Player) -> HttpResponse:
    """`?event=ID` puts that event in it, and `?club=SLUG` proposes a club."""
    first = Tournament.objects.managed_by(actor).filter(pk=request.GET.get("event", "")).first()
    clubs = Club.objects.managed_by(actor)
    club = clubs.filter(**{"events": first} if first else {"slug": request.GET.get("club", "")})
    proposed = club.first() or (None if actor.is_organiser else clubs.first())
    form = SeriesForm(posted(request, "save"), actor, Series(club=proposed))
    if form.is_valid():
        with refusals_on(form):
            events = repeats.with_later_ones(actor, first) if first else []
            series = services.create_series(actor, tournaments=events, **form.cleaned_data)
            messages.success(request, "The series is set up. Now choose its events.")
            return redirect("admin:series-events", series.pk)
    return _show(request, "create", title="New series", form=form)


@personal_page
def events(request: HttpRequest, actor: Player, series_id: str) -> HttpResponse:
    series = _managed(actor, series_id)
    if request.method == "POST":
        add, remove = (request.POST.getlist(name) for name in ("add", "remove"))
        with reporting(request):
            if not (add or remove) or "\0" in "".join(add + remove):
                raise Refusal(400, "invalid", "Tick the events first.")
            services.change_events(actor, series, add=add, remove=remove)
            messages.success(request, "The events are saved.")
        return redirect("admin:series-events", series.pk)
    search = searched(request)
    own = Tournament.objects.managed_by(actor)
    found = services.open_to(actor).filter(name__icontains=search) if search else own
    offered = found.exclude(series=series).exclude(status=Tournament.Status.CANCELLED)
    chosen = list(events_in(series, actor))
    return _show(
        request,
        "events",
        title="Events",
        series=series,
        chosen=chosen,
        has_private=any(t.audience for t in chosen),
        unseen=series.tournaments.count() - len(chosen),
        offered=in_order(offered).reverse()[:_EVENTS_OFFERED],
        search=search,
    )


@personal_page
def settings(request: HttpRequest, actor: Player, series_id: str) -> HttpResponse:
    series = _managed(actor, series_id)
    if posted(request, "delete"):
        services.delete_series(actor, series)
        messages.success(request, f"{series} is deleted. Its events stay.")
        return redirect("admin:tournaments_series_changelist")
    form = SeriesForm(posted(request, "save"), actor, series)
    if form.is_valid():
        with refusals_on(form):
            services.edit_series(actor, series, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("admin:series-events", series.pk)
    handover = HandoverForm(posted(request, "hand_over"))
    if handover.is_valid():
        with refusals_on(handover):
            successor = Player.objects.named(handover.cleaned_data["organiser"])
            services.edit_series(actor, series, organiser=successor)
            messages.success(request, f"{successor.distinct_label} now runs {series}.")
            return redirect("admin:tournaments_series_changelist")
    return _show(request, "settings", title="Settings", series=series, form=form, handover=handover)


@admin.register(Series)
class SeriesAdmin(admin.ModelAdmin):
    def has_view_permission(self, request: HttpRequest, obj: Series | None = None) -> bool:
        return request.user.is_active and request.user.organises

    has_module_permission = has_view_permission

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("", guard(all_series), name="tournaments_series_changelist"),
            path("add/", guard(create), name="tournaments_series_add"),
            path("<slug:series_id>/", guard(events), name="series-events"),
            path("<slug:series_id>/settings/", guard(settings), name="series-settings"),
        ]
