from django.db import models
from django.utils.translation import gettext_lazy as _

from players.models.player import Player


class Link(models.Model):
    """A one-time link. Only its secret's hash is kept, and using the link deletes the row."""

    class Purpose(models.TextChoices):
        SIGNIN = "signin", _("Sign in")
        RESET = "reset", _("Choose a new password")
        CONFIRM = "confirm", _("Confirm your address")

    digest = models.CharField(max_length=64, primary_key=True)
    player = models.ForeignKey(Player, models.CASCADE, related_name="links")
    purpose = models.CharField(max_length=8, choices=Purpose.choices)
    # Where it was mailed, if it was. It works only while that is still the player's address.
    email = models.EmailField(blank=True)
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.purpose} link"

    def confirmed_elsewhere(self) -> Player | None:
        """The other account for which this link's address is already confirmed, if that bars it.

        An address is confirmed for one adult only, the first, and for any number of juniors.
        """
        if self.player.email_confirmed or self.player.is_junior:
            return None
        holders = Player.objects.filter(email=self.email, email_confirmed=True, is_junior=False)
        return holders.exclude(pk=self.player_id).first()
