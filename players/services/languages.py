"""The language that a person chose, and the one in which the site writes to them."""

from django.conf import settings
from django.utils.translation import gettext as _

from players.models import Player
from web.refusals import bad_field


def offered(code: str) -> str:
    """The code if the site has that language, or else blank. A stored one may have been dropped."""
    return code if code in dict(settings.LANGUAGES) else ""


def clean(code: str) -> str:
    """Blank stands for the browser's language."""
    if code != offered(code):
        codes = ", ".join(dict(settings.LANGUAGES))
        raise bad_field("language", _("The language must be one of {codes}.").format(codes=codes))
    return code


def of_letters(player: Player) -> str:
    return offered(player.language) or offered(player.browser_language) or settings.MAIL_LANGUAGE


def note_browser(player: Player, code: str) -> None:
    """The player is reading a page in this language."""
    if code != player.browser_language:
        Player.objects.filter(pk=player.pk, closed_at=None).update(browser_language=code)
        player.browser_language = code
