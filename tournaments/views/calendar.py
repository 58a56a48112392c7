from django.http import HttpRequest, HttpResponse
from django.urls import path

from players.notifications import addresses
from players.pages import fresh_page
from tournaments.exports.calendar import calendar_of


@fresh_page
def calendar(request: HttpRequest, key: str) -> HttpResponse:
    """For a calendar program, which cannot sign in."""
    feed = calendar_of(addresses.calendar_owner(key))
    return HttpResponse(feed, "text/calendar; charset=utf-8", headers={"X-Robots-Tag": "noindex"})


urlpatterns = [path("calendar/<slug:key>.ics", calendar, name="calendar")]
