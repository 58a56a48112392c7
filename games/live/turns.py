"""The turn long-poll. While it waits it holds no thread and no database connection."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from games import store
from games.live import hub
from games.services.callers import identify
from players.authentication import digest_of
from players.refusals import Refusal

LONGEST_WAIT_SECONDS = 30

# Whose token each digest is, so that a poll can listen before its first look. It grants nothing.
_holders: dict[str, int] = {}


class Poll(NamedTuple):
    wait: float
    skip: frozenset[tuple[str, int]]
    known: frozenset[str] | None

    def is_answered_by(self, turns: Mapping[str, Any]) -> bool:
        changed = self.known is not None and self.known != set(turns["active"])
        return changed or bool(turns["turns"])


def read_poll(query: Mapping[str, Any]) -> Poll:
    try:
        wait = float(query.get("wait") or 0)
    except ValueError:
        wait = math.nan
    if not 0 <= wait < math.inf:
        raise Refusal(400, "invalid", f"wait must be from 0 to {LONGEST_WAIT_SECONDS} seconds.")
    skip = set()
    for item in filter(None, query.get("skip", "").split(",")):
        game_id, _, seq = item.partition(":")
        if not (seq.isascii() and seq.isdigit() and len(seq) < 12):
            raise Refusal(400, "invalid", "skip must look like ID:SEQ,ID:SEQ.")
        skip.add((game_id, int(seq)))
    known = frozenset(filter(None, query["known"].split(","))) if "known" in query else None
    return Poll(min(wait, LONGEST_WAIT_SECONDS), frozenset(skip), known)


def turns_of(player_id: int, poll: Poll) -> dict[str, Any]:
    running = store.running_games(player_id)
    mine = [
        id_ for id_, seq, mover in running if mover == player_id and (id_, seq) not in poll.skip
    ]
    turns = [
        game.as_json()
        for game in store.load_many(mine)
        # It may have moved on between the two reads.
        if game.mover and game.mover.player_id == player_id
    ]
    return {"turns": turns, "active": sorted(game_id for game_id, _, _ in running)}


async def wait_for_turns(
    authorization: str, query: Mapping[str, str], receive: Callable[[], Awaitable[Any]]
) -> dict[str, Any]:
    poll = read_poll(query)

    def look() -> dict[str, Any]:
        # The token is checked at every look, so revoking it also ends a poll under way.
        return turns_of(identify(authorization), poll)

    if not poll.wait:
        return await hub.in_thread(look)

    digest, loop = digest_of(authorization), asyncio.get_running_loop()
    if digest not in _holders:
        _holders[digest] = await hub.in_thread(identify, authorization)
    with hub.listen(hub.player_topic(_holders[digest])) as woken:
        turns = await hub.in_thread(look)
        if hub.closing or poll.is_answered_by(turns):
            return turns
        end = loop.time() + poll.wait
        timer = loop.call_at(end, woken.set)
        gone = asyncio.ensure_future(receive())  # the body is read, so this is the disconnect
        gone.add_done_callback(lambda _: woken.set())
        try:
            while True:
                await woken.wait()
                woken.clear()
                if gone.done():
                    return turns
                # Timers may fire a tick early.
                last = hub.closing or loop.time() >= end - 0.005
                turns = await hub.in_thread(look)
                if last or poll.is_answered_by(turns):
                    return turns
        finally:
            timer.cancel()
            gone.cancel()
