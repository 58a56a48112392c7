from players.notifications import mailing
from players.services import letters
from web.jobs import periodic


@periodic(2, runs_on="slow")
def send_letters() -> None:
    mailing.gather()
    letters.send_due()
