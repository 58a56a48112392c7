"""The log format. Secrets are removed here, last, whichever library wrote the record."""

import json
import logging
import re
from datetime import UTC, datetime

from django.db import OperationalError

_SECRETS = [
    (re.compile(r"(://[^/\s:@]*:)[^@\s]+@"), r"\1***@"),  # a password in a URL
    (re.compile(r"(?i)(bearer\s+)\S+"), r"\1***"),
    (re.compile(r"(?i)((?:password|token|code)=)[^&\s]+"), r"\1***"),
    # Links and the calendar's address carry their secret as a long last part of the path.
    (re.compile(r"(/)[\w:-]{22,}(?=(?:\.ics)?/?(?:[\s?\"']|$))"), r"\1***"),
]


def redact(text: str) -> str:
    for pattern, replacement in _SECRETS:
        text = pattern.sub(replacement, text)
    return text


class Formatter(logging.Formatter):
    """Adds the fields given as `extra={"fields": {...}}`."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self.as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message = redact(record.getMessage())
        fields = {
            name: redact(value) if isinstance(value, str) else value
            for name, value in getattr(record, "fields", {}).items()
        }
        trace = ""
        # An outage of the database is no fault of the code, and would fill the log with traces.
        if record.exc_info and not isinstance(record.exc_info[1], OperationalError):
            trace = redact(self.formatException(record.exc_info))
        elif record.exc_info:
            fields["error"] = redact(str(record.exc_info[1]))
        if self.as_json:
            head = {"time": time, "level": record.levelname, "logger": record.name}
            tail = {"trace": trace} if trace else {}
            return json.dumps({**head, "message": message, **fields, **tail}, default=str)
        pairs = "".join(f" {name}={value!r}" for name, value in fields.items())
        return f"{time} {record.levelname} {record.name}: {message}{pairs}\n{trace}".rstrip()
