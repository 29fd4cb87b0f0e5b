"""The live route: keystrokes and scrolling, over one WebSocket a tab and past Streamlit's rerun.

The first message names the visitor by its unguessable handle. Later ones may carry an `edit` of
the text, and a `request` for one of the visitor's views.
"""

import asyncio
import base64
import json
from contextlib import suppress
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.limits import MAX_TEXT_CHARACTERS, check_limit
from tokenizer_lib.text_files import decode_text
from tokenizer_lib.ui.faults import report_fault
from tokenizer_lib.ui.visitor import Visitor, by_handle

_POLICY_VIOLATION = 1008
_HELLO_SECONDS = 10
_MOST_WAITING = 64


async def live_route(socket: WebSocket) -> None:
    if "origin" not in socket.headers:
        return await socket.close(_POLICY_VIOLATION)
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            hello = await asyncio.wait_for(socket.receive_json(), _HELLO_SECONDS)
            await _Connection(socket, by_handle[hello["handle"]]).serve(hello)
        except (TimeoutError, LookupError, TypeError, ValueError, AttributeError):
            await socket.close(_POLICY_VIOLATION)
    return None


class _Connection:
    def __init__(self, socket: WebSocket, visitor: Visitor) -> None:
        self.socket, self.visitor = socket, visitor
        self.memories: dict[str, dict[str, Any]] = {}
        self.waiting: dict[tuple[str, str], dict[str, Any]] = {}
        self.has_work = asyncio.Event()

    async def serve(self, hello: dict[str, Any]) -> None:
        """Ends when either half does, so that a tab is never left waiting on a dead one."""
        halves = [
            asyncio.create_task(each) for each in (self._read(hello), self._answer_requests())
        ]
        try:
            await next(asyncio.as_completed(halves))
        finally:
            for half in halves:
                half.cancel()

    async def _read(self, hello: dict[str, Any]) -> None:
        await self._take(hello)
        while True:
            await self._take(await self.socket.receive_json())

    async def _take(self, message: dict[str, Any]) -> None:
        visitor = self.visitor
        if message.get("revision") != visitor.text_revision:
            # The page replaced the text, so this tab's edits are to a text that is gone.
            await self._send({"text": visitor.text, "revision": visitor.text_revision})
        elif "edit" in message:
            start, end, inserted = message["edit"]
            text = visitor.text[:start] + inserted + ("" if end is None else visitor.text[end:])
            # The tab refuses a longer text first, with a message.
            check_limit(len(text), MAX_TEXT_CHARACTERS, "The text", "characters")
            visitor.text = text
        if "request" in message:
            # A newer request of the same kind replaces one that still waits.
            self.waiting[str(message["view"]), str(message["request"]["kind"])] = message
            check_limit(len(self.waiting), _MOST_WAITING, "The queue", "requests")
            self.has_work.set()

    async def _answer_requests(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while await self.has_work.wait():
                self.has_work.clear()
                while self.waiting:
                    (view, kind), message = next(iter(self.waiting.items()))
                    del self.waiting[view, kind]
                    text, request = self.visitor.text, message["request"]
                    reply = await run_in_threadpool(self._answer, view, text, request)
                    await self._send(
                        {"view": view, "kind": kind, "serial": message.get("serial")} | reply
                    )

    def _answer(self, view: str, text: str, request: dict[str, Any]) -> dict[str, Any]:
        try:
            if request["kind"] == "file":
                return _opened_file(request)
            if view not in self.visitor.views:
                return {"error": "This view is closed. Reload the page."}
            return self.visitor.views[view](text, request, self.memories.setdefault(view, {}))
        except PlaygroundError as error:
            return {"error": str(error)}
        except Exception as error:
            return {"error": report_fault(error)}

    async def _send(self, message: dict[str, Any]) -> None:
        await self.socket.send_text(json.dumps(message, separators=(",", ":")))


def _opened_file(request: dict[str, Any]) -> dict[str, Any]:
    content, encoding = decode_text(base64.b64decode(request["data"]), request["name"])
    check_limit(len(content), MAX_TEXT_CHARACTERS, request["name"], "characters")
    return {"content": content, "encoding": encoding}
