"""The outbox. A letter is a row until the mail server has taken it, and a sweep tries it again."""

import logging
import smtplib
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from email.header import Header
from email.utils import make_msgid, parseaddr
from typing import Any, NamedTuple

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Case, F, Q, When
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.encoding import punycode

from players.models import Letter, Link, Player
from players.services import languages, links
from web import time
from web.jobs import enqueue

logger = logging.getLogger("inarow.mail")

LETTERS_AN_HOUR = 5
TRIED_FOR = timedelta(days=1)
_FIRST_PAUSE = timedelta(seconds=2)
_LONGEST_PAUSE = timedelta(minutes=5)
# If the process dies in an attempt, another is made after this long.
_LONGEST_ATTEMPT = timedelta(minutes=1)
_BATCH = 50
_sending = threading.Lock()


class Draft(NamedTuple):
    text: str
    """The subject, a blank line and the body."""
    headers: Mapping[str, str] = {}


class _Message(EmailMessage):
    """Encodes the subject itself (RFC 2047), for two faults in the way that Django does it.

    Django leaves no room for "Subject: ", so a long one starts on the next line and gains a space.
    And it leaves ASCII as it is, so a mail program would decode a name like `=?utf-8?q?…?=`.
    """

    def message(self, **options: Any) -> Any:
        message, subject = super().message(**options), str(self.subject)
        if not subject.isascii() or "=?" in subject:
            header = Header(subject, "utf-8", header_name="Subject")
            message.replace_header("Subject", header.encode(maxlinelen=76))
        return message


Writer = Callable[[Letter], Draft | None]
_writers: dict[str, Writer] = {}


def writer(kind: str) -> Callable[[Writer], Writer]:
    """For a kind that needs more than its template. None drops a letter that has become moot.

    It runs in the recipient's language, or in the `language` that it kept in `Letter.content`.
    """
    return lambda function: _writers.setdefault(kind, function)


def post(player: Player, kind: str) -> bool:
    """Put a letter in the outbox, unless the player has had the hour's allowance.

    A worker sends it, so that a slow mail server never holds up a page.
    """
    now = time.now()
    with transaction.atomic():
        # Writing the player's row makes two requests take turns, on either database.
        Player.objects.filter(pk=player.pk).update(name=F("name"))
        waiting = player.letters.filter(kind=kind, email=player.email, due_at__isnull=False)
        if waiting.exists():
            # Asking again brings a failed letter forward, and adds no second one.
            soon = now + _FIRST_PAUSE
            waiting.exclude(error="").filter(due_at__gt=soon).update(due_at=soon)
            return True
        counted = Q(sent_at__gt=now - timedelta(hours=1)) | Q(due_at__isnull=False)
        asked_for = player.letters.exclude(kind=Letter.NOTIFICATIONS)
        if asked_for.filter(counted).count() >= LETTERS_AN_HOUR:
            return False
        add(player, kind)
        enqueue("players.tasks.mail.send_letters")
    return True


def add(player: Player, kind: str) -> Letter:
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2] or "localhost"
    return player.letters.create(
        kind=kind,
        email=player.email,
        message_id=make_msgid(domain=punycode(domain)),
        created_at=time.now(),
        due_at=time.now(),
    )


def send_due() -> None:
    # A mail server that hangs may keep one of the queue's threads, but never a second.
    if not (settings.SENDS_MAIL and _sending.acquire(blocking=False)):
        return
    try:
        due = Letter.objects.filter(due_at__lte=time.now()).select_related("player")
        # Someone is waiting for a link, so those go first.
        for letter in due.order_by(
            Case(When(kind=Letter.NOTIFICATIONS, then=1), default=0), "due_at", "pk"
        )[:_BATCH]:
            _attempt(letter)
    finally:
        _sending.release()


def _attempt(letter: Letter) -> None:
    row = Letter.objects.filter(pk=letter.pk)
    if not letter.player.is_active or letter.player.email != letter.email:
        row.delete()
        return
    unclaimed = row.filter(attempts=letter.attempts, due_at__isnull=False)
    claim = {"attempts": letter.attempts + 1, "due_at": time.now() + _LONGEST_ATTEMPT, "error": ""}
    if not unclaimed.update(**claim):
        return
    server = get_connection()
    try:
        server.open()
        if message := _message(letter):
            server.send_messages([message])
        else:
            row.delete()
    except (OperationalError, InterfaceError):
        raise  # The database failed, not the letter, which falls due again.
    except Exception as error:
        _back_off(letter, error)
    else:
        row.update(sent_at=time.now(), due_at=None)
    finally:
        with suppress(OSError):
            server.close()


def _message(letter: Letter) -> EmailMessage | None:
    language = letter.content.get("language") or languages.of_letters(letter.player)
    with translation.override(language):
        draft = _writers.get(letter.kind, _from_template)(letter)
    if draft is None:
        return None
    subject, _, body = draft.text.partition("\n\n")
    headers = {
        "Message-ID": letter.message_id,
        "Auto-Submitted": "auto-generated",
        "Content-Language": language,
        **draft.headers,
    }
    return _Message(one_line(subject), body, to=[letter.email], headers=headers)


def one_line(text: str) -> str:
    """For whatever goes into a subject, which a blank line would end."""
    return " ".join(text.split())


def names_in_letter(player: Player) -> dict[str, str]:
    names = {"site": settings.SITE_NAME, "label": player.label, "name": player.name}
    return {key: one_line(name) for key, name in names.items()}


def _from_template(letter: Letter) -> Draft:
    context: dict[str, object] = {"player": letter.player, **names_in_letter(letter.player)}
    if letter.kind in Link.Purpose.values:
        # The link of a failed attempt is left to expire, as that letter may have arrived after all.
        # It is always on SITE_URL: whoever asks for a reset chooses the request's Host header.
        [context["url"]] = links.issue_links([letter.player], letter.kind, mailed=True)
    return Draft(render_to_string(f"players/mail/{letter.kind}.txt", context))


def _back_off(letter: Letter, error: Exception) -> None:
    now = time.now()
    pause = min(_FIRST_PAUSE * 2 ** min(letter.attempts, 20), _LONGEST_PAUSE)
    final = _is_final(error) or now - letter.created_at >= TRIED_FOR
    cause = f"{type(error).__name__}: {error}"[:500].replace("\0", "")
    next_step = "Given up" if final else f"Next attempt in {pause.seconds} s"
    logger.error("The %s to %s failed. %s. %s", letter, letter.player.name, next_step, cause)
    Letter.objects.filter(pk=letter.pk).update(due_at=None if final else now + pause, error=cause)


def _is_final(error: Exception) -> bool:
    """A 5xx reply is permanent (RFC 5321, section 4.2.1).

    One to the login or the sender is not counted, nor is 530, which asks for a login: the operator
    can mend those, and the letters then go out.
    """
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 and code != 530 for code, _ in error.recipients.values())
    return isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
