"""The words for a submission that failed its check."""

from hosting.models import Submission
from players.models import Notification
from players.notifications.kinds import Level, Text, kind


@kind("failed_submission", "A submission of my bot fails", default=Level.MAIL)
def _failed(notification: Notification) -> Text | None:
    own = Submission.objects.filter(player__owner=notification.player_id)
    failed = own.select_related("player").filter(pk=notification.occasion).first()
    if failed is None:
        return None
    later = own.filter(player=failed.player_id, number__gt=failed.number)
    return Text(
        f"A submission of {failed.player.name} failed",
        f"Version {failed.version} will not play. Its log says why.",
        failed.get_absolute_url(),
        moot=later.filter(status=Submission.Status.READY).exists(),
    )
