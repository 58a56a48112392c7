"""Logs go to standard error, as text or as one JSON object a line."""

from config.settings import environment as _env

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "lines": {"()": "config.logs.Formatter", "as_json": _env.flag("INAROW_LOG_JSON", False)}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Refusals are answers, not faults: only a 5xx is logged.
        "django": {"handlers": [], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
        "psycopg.pool": {"level": "ERROR"},
        "inarow": {"level": "INFO"},
        "inarow.requests": {
            "level": "INFO" if _env.flag("INAROW_LOG_REQUESTS", False) else "ERROR"
        },
    },
}
