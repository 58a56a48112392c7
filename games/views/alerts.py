"""The alerts alone, for a page whose script has heard that they changed."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from games.alerts.bar import bar_for
from games.alerts.unread import notifications_of
from games.queries.visitors import actor_of
from games.views.actions import by_script
from players.notifications.telling import mark_read
from players.pages import form_page


@form_page
@never_cache
def alerts(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        seen = request.POST.get("seen", "")
        if seen.isascii() and seen.isdigit() and len(seen) < 19:
            mark_read(notifications_of(actor_of(request)).filter(pk=seen))
        return JsonResponse({}) if by_script(request) else redirect("home")
    asked = request.GET
    bar = bar_for(request, asked.get("subject", ""), asked.get("reader"), asked.get("page", "/"))
    return render(request, "includes/alerts.html", {"alert_bar": bar})


urlpatterns = [path("alerts/", alerts, name="alerts")]
