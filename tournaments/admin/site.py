"""Mounts the event pages on the admin site, in place of Django's generic add, change and delete."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, path

from tournaments.admin import announcements, control, decisions, events, reports
from tournaments.admin.grading import contest, grades, similarity, work
from tournaments.admin.people import (
    entrant,
    entrants,
    handout,
    helpers,
    list_seeding,
    members,
    roster,
    walk_in,
)
from tournaments.admin.planning import handover, settings, timetable
from tournaments.admin.results import board, extra_board, match, pairing, sheet
from tournaments.admin.season import categories
from tournaments.admin.season import event as season
from tournaments.admin.teams import squads
from tournaments.models import Tournament

_EVENT_PAGES = [
    ("", control.control, "control"),
    ("settings/", settings.edit, "settings"),
    ("entrants/", entrants.entrants, "entrants"),
    ("entrants/<int:entry_id>/", entrant.entrant, "entrant"),
    ("walk-in/", walk_in.walk_in, "walk-in"),
    ("helpers/", helpers.helpers_page, "helpers"),
    ("extra-board/", extra_board.extra_board, "extra-board"),
    ("teams/", squads.teams, "teams"),
    ("teams/<int:team_id>/", squads.team, "team"),
    ("roster/", roster.roster, "roster"),
    ("members/", members.members, "members"),
    ("seeding/", list_seeding.seeding, "seeding"),
    ("handout/", handout.handout, "handout"),
    ("clear/", decisions.clear, "clear"),
    ("results/", sheet.sheet, "sheet"),
    ("matches/<int:match_id>/", match.match_page, "match"),
    ("matches/<int:match_id>/games/<int:number>/", board.board, "board"),
    ("pairings/", pairing.pairings, "pairings"),
    ("pairings/<int:number>/", pairing.by_hand, "by-hand"),
    ("timetable/", timetable.timetable, "timetable"),
    ("announce/", announcements.announce, "announce"),
    ("standings/", reports.standings_page, "standings"),
    ("season/", season.season, "season"),
    ("categories/<str:name>/", categories.categories, "categories"),
    ("work/", work.work, "work"),
    ("work/upload/", work.upload, "upload"),
    ("grades/", grades.grades, "grades"),
    ("similarity/", similarity.similarity, "similarity"),
    ("similarity/<int:first>/<int:second>/", similarity.pair, "pair"),
    ("log/", reports.log, "log"),
    ("export/", reports.export, "export"),
    ("start/", decisions.start, "start"),
    ("finish/", decisions.finish, "finish"),
    ("cancel/", decisions.cancel, "cancel"),
    ("handover/", handover.hand_over, "handover"),
    ("copy/", decisions.copy, "copy"),
    ("delete/", decisions.delete, "delete"),
]


@admin.register(Tournament)
class EventAdmin(admin.ModelAdmin):
    def has_view_permission(self, request: HttpRequest, obj: Tournament | None = None) -> bool:
        return request.user.is_active and request.user.organises

    has_module_permission = has_view_permission

    def get_urls(self) -> list[URLPattern]:
        def guard(view: Any) -> Any:
            return view if hasattr(view, "open_to_helpers") else self.admin_site.admin_view(view)

        return [
            path("", events.event_list, name="tournaments_tournament_changelist"),
            path("add/", guard(settings.create), name="tournaments_tournament_add"),
            path("class/", guard(contest.create), name="class-contest"),
            *(
                path(f"<slug:event_id>/{route}", guard(view), name=f"event-{name}")
                for route, view, name in _EVENT_PAGES
            ),
        ]
