"""What a starting server prints, and the first organiser and demo of an empty site."""

from contextlib import suppress

from django.conf import settings


def publish_address(host: str, port: int) -> None:
    if settings.PUBLIC_URL:
        return
    if host in {"0.0.0.0", "::", ""}:
        host = "127.0.0.1"
    settings.SITE_URL = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    with suppress(OSError):  # a full disk must not keep the site from being read
        settings.ADDRESS_FILE.write_text(settings.SITE_URL)


def greet(demo: bool) -> str:
    return f"inarow is running at {settings.SITE_URL}/"
