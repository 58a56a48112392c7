"""The house players."""

from config.settings import environment as _env

# Searches that a worker process runs at once, each on a core, and the longest of them.
HOUSE_THINKERS = max(1, _env.number("INAROW_HOUSE_THINKERS", 2))
HOUSE_THINK_MS = max(1, _env.number("INAROW_HOUSE_THINK_MS", 2000))
# The extra thread never thinks long, so it is free for the moves that cannot wait.
HOUSE_THREADS = HOUSE_THINKERS + 1
# Searches for the analysis board that a worker process runs at once, besides those.
ANALYSIS_THINKERS = max(1, _env.number("INAROW_ANALYSIS_THINKERS", 1))
