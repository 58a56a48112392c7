"""Mounts the club pages on the admin site, in place of Django's generic add, change and delete."""

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, path

from clubs.admin import founding
from clubs.admin.pages import PAGES
from players.models import Club


@admin.register(Club)
class ClubAdmin(admin.ModelAdmin):
    def has_view_permission(self, request: HttpRequest, obj: Club | None = None) -> bool:
        return request.user.is_active and request.user.organises

    has_module_permission = has_view_permission

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("", guard(founding.all_clubs), name="players_club_changelist"),
            path("add/", guard(founding.create), name="players_club_add"),
            *(
                path(f"<slug:slug>/{page.route}", guard(page.view), name=f"club-{page.name}")
                for page in PAGES
            ),
        ]
