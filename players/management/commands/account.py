from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from players.account_names import check_name
from players.models import Player
from players.services.accounts import create_player
from players.services.tokens import issue_token
from web.refusals import Refusal


class Command(BaseCommand):
    help = "Create the account if it is new, and print a new API token for it."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        role = parser.add_mutually_exclusive_group()
        role.add_argument("--organiser", action="store_true", help="create an organiser")
        role.add_argument("--bot", action="store_true", help="create a bot that has no owner")

    def handle(self, name: str, organiser: bool, bot: bool, **options: Any) -> None:
        try:
            check_name(name)
            with transaction.atomic():
                player = Player.objects.called(name).first()
                if player is None:
                    kind = "bot" if bot else "human"
                    player = create_player(name, kind=kind, organiser=organiser)
                elif (organiser and not player.is_organiser) or (bot and player.kind != "bot"):
                    # Whoever took the name first is not who the operator has in mind.
                    raise CommandError(
                        f"{player.name} exists and is not {'a bot' if bot else 'an organiser'}, "
                        "so no token was made. Choose another name."
                    )
                elif bot and player.owner:
                    raise CommandError(
                        f"{player.name} is {player.owner.name}'s bot, so no token was made. Choose "
                        "another name, or leave out --bot if you mean that one."
                    )
                else:
                    self.stderr.write(f"{player.name} exists; this is one more token for it.")
                token = issue_token(player)
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
        self.stdout.write(token)
