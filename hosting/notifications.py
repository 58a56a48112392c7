"""The words for a submission that failed its check."""

from operator import attrgetter
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from hosting.models import Submission
from players.models import Notification
from players.notifications.batch import fetch
from players.notifications.kinds import Level, Text, kind


@kind("failed_submission", gettext_lazy("A submission of my bot fails"), default=Level.MAIL)
def _failed(notification: Notification) -> Text | None:
    own = Submission.objects.filter(player__owner=notification.player_id)
    later = Submission.objects.filter(player=OuterRef("player"), number__gt=OuterRef("number"))
    rows: QuerySet[Any] = own.annotate(mended=Exists(later.filter(status=Submission.Status.READY)))
    if not (failed := fetch(notification, rows.select_related("player"), attrgetter("occasion"))):
        return None
    return Text(
        _("A submission of {name} failed").format(name=failed.player.name),
        _("Version {version} will not play. Its log says why.").format(version=failed.version),
        failed.get_absolute_url(),
        moot=failed.mended,
    )
