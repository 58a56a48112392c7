"""What a starting server prints, and the first administrator and demo of an empty site."""

from contextlib import suppress

from django.conf import settings
from django.db import OperationalError, transaction
from django.db.models import QuerySet
from django.urls import reverse

from clubs.services.demo import start_demo_club
from config.db import folder
from config.db.errors import explain
from games.models import Game
from hosting.services.availability import why_off
from players.models import Club, Player
from players.services.accounts import create_player
from players.services.links import signin_link
from players.services.names import FreeNames
from tournaments.models import Tournament
from tournaments.services.planning.demo import start_demo, start_hosted_demo


def publish_address(host: str, port: int) -> None:
    if settings.PUBLIC_URL:
        return
    if host in {"0.0.0.0", "::", ""}:
        host = "127.0.0.1"
    settings.SITE_URL = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    with suppress(OSError):  # a full disk must not keep the site from being read
        settings.ADDRESS_FILE.write_text(settings.SITE_URL)
    folder.make_private()


def greet(demo: bool, web_only: bool) -> str:
    lines = [f"inarow is running at {settings.SITE_URL}/"]
    try:
        if web_only and not demo:
            # One of several processes, whose output is a log and holds no secret.
            advice = "The site has no administrator. Make one with `inarow createsuperuser`."
            return lines[0] if _administrators().exists() else f"{lines[0]}\n{advice}"
        with transaction.atomic():
            organiser = _administrators().first() or _create_administrator()
            if not any(
                admin.last_login or admin.has_usable_password() for admin in _administrators()
            ):
                link = signin_link(organiser)
                lines.append(f"Sign in as {organiser.name} with this one-time link: {link}")
            if demo and not any(model.objects.exists() for model in (Game, Tournament, Club)):
                page = reverse("tournament", args=[start_demo(organiser).pk])
                lines.append(f"Watch the demo tournament: {settings.SITE_URL}{page}")
                lines.append(_hosted_demo(organiser))
                page = start_demo_club(organiser).get_absolute_url()
                lines.append(f"Look around a club: {settings.SITE_URL}{page}")
    except OperationalError as error:
        lines[1:] = [explain(error).detail]
    return "\n".join([*lines, "Press Ctrl-C to stop."])


def _hosted_demo(organiser: Player) -> str:
    if why := why_off():
        return f"Hosted bots are off. {why}"
    page = start_hosted_demo(organiser).get_absolute_url()
    return f"Watch hosted bots: {settings.SITE_URL}{page}"


def _administrators() -> QuerySet[Player]:
    return Player.objects.filter(is_superuser=True, is_active=True).order_by("pk")


def _create_administrator() -> Player:
    """Always a new account: an organiser who came first was never meant to run the site."""
    made = create_player(FreeNames().like("site-admin"), organiser=True)
    Player.objects.filter(pk=made.pk).update(is_superuser=True)
    return made
