"""A club's announcements. Its page is public, but what it tells its members is not."""

from django.urls import path
from rest_framework.permissions import IsAuthenticated

from clubs.queries.clubs import find_club
from clubs.services.rights import require_member
from players.models import Club
from tournaments.api.announcements import AnnouncementsView, AnnouncementView, AudienceView


class ClubAudienceView(AudienceView):
    permission_classes = [IsAuthenticated]

    def audience(self) -> Club:
        club = find_club(self.kwargs["club"])
        require_member(self.actor, club)
        return club


class ClubAnnouncementsView(ClubAudienceView, AnnouncementsView):
    pass


class ClubAnnouncementView(ClubAudienceView, AnnouncementView):
    pass


urlpatterns = [
    path("clubs/<str:club>/announcements/", ClubAnnouncementsView.as_view()),
    path("clubs/<str:club>/announcements/<int:announcement_id>/", ClubAnnouncementView.as_view()),
]
