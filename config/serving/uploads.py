"""Taking in a request's body, on the event loop, so that a slow sender never holds a thread."""

import asyncio
import io
import tempfile
from collections import Counter
from typing import IO

from django.conf import settings
from django.urls import Resolver404, resolve
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from config.serving.callers import Caller, identify
from config.serving.http import Receive, Scope, header
from web.bodies import too_large
from web.refusals import Refusal

# A body up to this size, as every move is, stays in memory and counts against no allowance.
SMALL_BYTES = 64 * 1024
# Each `SMALL_BYTES` of a body must arrive within this time.
PATIENCE_SECONDS = 20
# How many bodies of the largest size an address, a person and the process may hold on disk.
_BODIES_OF_A_VISITOR = 8
_UPLOADS_OF_A_PERSON = 2
_UPLOADS_IN_ALL = 16

# Lazy, as the reader's language is known only when a page shows the refusal.
_STALLED = gettext_lazy("What was being sent stalled for {seconds} s. Send it again.")
_NO_ROOM = gettext_lazy("The server has no room for what was sent: {cause}.")
_BUSY = gettext_lazy("Too much is being uploaded at once. Send this again in a moment.")
_ANONYMOUS = gettext_lazy("Sign in, or send a token, to upload a file.")

# The bytes of larger bodies that are on disk now, by share.
_on_disk: Counter[str] = Counter()


class Body:
    """Close it when the request has been answered."""

    def __init__(self) -> None:
        self.size = 0
        self._file: IO[bytes] = io.BytesIO()
        self._caller: Caller | None = None
        self._counted = 0

    async def take_in(self, scope: Scope, receive: Receive, most: int | None = None) -> bool:
        """Read all of it. False if the client went away."""
        stated = int(header(scope, b"content-length") or 0)
        limit = most or await _limit(scope, stated)
        if stated > limit:
            raise too_large(limit)
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS) as patience:
                while (message := await receive())["type"] == "http.request":
                    chunk, before = message.get("body", b""), self.size
                    self.size += len(chunk)
                    if self.size > limit:
                        raise too_large(limit)
                    if self.size > SMALL_BYTES:
                        await self._make_room(scope)
                    self._file.write(chunk)
                    if not message.get("more_body"):
                        return True
                    if self.size // SMALL_BYTES > before // SMALL_BYTES:
                        patience.reschedule(loop.time() + PATIENCE_SECONDS)
        except TimeoutError:
            detail = format_lazy(_STALLED, seconds=PATIENCE_SECONDS)
            raise Refusal(408, "too_slow", detail) from None
        except OSError as error:
            detail = format_lazy(_NO_ROOM, cause=error.strerror)
            raise Refusal(507, "storage_full", detail, retry_after=60) from None
        return False

    def rewound(self) -> IO[bytes]:
        self._file.seek(0)
        return self._file

    def close(self) -> None:
        if self._caller:
            _on_disk[self._caller.share] -= self._counted
            if not _on_disk[self._caller.share]:
                _on_disk.pop(self._caller.share)
        self._file.close()

    async def _make_room(self, scope: Scope) -> None:
        if self._caller is None:
            self._caller = await identify(scope)
            so_far = self.rewound().read()
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115  (`close` closes it)
            self._file.write(so_far)
        share, largest = self._caller.share, max(settings.MAX_UPLOAD_BYTES, settings.MAX_BODY_BYTES)
        _on_disk[share] += self.size - self._counted
        self._counted = self.size
        if self._caller.player_id:
            own, in_all = _UPLOADS_OF_A_PERSON * largest, _UPLOADS_IN_ALL * largest
        else:
            # Visitors stop at half of the total, so those who are signed in still find room.
            own = _BODIES_OF_A_VISITOR * settings.MAX_BODY_BYTES
            in_all = _UPLOADS_IN_ALL * largest // 2
        if _on_disk[share] > own or _on_disk.total() > in_all:
            raise Refusal(429, "uploads_busy", _BUSY, retry_after=PATIENCE_SECONDS)


async def _limit(scope: Scope, stated: int) -> int:
    if not (header(scope, b"content-type").startswith("multipart/") and _takes_files(scope)):
        return settings.MAX_BODY_BYTES
    if (await identify(scope)).player_id:
        return settings.MAX_UPLOAD_BYTES
    if stated > settings.MAX_BODY_BYTES:
        raise Refusal(401, "not_authenticated", _ANONYMOUS)
    return settings.MAX_BODY_BYTES


def _takes_files(scope: Scope) -> bool:
    try:
        route = resolve(scope["path"])
    except Resolver404:
        return False
    parsers = getattr(getattr(route.func, "cls", None), "parser_classes", ())
    by_api = any(parser.media_type == "multipart/form-data" for parser in parsers)
    return by_api or route.view_name in settings.UPLOAD_PAGES
