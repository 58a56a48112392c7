"""What the study pages share: their entrance, and the referee behind their board."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path

from players.pages import fresh_page
from study.queries.positions import position_at
from web.forms import refusal_as_json
from web.refusals import Refusal


@fresh_page
def entrance(request: HttpRequest) -> HttpResponse:
    return redirect("analysis")


@fresh_page
def position(request: HttpRequest) -> HttpResponse:
    """The position at an address, for a page's script."""
    try:
        return JsonResponse(position_at(request.GET).as_json())
    except Refusal as refusal:
        return refusal_as_json(refusal)


urlpatterns = [
    path("study/", entrance, name="study"),
    path("study/position/", position, name="study-position"),
]
