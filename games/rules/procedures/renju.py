"""The procedures of the Renju International Federation. The opener holds Black at first."""

from ..lines import BLACK, WHITE
from ..words import gettext_noop, pgettext_noop
from .parts import Choose, Declare, Offer, Place, Select
from .procedure import Procedure

_ONE_OF_THE_26 = (Place(BLACK, within=1), Place(BLACK, within=3), Place(BLACK, within=5))

RIF = Procedure(
    "rif",
    pgettext_noop("opening procedure", "RIF"),
    gettext_noop(
        "The opener places three stones around the centre, and the other player chooses a colour. "
        "White places stone 4. Black offers two fifth stones, of which White keeps one."
    ),
    (*_ONE_OF_THE_26, Choose(WHITE), Place(WHITE), Offer(count=2), Select()),
    aliases=r"(renju[ -])?rif$",
)

YAMAGUCHI = Procedure(
    "yamaguchi",
    pgettext_noop("opening procedure", "Yamaguchi"),
    gettext_noop(
        "The opener places three stones around the centre and declares a number, and the other "
        "player chooses a colour. White places stone 4. Black offers that many fifth stones, of "
        "which White keeps one."
    ),
    # The rule sets no limit to the number. A 9x9 board always has room for twenty offers.
    (*_ONE_OF_THE_26, Declare(BLACK, most=20), Choose(WHITE), Place(WHITE), Offer(), Select()),
    aliases=r".*yamaguchi",
    rif_rule=5,
)

SOOSYRV_8 = Procedure(
    "soosyrv8",
    pgettext_noop("opening procedure", "Soosyrv-8"),
    gettext_noop(
        "The opener places three stones around the centre, and the other player chooses a colour. "
        "White places stone 4 and declares a number up to 8, and the other player chooses a "
        "colour. Black offers that many fifth stones, of which White keeps one."
    ),
    (
        *(*_ONE_OF_THE_26, Choose(WHITE)),
        *(Place(WHITE), Declare(WHITE, most=8), Choose(BLACK)),
        *(Offer(), Select()),
    ),
    aliases=r".*soos[yõo]rv",
    rif_rule=24,
)

TARAGUCHI_10 = Procedure(
    "taraguchi10",
    pgettext_noop("opening procedure", "Taraguchi-10"),
    gettext_noop(
        "Stones 1 to 5 lie in ever larger central squares, and after each the other player "
        "chooses a colour. After stone 4, Black may instead offer ten fifth stones, of which "
        "White keeps one."
    ),
    (
        *(Place(BLACK, within=1), Choose(WHITE)),
        *(Place(WHITE, within=3), Choose(BLACK)),
        *(Place(BLACK, within=5), Choose(WHITE)),
        *(Place(WHITE, within=7), Choose(BLACK, instead={"offer": (Offer(count=10), Select())})),
        *(Place(BLACK, within=9), Choose(WHITE)),
    ),
    aliases=r".*taraguchi",
    rif_rule=25,
)
