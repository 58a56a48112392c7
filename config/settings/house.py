"""The house players."""

from config.settings import environment as _env

HOUSE_THREADS = _env.number("INAROW_HOUSE_THREADS", 2)
