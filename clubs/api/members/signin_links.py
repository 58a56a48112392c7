"""Getting members their sign-in links, and signing them out."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.members.listing import ForStaff
from clubs.services.members import signin_links
from players.rosters.table import MAX_ROWS
from tournaments.services.entrants.rosters import link_base


class WhichMembersSerializer(s.Serializer):
    players = s.ListField(
        child=s.CharField(),
        required=False,
        max_length=MAX_ROWS,
        help_text="Account names. By default, all members but the caller.",
    )


class WhoseLinksSerializer(WhichMembersSerializer):
    unused_only = s.BooleanField(default=False, help_text="Only those who never signed in.")
    mail = s.BooleanField(
        default=True, help_text="False answers with the links, and ends the members' earlier ones."
    )


class IssuedLinkSerializer(s.Serializer):
    player = s.CharField(source="player.name")
    signin_link = s.CharField(source="link", allow_null=True, help_text="Null if it is mailed.")


class SkippedMemberSerializer(s.Serializer):
    player = s.CharField(source="player.name")
    reason = s.ChoiceField(list(signin_links.REASONS), source="skipped")
    why = s.CharField()


class IssuedLinksSerializer(s.Serializer):
    issued = IssuedLinkSerializer(many=True)
    skipped = SkippedMemberSerializer(many=True)


class SigninLinks(ForStaff):
    @extend_schema(request=WhoseLinksSerializer, responses=IssuedLinksSerializer)
    def post(self, request: Request, club: str) -> Response:
        """Mail members their sign-in links. A site without mail gives 409 `no_mail_server`."""
        actor, found = self.actor, self.staffed_club()
        asked = self.read(WhoseLinksSerializer)
        chosen, unused = asked.get("players"), asked["unused_only"]
        if asked["mail"]:
            done = signin_links.mail_links(actor, found, chosen, unused_only=unused)
        else:
            base = link_base(request)
            done = signin_links.make_links(actor, found, chosen, unused_only=unused, base=base)
        answer = {
            "issued": [each for each in done if not each.skipped],
            "skipped": [each for each in done if each.skipped],
        }
        return Response(IssuedLinksSerializer(answer).data, headers={"Cache-Control": "no-store"})


class SignOuts(ForStaff):
    @extend_schema(request=WhichMembersSerializer, responses=WhichMembersSerializer)
    def post(self, request: Request, club: str) -> Response:
        """End the passwords, sessions, printed links and tokens of those whom you look after."""
        found = self.staffed_club()
        chosen = self.read(WhichMembersSerializer).get("players")
        signed_out = signin_links.sign_out(self.actor, found, chosen)
        return Response({"players": [player.name for player in signed_out]})


urlpatterns = [
    path("clubs/<str:club>/signin-links/", SigninLinks.as_view(), name="api-member-links"),
    path("clubs/<str:club>/sign-outs/", SignOuts.as_view(), name="api-member-sign-outs"),
]
