"""The list of notifications, their settings, and the link in each letter that stops them."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from players.models import Player, Preferences
from players.notifications import addresses, preferences, telling
from players.notifications.batch import worded
from players.notifications.forms import PreferencesForm
from players.pages import form_page, personal_page, posted
from web.lists import asked_page

PAGE_SIZE = 25


@require_safe
@personal_page
def notifications(request: HttpRequest, player: Player) -> HttpResponse:
    """Those on the page are marked as new this once, and count as read from then on."""
    newest = player.notifications.order_by("-pk")
    page = asked_page(request, newest, PAGE_SIZE)
    rows = worded(page)
    if request.method == "GET":
        telling.mark_read(player.notifications.filter(pk__in=[each.pk for each in page]))
    context = {
        "rows": rows,
        "previous_url": page.has_previous() and f"?page={page.previous_page_number()}",
        "next_url": page.has_next() and f"?page={page.next_page_number()}",
    }
    return render(request, "players/notifications/list.html", context)


@personal_page
def notification_settings(request: HttpRequest, player: Player) -> HttpResponse:
    form = PreferencesForm(player, posted(request, "save"))
    if form.is_valid():
        preferences.change(player, mail=form.cleaned_data["mail"], kinds=form.changed_levels)
        messages.success(request, _("Saved."))
        return redirect("account-notifications")
    if posted(request, "read"):
        telling.mark_read(player.notifications.all())
        return redirect("notifications")
    if posted(request, "reset-calendar"):
        Preferences.reset_calendar(player)
        messages.success(
            request, _("Your calendar has a new address. The old one no longer works.")
        )
        return redirect("account-notifications")
    context = {
        "form": form,
        "calendar_url": addresses.calendar_url(player),
        "subscription_url": addresses.subscription_url(player),
        "sends_mail": settings.SENDS_MAIL,
        "can_be_mailed": preferences.can_be_mailed(player),
    }
    return render(request, "players/notifications/settings.html", context)


@csrf_exempt  # A mail provider posts here with no cookie (RFC 8058). The key is the proof.
@form_page
@never_cache
def unsubscribe(request: HttpRequest, key: str) -> HttpResponse:
    """A GET only shows the button, as mail scanners follow every link."""
    player = addresses.unsubscriber(key)
    if request.method == "POST":
        preferences.change(player, mail=False)
    context = {"label": player.label, "stopped": not preferences.of(player).mail}
    return render(request, "players/notifications/unsubscribe.html", context)


urlpatterns = [
    path("notifications/", notifications, name="notifications"),
    path("account/notifications/", notification_settings, name="account-notifications"),
    path("unsubscribe/<slug:key>/", unsubscribe, name="unsubscribe"),
]
