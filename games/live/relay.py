"""Carries wake-ups between the processes of a scaled-out site, over Redis pub/sub."""

import logging
import queue
import secrets
import threading
from functools import cache
from typing import Any

from django.conf import settings

from games.live import hub

logger = logging.getLogger("inarow.live")

_ORIGIN = secrets.token_hex(8)
_outbox: queue.SimpleQueue[list[str]] = queue.SimpleQueue()


@cache
def client() -> Any:
    import redis

    return redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=1)


def _channel() -> str:
    # Channels are shared by all the databases of a Redis server; sites are not.
    return f"inarow:wake:{client().connection_pool.connection_kwargs.get('db', 0)}"


def start_sending() -> None:
    """Wake-ups leave on a thread, so that a move never waits for Redis."""
    hub.relay = _outbox.put
    threading.Thread(target=_send, name="relay-out", daemon=True).start()


def _send() -> None:
    import redis

    while True:
        topics = set(_outbox.get())
        while not _outbox.empty():
            topics.update(_outbox.get())
        try:
            client().publish(_channel(), " ".join([_ORIGIN, *topics]))
        except redis.RedisError:
            # The receivers have lost Redis too; they say so, and poll until it is back.
            continue


def receive(stop: threading.Event) -> None:
    import redis

    connected = True
    while not stop.is_set():
        try:
            with client().pubsub() as subscription:
                subscription.subscribe(_channel())
                while not stop.is_set():
                    message = subscription.get_message(timeout=0.5)
                    if message and message["type"] == "message":
                        origin, *topics = message["data"].decode().split()
                        if origin != _ORIGIN:
                            hub.wake(topics)
                    elif message:  # subscribed anew: anything may have been missed
                        connected = True
                        hub.wake()
        except redis.RedisError as error:
            if connected:
                logger.warning("Redis is unreachable; polling until it is back: %s", error)
            connected = False
            hub.wake()
            stop.wait(0.5)
