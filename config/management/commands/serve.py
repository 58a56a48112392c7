import gc
import socket
import sys
import threading
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import Error, connection

from config.celery import QUEUES
from config.db.schema import migrate_when_reachable
from config.serving import clock, process, welcome, workers
from games.house import preparation
from games.live import hub, relay
from games.services.uptime import downtime, peers


class Command(BaseCommand):
    help = "Migrate, then serve the site."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument(
            "--demo", action="store_true", help="on an empty site, add tournaments and a club"
        )
        parser.add_argument(
            "--web-only", action="store_true", help="leave tasks to `worker` and `beat`"
        )

    def handle(self, host: str, port: int, demo: bool, web_only: bool, **_: Any) -> None:
        if web_only:
            process.require_scaled_out("--web-only")
        else:
            process.claim_data_folder()
        process.allow_many_sockets()
        process.join_other_processes()
        listener = _bind(host, port)
        migrate_when_reachable()
        welcome.publish_address(host, listener.getsockname()[1])
        greeting = welcome.greet(demo, web_only)
        server = _Server(_config())
        server.config.load()
        with _explaining_failure(host, port):
            listener.listen()  # two servers that start together can both bind

        stop = threading.Event()
        preparation.compile_in_background()
        if not web_only:
            workers.start_workers(QUEUES)
            workers.start_beat()
        if settings.REDIS_URL:
            threading.Thread(target=relay.receive, args=[stop], name="relay", daemon=True).start()
        # Objects loaded so far are never freed. Freezing them keeps full garbage collections short.
        gc.freeze()
        # With a thousand sockets open, a full collection takes about 90 ms, so make them rare too.
        gc.set_threshold(5000, 5, 20)
        # A move gives up the interpreter's lock at each statement. At the default of 5 ms, getting
        # it back from a thread that is drawing a page would take most of the move's time.
        sys.setswitchinterval(0.0005)
        downtime.give_back(restarted=not web_only)
        connection.close()
        threading.Thread(target=clock.run, args=[stop], name="clock", daemon=True).start()
        server.on_start = lambda: print(greeting, flush=True)
        server.on_stop = stop.set
        # uvicorn takes a signal first, and raises it again once it has stopped.
        process.leave_on_signal()
        server.run([listener])
        process.leave()


class _Server(uvicorn.Server):
    on_start: Any
    on_stop: Any

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.on_start()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Clocks stop with the heartbeat, and waiting bots get their answer instead of a reset.
        self.on_stop()
        hub.close()
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        if settings.REDIS_URL:
            with suppress(Error):
                await hub.in_thread(peers.leave)


def _config() -> uvicorn.Config:
    from config.urls import urlpatterns  # noqa: F401  (loaded now, not in the first request)

    return uvicorn.Config(
        "config.asgi:application",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        backlog=4096,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
        ws="websockets-sansio",
        ws_max_size=4096,
        ws_per_message_deflate=False,
    )


def _bind(host: str, port: int) -> socket.socket:
    """Take the port now, to fail early. Connections are refused until the site can serve."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with _explaining_failure(host, port):
        listener.bind((host, port))
    return listener


@contextmanager
def _explaining_failure(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", error)
        raise CommandError(f"Cannot serve on {host}:{port}: {cause}. Try another --port.") from None
