from django.conf import settings
from django.db import models

from players.models.player import Player
from web import time

SUBJECT_LENGTH = 255  # OpenID Connect Core, section 2


class Identity(models.Model):
    """The person at an OpenID Connect provider who may open an account. See players.sign_on.

    One person can have several accounts, as when two instructors' private rosters each made one.
    """

    player = models.OneToOneField(Player, models.CASCADE, related_name="identity")
    issuer = models.TextField()
    # Empty once the holder has disconnected, so that their address does not connect them again.
    subject = models.CharField(max_length=SUBJECT_LENGTH, blank=True, db_index=True)
    # What the provider last verified. It shows the holder who is connected, and opens nothing.
    email = models.EmailField(blank=True)
    signed_up = models.BooleanField(default=False)  # The account was created for this person.
    connected_at = models.DateTimeField(default=time.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["issuer", "subject"],
                condition=models.Q(signed_up=True),
                name="identity_signs_up_once",
            )
        ]

    def __str__(self) -> str:
        return f"{self.subject} at {self.issuer}"

    @property
    def is_connected(self) -> bool:
        return bool(self.subject) and self.issuer == settings.OIDC_ISSUER
