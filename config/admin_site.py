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

    def has_permission(self, request: HttpRequest) -> bool:
        """A club's staff need not be organisers. They get only the sections that let them in."""
        if super().has_permission(request):
            return True
        if not (request.user.is_active and request.user.organises):
            return False
        home = reverse("admin:index")
        return all(
            section.has_view_permission(request)
            for model, section in self._registry.items()
            if request.path.startswith(f"{home}{model._meta.app_label}/{model._meta.model_name}/")
        )

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """The site's own page throttles guesses, and puts others out of the account."""
        return redirect("account-password")

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """The site has one sign-in page, so one throttle guards every password."""
        if self.has_permission(request):
            return redirect("admin:index")
        if request.user.is_authenticated and request.GET.get("next") == reverse("admin:index"):
            return redirect("admin:tournaments_tournament_changelist")  # a helper's way in
        if request.user.is_authenticated:
            raise Refusal(403, "not_an_organiser", "Only organisers can open the admin site.")
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
