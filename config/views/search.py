from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from config.search import MOST_OF_A_KIND, search
from players.pages import fresh_page


@fresh_page
def search_page(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "")
    context = {"text": text.strip(), "hits": search(request.user, text), "most": MOST_OF_A_KIND}
    return render(request, "config/search.html", context)


urlpatterns = [path("search/", search_page, name="search")]
