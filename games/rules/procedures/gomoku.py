"""The procedures of gomoku tournaments. The opener holds Black at first."""

from ..lines import BLACK, WHITE
from ..words import gettext_noop, pgettext_noop
from .parts import Choose, Place
from .procedure import Procedure

SWAP = Procedure(
    "swap",
    pgettext_noop("opening procedure", "Swap"),
    gettext_noop("The opener places one stone, and the other player then chooses a colour."),
    (Place(BLACK), Choose(WHITE)),
    aliases=r"swap[ -]?1?$|pie",
)

SWAP2 = Procedure(
    "swap2",
    pgettext_noop("opening procedure", "Swap2"),
    gettext_noop(
        "The opener places three stones. The other player takes Black, takes White, or adds two "
        "more stones and leaves the choice to the opener."
    ),
    (
        *(Place(BLACK), Place(BLACK), Place(BLACK)),
        Choose(WHITE, instead={"add": (Place(WHITE), Place(WHITE), Choose(BLACK))}),
    ),
    aliases=r".*swap[ -]?2",
)

PRO = Procedure(
    "pro",
    pgettext_noop("opening procedure", "Pro"),
    gettext_noop(
        "Black starts in the centre, and must place stone 3 outside the central 5×5 square."
    ),
    (Place(BLACK, within=1), Place(WHITE), Place(BLACK, outside=5)),
    aliases=r"(gomoku[ -])?pro$",
)

LONG_PRO = Procedure(
    "long_pro",
    pgettext_noop("opening procedure", "Long Pro"),
    gettext_noop(
        "Black starts in the centre, and must place stone 3 outside the central 7×7 square."
    ),
    (Place(BLACK, within=1), Place(WHITE), Place(BLACK, outside=7)),
    aliases=r".*long[ _-]?pro",
)
