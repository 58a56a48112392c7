from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path, reverse

from web.refusals import Refusal


class OrganiserSite(admin.AdminSite):
    site_header = site_title = f"{settings.SITE_NAME} for organisers"
    index_title = "What would you like to do?"
    enable_nav_sidebar = False

    def get_urls(self) -> list[URLPattern | URLResolver]:
        from config.views.merging import merge_accounts

        merging = path("merge/", self.admin_view(merge_accounts), name="merge-accounts")
        return [merging, *super().get_urls()]

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """The site has one sign-in page, so one throttle guards every password."""
        if self.has_permission(request):
            return redirect("admin:index")
        if request.user.is_authenticated:
            raise Refusal(403, "not_an_organiser", "Only organisers can open the admin site.")
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
