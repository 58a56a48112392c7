"""The words for a request to merge another account into the reader's."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from players.models import Merge, Notification
from players.notifications.batch import fetch
from players.notifications.kinds import Level, Text, kind


@kind("merge", gettext_lazy("An organiser asks to merge an account into mine"), default=Level.MAIL)
def _merge(notification: Notification) -> Text | None:
    mine = Merge.objects.filter(kept=notification.player_id).select_related("asked_by")
    if not (merge := fetch(notification, mine)):
        return None
    asker = merge.asked_by.translated_label
    title = _("{name} asked whether another account is yours too").format(name=asker)
    detail = _("If you agree, its games and ratings are merged into yours.")
    return Text(title, detail, merge.get_absolute_url(), merge.status != Merge.Status.ASKED)
