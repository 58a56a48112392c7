from django.db import models
from django.utils import timezone

from players.models.player import Player


class Keyholder(models.Model):
    """Someone else who was given a way into an account. See players.services.keyholders."""

    account = models.ForeignKey(Player, models.CASCADE, related_name="keyholders")
    holder = models.ForeignKey(Player, models.CASCADE, related_name="keys_held")
    # Empty if the way in is a sign-in link, or an address to which one can be mailed.
    token_id = models.CharField(max_length=25, blank=True)
    # It is compared with `last_login`, so it goes by Django's clock as that does.
    since = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.holder} holds a key to {self.account}"
