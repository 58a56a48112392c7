"""The little HTTP that the native handlers need."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from django.conf import settings

from players.bodies import too_large
from players.refusals import Refusal

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_FRAMING = (b"content-length", b"transfer-encoding")


def header(scope: Scope, name: bytes) -> str:
    return next((value for key, value in scope["headers"] if key == name), b"").decode("latin-1")


async def read_body(scope: Scope, receive: Receive) -> bytes | None:
    """The whole body, or None if the client went away."""
    if not scope["query_string"].isascii():
        raise Refusal(400, "invalid", "Percent-encode the characters outside ASCII in the address.")
    upload = header(scope, b"content-type").startswith("multipart/")
    limit = settings.MAX_UPLOAD_BYTES if upload else settings.MAX_BODY_BYTES
    if int(header(scope, b"content-length") or 0) > limit:
        raise too_large(limit)
    chunks, size = [], 0
    while (message := await receive())["type"] == "http.request":
        chunks.append(message.get("body", b""))
        size += len(chunks[-1])
        if size > limit:
            raise too_large(limit)
        if not message.get("more_body"):
            return b"".join(chunks)
    return None


def replay(scope: Scope, body: bytes) -> tuple[Scope, Receive]:
    """The request again, for Django, which reads no body without a Content-Length."""

    async def receive() -> dict[str, Any]:
        return {"type": "http.request", "body": body}

    headers = [(key, value) for key, value in scope["headers"] if key not in _FRAMING]
    return scope | {"headers": [*headers, (b"content-length", b"%d" % len(body))]}, receive


async def send_json(
    send: Send,
    data: Any,
    status: int = 200,
    media_type: bytes = b"application/json",
    extra: Mapping[str, str] | None = None,
) -> None:
    body = _encode(data).encode()
    headers = [
        (b"content-type", media_type),
        (b"content-length", b"%d" % len(body)),
        (b"cache-control", b"no-store"),
        (b"x-content-type-options", b"nosniff"),
        *((name.lower().encode(), value.encode()) for name, value in (extra or {}).items()),
    ]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


async def send_problem(send: Send, refusal: Refusal) -> None:
    media_type = b"application/problem+json"
    await send_json(send, refusal.document(), refusal.status, media_type, refusal.headers)
