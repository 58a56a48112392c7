from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from players.account_names import check_name
from players.models import Player
from players.services.links import signin_link
from web.refusals import Refusal


class Command(BaseCommand):
    help = "Print a link that signs the account in, once."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def handle(self, name: str, **options: Any) -> None:
        try:
            check_name(name)
            player = Player.objects.called(name).first()
            if player is None:
                raise CommandError(f"There is no account {name}. `inarow account` creates one.")
            self.stdout.write(signin_link(player))
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
