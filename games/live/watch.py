from typing import Any


async def serve(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})
