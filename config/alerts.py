"""The alert for a request to merge another account into the reader's."""

from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from config.account_data.merging.rights import waiting_for
from games.alerts import Alert, Button, Found, Urgency, source
from players.models import Player


@source
def merge_requests(request: HttpRequest) -> Found:
    if not isinstance(request.user, Player):
        return Found()
    return Found(
        [
            Alert(
                f"merge:{merge.pk}",
                Urgency.ANSWER,
                _("Is this account yours too?"),
                _("{name} asks to merge it into yours.").format(name=merge.asked_by.label),
                Button(pgettext("verb", "Answer"), merge.get_absolute_url()),
                subject=merge.pk,
            )
            for merge in waiting_for(request.user)
        ]
    )
