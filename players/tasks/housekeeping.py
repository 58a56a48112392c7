"""Deletes expired sessions, links, letters, notifications and failed sign-ins."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import QuerySet

from players.models import Letter, Link, Notification
from players.notifications.telling import KEPT_FOR
from players.services.letters import TRIED_FOR
from web import time
from web.jobs import periodic

# A site that was never cleared may have many, and one long delete would hold up moves.
_ROWS_A_SWEEP = 5000


@periodic(30, runs_on="slow")
def clear_expired() -> None:
    now = time.now()
    tables: list[QuerySet[Any]] = [
        Session.objects.filter(expire_date__lt=now),
        Link.objects.filter(expires_at__lte=now),
        Letter.objects.filter(due_at=None, created_at__lt=now - 2 * TRIED_FOR),
        Notification.objects.filter(created_at__lt=now - KEPT_FOR),
        AccessAttempt.objects.filter(attempt_time__lt=now - settings.AXES_COOLOFF_TIME),
    ]
    for expired in tables:
        if expired.exists():
            expired.filter(pk__in=expired.values("pk")[:_ROWS_A_SWEEP]).delete()
