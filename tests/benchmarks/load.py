"""A lean HTTP client for load: on two cores a full one would take the server's share."""

import asyncio
import json
import statistics
from pathlib import Path


class Connection:
    def __init__(self, port, token):
        self.port, self.token, self.streams = port, token, None

    async def call(self, path, body=None, expect=(200, 201)):
        self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        payload = b"" if body is None else json.dumps(body).encode()
        head = (
            f"{'GET' if body is None else 'POST'} /api/v1/{path} HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {self.token}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(payload)}\r\n\r\n"
        )
        writer.write(head.encode() + payload)
        headers = (await reader.readuntil(b"\r\n\r\n")).lower()
        length = int(headers.partition(b"content-length:")[2].partition(b"\r")[0])
        answer = await reader.readexactly(length)
        assert int(headers[9:12]) in expect, (path, answer)
        return json.loads(answer)

    def close(self):
        if self.streams:
            self.streams[1].close()


def percentile(values, rank):
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


def footprint(pid):
    """(threads, resident MB) of a process."""
    status = dict(line.split(":") for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status["Threads"]), int(status["VmRSS"].split()[0]) / 1024


def make_bots(site, count):
    """[(name, token)], made in one process rather than by a request each."""
    script = (
        "from players.models import Player; from players.services.tokens import issue_token\n"
        f"for n in range({count}):\n"
        "    print(f'bot{n}', issue_token(Player.objects.create(name=f'bot{n}', kind='bot')))"
    )
    printed = site.run("shell", "-v0", "-c", script).stdout
    return [tuple(line.split()) for line in printed.splitlines()]
