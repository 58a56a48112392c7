"""The socket's handler against stand-in clients, with a stand-in for the stored game."""

import asyncio
from types import SimpleNamespace

import pytest

from games.live import hub
from games.sockets import admission, feeds, watch, watcher_counts
from web.refusals import Refusal


class Client:
    def __init__(self, stalled=False, share="ada"):
        self.seen, self.closed = [], None
        self.reading = asyncio.Event()
        if not stalled:
            self.reading.set()
        self.inbox = asyncio.Queue()
        self.inbox.put_nowait({"type": "websocket.connect"})
        scope = {"path": "/api/v1/games/g/watch/", "headers": []}
        self.task = asyncio.create_task(watch.serve(share, scope, self.inbox.get, self.send))

    async def send(self, message):
        if message["type"] == "websocket.close":
            self.closed = message["code"]
        elif message.get("text", "").isdigit():
            self.seen.append(int(message["text"]))
            await self.reading.wait()

    async def sees(self, seq):
        async with asyncio.timeout(60):
            while seq not in self.seen:
                await asyncio.sleep(0.001)

    async def leave(self):
        self.inbox.put_nowait({"type": "websocket.disconnect"})
        await self.task


@pytest.fixture
def game(monkeypatch):
    def admit(scope, headers):
        if stored.barred:
            raise Refusal(404, "not_found", "")
        return admission.Admission(
            {"g": admission.View(stored.audience, frozenset())}, counted=True, player_id=7
        )

    def look(game_id, views):
        stored.reads += 1
        seq = stored.seq
        return feeds._Reading(seq + 1, stored.audience, dict.fromkeys(views, str(seq)))

    def move():
        stored.seq += 1
        hub.wake([hub.game_topic("g")])

    stored = SimpleNamespace(seq=0, reads=0, audience="", barred=False, move=move)
    monkeypatch.setattr(admission, "admit", admit)
    monkeypatch.setattr(feeds, "_read_game", look)
    monkeypatch.setattr(hub, "_run", lambda function, args: function(*args))
    monkeypatch.setattr(feeds, "REST_SECONDS", 0.01)
    monkeypatch.setattr(watcher_counts, "TICK_SECONDS", 3600)
    return stored


def test_a_burst_of_moves_is_coalesced_and_read_once_for_all(game):
    async def scenario():
        clients = [Client() for _ in range(50)]
        for client in clients:
            await client.sees(0)
        game.reads = 0
        for _ in range(100):
            game.move()
        for client in clients:
            await client.sees(100)
        assert {tuple(client.seen) for client in clients} == {(0, 100)}
        assert game.reads == 1

    asyncio.run(scenario())


def test_a_stalled_watcher_delays_nobody_and_catches_up_in_one_step(game):
    async def scenario():
        stalled, quick = Client(stalled=True), Client()
        await stalled.sees(0)
        for seq in range(1, 6):
            game.move()
            await quick.sees(seq)
        stalled.reading.set()
        await stalled.sees(5)
        assert stalled.seen == [0, 5]

    asyncio.run(scenario())


def test_the_socket_limit_refuses_until_someone_leaves_and_nothing_is_left_behind(game, settings):
    async def scenario():
        first = Client()
        await first.sees(0)
        refused = Client()
        await refused.task
        assert refused.closed == 1013
        await first.leave()
        assert not feeds.feeds
        assert not watcher_counts.watchers
        await Client().sees(0)

    settings.MAX_SOCKETS = 1
    asyncio.run(scenario())


def test_the_last_sockets_are_kept_for_callers_who_have_few(game, settings):
    async def scenario():
        clients = [Client(share=share) for share in ["hog"] * 50 + ["bob"] * 10]
        await clients[-1].sees(0)
        assert [client.closed for client in clients] == [None] * 40 + [1013] * 10 + [None] * 10
        for client in clients:
            await client.leave()
        assert not watch._open

    settings.MAX_SOCKETS = 50
    asyncio.run(scenario())


def test_a_game_that_turns_private_is_not_sent_on(game):
    async def scenario():
        client = Client()
        await client.sees(0)
        game.audience = "club"
        game.move()
        await client.task
        assert (client.seen, client.closed) == ([0], 1012)

    asyncio.run(scenario())


@pytest.mark.parametrize("told", [False, True])
def test_a_watcher_who_loses_the_right_to_a_private_game_is_dropped(game, monkeypatch, told):
    async def scenario():
        client = Client()
        await client.sees(0)
        game.barred = True
        if told:
            hub.wake([hub.rights_topic(7)])
        await client.task
        assert client.closed == 1012

    game.audience = "club"
    monkeypatch.setattr(watch, "RECHECK_SECONDS", 3600 if told else 0.01)
    asyncio.run(scenario())
