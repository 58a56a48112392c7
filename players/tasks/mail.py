from celery import shared_task

from players.models import Player


@shared_task(runs_on="slow")
def mail_link(player_id: int, purpose: str) -> None:
    """The link is made here, so that its secret never passes through the broker."""
    from players.services.mail import send_link

    player = Player.objects.filter(pk=player_id, is_active=True).first()
    if player is not None:
        send_link(player, purpose)
