"""Choosing a language. It has a page of its own, so that no other needs a form or a CSRF cookie."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from players import language_choice
from players.models import Player
from players.pages import form_page, next_url
from players.services import accounts, languages


@form_page
@never_cache
def choose_language(request: HttpRequest) -> HttpResponse:
    back = next_url(request) or "/"
    if request.method != "POST":
        chosen = language_choice.in_force(request)
        context = {"languages": settings.LANGUAGES, "chosen": chosen, "back": back}
        return render(request, "players/language.html", context)
    code = languages.clean(request.POST.get("language", ""))
    if isinstance(request.user, Player):
        accounts.update_profile(request.user, language=code)
    return language_choice.keep_in_browser(request, redirect(back), code)


urlpatterns = [path("language/", choose_language, name="language")]
