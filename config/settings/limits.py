"""Limits on what a request or an account may ask of the site: see docs/limits.md."""

from config.settings import environment as _env

MAX_BODY_BYTES = _env.number("INAROW_MAX_BODY_KB", 2048) * 1024
MAX_UPLOAD_BYTES = _env.number("INAROW_MAX_UPLOAD_MB", 32) * 1024 * 1024
# The pages that may be sent that much. An API route may if it has a parser for files.
UPLOAD_PAGES = [
    "admin:event-roster",
    "admin:event-upload",
    "admin:event-similarity",
    "admin:games_gameimport_add",
    "submissions",
]
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_BODY_BYTES
# A result sheet has a field or two for each match of a round.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 25_000
DATA_UPLOAD_MAX_NUMBER_FILES = 500
MAX_JSON_DEPTH = 20
MAX_OPEN_GAMES = _env.number("INAROW_MAX_OPEN_GAMES", 1000)
MAX_OPEN_CHALLENGES = _env.number("INAROW_MAX_OPEN_CHALLENGES", 20)
MAX_SOCKETS = _env.number("INAROW_MAX_SOCKETS", 5000)
MAX_PUZZLES = _env.number("INAROW_MAX_PUZZLES", 5000, least=0)
ABANDON_HOURS = _env.number("INAROW_ABANDON_HOURS", 72)

REQUESTS_PER_MINUTE = _env.number("INAROW_REQUESTS_PER_MINUTE", 6000)
SIGNUPS_PER_HOUR = _env.number("INAROW_SIGNUPS_PER_HOUR", 1000)
GUARD_MIDDLEWARE = ["config.guards.rate.PageRate", "config.guards.admin_actions.TickedRows"]
API_THROTTLES = ["config.guards.rate.ApiRate"]
