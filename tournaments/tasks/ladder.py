"""Plugs the ladder's own rules into game endings and standings, at start-up."""

from games import events
from tournaments.models import Stage
from tournaments.queries import ladder, ladder_standings
from tournaments.queries.standings import OWN_STANDINGS

events.unrate_when(ladder.repeat_reason)
OWN_STANDINGS[Stage.Format.LADDER] = ladder_standings.standings
