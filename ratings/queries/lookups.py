"""Finding the competitors and variants that a request names."""

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from games.models import Variant
from players import lookup
from players.models import Player
from ratings.models import Competitor, Result
from ratings.models.competitor import IMPORTED
from web.refusals import or_404


def competitor_of(player: Player) -> Competitor:
    """A player who has finished no game gets a stand-in, with an id that matches nothing."""
    competitor = Competitor.objects.filter(player=player).first() or Competitor(pk=0)
    competitor.player = player
    return competitor


def find_competitor(reference: str) -> Competitor:
    if not reference.startswith(IMPORTED):
        return competitor_of(lookup.meant(reference))
    name = reference.removeprefix(IMPORTED)
    # A name whose imports were all taken back has no public game left.
    public = Exists(Result.objects.filter(competitor=OuterRef("pk"), audience=""))
    competitor = Competitor.objects.filter(public, player=None, imported_name=name).first()
    detail = _("No imported game has a player named {name}.").format(name=repr(name[:60]))
    return or_404(competitor, detail, "unknown_player")


def find_variant(slug: str) -> Variant:
    variant = Variant.objects.filter(slug=slug).first()
    detail = _("There is no variant called {name}.").format(name=repr(slug[:60]))
    return or_404(variant, detail, "unknown_variant")
