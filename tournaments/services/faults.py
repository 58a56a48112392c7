import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError

logger = logging.getLogger("inarow.tournaments")


@contextmanager
def contained(what: object) -> Iterator[None]:
    """A fault in one event must not stop the others. The next sweep tries again."""
    try:
        yield
    except (OperationalError, InterfaceError):
        raise  # the database's fault, not this event's
    except Exception:
        logger.exception("Could not schedule %s", what)
