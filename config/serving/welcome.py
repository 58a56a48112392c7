"""What a starting server prints, and the first organiser and demo of an empty site."""

from contextlib import suppress

from django.conf import settings
from django.db import OperationalError, transaction
from django.urls import reverse

from config.db.errors import explain
from games.models import Game
from players.models import Player
from players.services.accounts import create_player
from players.services.links import signin_link
from players.services.names import free_name
from tournaments.models import Tournament
from tournaments.services.demo import start_demo


def publish_address(host: str, port: int) -> None:
    if settings.PUBLIC_URL:
        return
    if host in {"0.0.0.0", "::", ""}:
        host = "127.0.0.1"
    settings.SITE_URL = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    with suppress(OSError):  # a full disk must not keep the site from being read
        settings.ADDRESS_FILE.write_text(settings.SITE_URL)


def greet(demo: bool, web_only: bool) -> str:
    lines = [f"inarow is running at {settings.SITE_URL}/"]
    if web_only and not demo:
        return lines[0]  # one of several processes, whose output is a log and holds no secret
    try:
        with transaction.atomic():
            organiser = _first_organiser()
            if organiser.last_login is None:
                link = signin_link(organiser)
                lines.append(f"Sign in as {organiser.name} with this one-time link: {link}")
            if demo and not (Game.objects.exists() or Tournament.objects.exists()):
                page = reverse("tournament", args=[start_demo(organiser).pk])
                lines.append(f"Watch the demo tournament: {settings.SITE_URL}{page}")
    except OperationalError as error:
        lines[1:] = [explain(error).detail]
    return "\n".join([*lines, "Press Ctrl-C to stop."])


def _first_organiser() -> Player:
    """The account that runs the site. Only a site with no organiser at all gets a new one."""
    organisers = Player.objects.filter(is_organiser=True, is_active=True)
    found = organisers.order_by("-is_superuser", "pk").first()
    if found:
        return found
    made = create_player(free_name("site-admin"), organiser=True)
    Player.objects.filter(pk=made.pk).update(is_superuser=True)
    return made
