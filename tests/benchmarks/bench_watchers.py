"""One move to 1,000 watchers, beside a bare broadcast of the same text by `websockets`.

Each time runs from sending the move until the last watcher has it. The watchers are raw sockets
in this process, so that reading them takes as little as possible of the machine.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import resource
import selectors
import socket
import statistics
import tempfile
import time
from pathlib import Path

from websockets.asyncio.server import broadcast, serve

from tests.harness.servers import accepts, free_port, wait_until
from tests.harness.site import Site

HANDSHAKE = (
    "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
PONG = b"\x8a\x84\0\0\0\0"


class Crowd:
    def __init__(self, port, path, size):
        self.selector = selectors.DefaultSelector()
        for _ in range(size):
            connection = socket.create_connection(("127.0.0.1", port))
            connection.sendall(HANDSHAKE.format(path).encode())
            self.selector.register(connection, selectors.EVENT_READ)

    def await_all(self, text):
        waiting = {key.fileobj for key in self.selector.get_map().values()}
        while waiting:
            ready = self.selector.select(60)
            assert ready, f"{len(waiting)} watchers never got {text}"
            for key, _ in ready:
                data = key.fileobj.recv(65536)
                assert data, "a watcher was dropped"
                if (ping := data.find(b"\x89\x04")) >= 0:
                    key.fileobj.sendall(PONG + data[ping + 2 : ping + 6])
                if text in data:
                    waiting.discard(key.fileobj)

    def time(self, moves, play):
        times = []
        for seq in range(moves):
            time.sleep(0.5)
            began = time.perf_counter()
            play(seq)
            self.await_all(b'"seq":%d,' % (seq + 1))
            times.append((time.perf_counter() - began) * 1000)
        return times

    def close(self):
        for key in list(self.selector.get_map().values()):
            key.fileobj.close()


def bare_server(port, padding):
    async def run():
        async def handle(connection):
            await connection.send('"seq":0,')
            async for seq in connection:
                broadcast(server.connections, f'"seq":{seq},{padding}')

        options = {"compression": None, "ping_interval": None, "backlog": 2048}
        async with serve(handle, "127.0.0.1", port, **options) as server:
            await server.serve_forever()

    asyncio.run(run())


def time_baseline(watchers, moves, size):
    port = free_port()
    process = multiprocessing.Process(target=bare_server, args=(port, "." * size), daemon=True)
    process.start()
    wait_until(lambda: accepts(port))
    crowd = Crowd(port, "/", watchers)
    crowd.await_all(b'"seq":0,')
    mover = next(iter(crowd.selector.get_map().values())).fileobj

    def play(seq):
        text = str(seq + 1).encode()
        mover.sendall(bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text)

    times = crowd.time(moves, play)
    process.kill()
    crowd.close()
    return times


def cpu_ms(pid):
    """0 where there is no /proc."""
    stat = Path(f"/proc/{pid}/stat")
    ticks = stat.read_text().rpartition(")")[2].split()[11:13] if stat.exists() else []
    return sum(map(int, ticks)) * 1000 / os.sysconf("SC_CLK_TCK")


def time_site(watchers, moves):
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        bots = [site.account(name) for name in ("one", "two")]
        asked = {"variant": "gomoku", "players": ["one", "two"], "clock": {"initial_ms": 3_600_000}}
        game = site.organiser.post("games/", json=asked).json()
        crowd = Crowd(site.ports[0], f"/api/v1/games/{game['id']}/watch/", watchers)
        crowd.await_all(b'"seq":0,')

        def play(seq):
            move = {"seq": seq, "row": seq // 15 * 2, "col": seq % 15}
            bots[seq % 2].post(f"games/{game['id']}/moves/", json=move).raise_for_status()

        server = site.processes["web0"].pid
        before = cpu_ms(server)
        times = crowd.time(moves, play)
        if before:
            print(f"Server CPU: {(cpu_ms(server) - before) / moves:.0f} ms a move, rests included")
        crowd.close()
        return times, len(json.dumps(game))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--watchers", type=int, default=1000)
    parser.add_argument("--moves", type=int, default=30, choices=range(1, 100), metavar="N")
    options = parser.parse_args()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65536), most))
    ours, size = time_site(options.watchers, options.moves)
    bare = time_baseline(options.watchers, options.moves, size)
    print(f"One move to {options.watchers:,} watchers (target: all within 150 ms)")
    for name, times in (("inarow, move included", ours), ("bare broadcast", bare)):
        print(f"  {name:22} median {statistics.median(times):5.0f} ms, worst {max(times):5.0f} ms")
    print(f"  ratio of medians {statistics.median(ours) / statistics.median(bare):.1f}")


if __name__ == "__main__":
    main()
