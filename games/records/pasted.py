"""The moves of one game, as somebody pastes them into a form."""

from itertools import islice

from games.records.formats import READERS, move_lists
from games.records.reading import reader_by_sign, tidy
from games.records.record import MAX_GAME_LENGTH, RecordError, game_too_long
from games.records.replay import replay
from games.rules import Game, Variant
from games.rules.words import gettext as _


def read_game(text: str, variant: Variant) -> Game:
    """Any format that an import reads. A plain list of moves may run over several lines."""
    if len(text) > MAX_GAME_LENGTH:
        raise game_too_long()
    text = tidy(text).strip()
    reader = reader_by_sign(text) or READERS["pos"]
    if reader is READERS["pos"]:
        text = move_lists.as_one_game(text)
    found = list(islice(reader.games_in("", text, variant), 2))
    if len(found) != 1:
        # Translators: Every message of games/records follows "These moves cannot be read: ", so it
        # has no capital or full stop. A file's own words, such as RE or "moves", stay as they are.
        raise RecordError(_("paste the moves of one game"))
    record = found[0].read()
    checked, game = replay(record, variant)
    # An import takes an illegal last move for a loss, but here it is more likely a slip.
    if any(record.moves[len(checked.moves) :]):
        message = _("move {number}, the last one, cannot be played")
        raise RecordError(message.format(number=len(checked.moves) + 1))
    return game
