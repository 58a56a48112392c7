"""A club's announcements, which only its members read."""

from django.urls import path
from rest_framework.permissions import IsAuthenticated

from clubs.queries.announcements import may_read
from players.models import Club
from tournaments.api.announcements import AnnouncementsView, AnnouncementView, AudienceView
from web.refusals import Refusal, or_404


class ClubAudienceView(AudienceView):
    permission_classes = [IsAuthenticated]

    def audience(self) -> Club:
        found = Club.objects.filter(slug=self.kwargs["slug"]).first()
        club = or_404(found, "There is no such club. Check the slug.")
        if not may_read(self.actor, club):
            raise Refusal(403, "not_a_member", "A club's announcements are for its members.")
        return club


class ClubAnnouncementsView(ClubAudienceView, AnnouncementsView):
    pass


class ClubAnnouncementView(ClubAudienceView, AnnouncementView):
    pass


_LIST = "clubs/<slug:slug>/announcements/"
urlpatterns = [
    path(_LIST, ClubAnnouncementsView.as_view(), name="api-club-announcements"),
    path(
        f"{_LIST}<int:announcement_id>/",
        ClubAnnouncementView.as_view(),
        name="api-club-announcement",
    ),
]
