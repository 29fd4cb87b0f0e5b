"""What the playground adds to Streamlit's server: routes, a guard, warm-up and housekeeping."""

import asyncio
import gc
import mimetypes
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from streamlit.runtime import Runtime

from tokenizer_lib import catalog, hub
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.isolation import stop_idle_workers
from tokenizer_lib.limits import MAX_UPLOAD_BYTES
from tokenizer_lib.paths import ASSETS
from tokenizer_lib.ui import guard, launch
from tokenizer_lib.ui.components import route_prefix
from tokenizer_lib.ui.live import live_route
from tokenizer_lib.ui.visitor import Visitor


class _WebFiles(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        # Otherwise a browser may run one release's modules against the next one's server.
        response.headers["Cache-Control"] = "no-cache"
        return response


def routes() -> list[BaseRoute]:
    # Windows may have registered .js as plain text, which browsers refuse as a module.
    mimetypes.add_type("text/javascript", ".js")
    return [
        WebSocketRoute(f"{route_prefix()}/live", live_route),
        Mount(f"{route_prefix()}/web", _WebFiles(directory=ASSETS / "web")),
        Mount(f"{route_prefix()}/plotly", _WebFiles(packages=[("plotly", "package_data")])),
    ]


def middleware() -> list[Middleware]:
    return [Middleware(guard.Guard)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    hub.lend_token = guard.serves_only_its_owner()
    # Starlette would spool an upload of over 1 MB to disk.
    MultiPartParser.spool_max_size = 2 * MAX_UPLOAD_BYTES
    # A keystroke changes threads a few times, and by default waits 5 ms at each behind a rerun.
    sys.setswitchinterval(0.001)
    threading.Thread(target=_warm_up, daemon=True).start()
    collecting = asyncio.create_task(_free_departed_visitors())
    yield
    collecting.cancel()
    # A server that is told to end does so by its signal, and no exit handler runs.
    stop_idle_workers()


def _warm_up() -> None:
    """Load the first tokenizer while the browser is still starting."""
    # Imports make a million objects and no garbage.
    gc.disable()
    visitor = Visitor()
    try:
        for spec in (launch.first_spec or catalog.DEFAULT_SPEC, catalog.OFFLINE_SPEC):
            with suppress(PlaygroundError):
                visitor.open(visitor.source(spec))
                break
    finally:
        # The libraries' own objects never die, and scanning them would stall a keystroke.
        gc.freeze()
        gc.enable()


async def _free_departed_visitors() -> None:
    runtime: Any = Runtime.instance()
    while True:
        await asyncio.sleep(max(1, st.get_option("server.disconnectedSessionTTL") / 2))
        # Streamlit lets go of a departed visitor only when another comes or goes.
        departed = runtime._session_mgr._session_storage._cache.expire()
        for _, info in departed:
            info.session.shutdown()
            if "visitor" in (state := info.session.session_state):
                state["visitor"].leave()
            state.clear()
        if departed:
            gc.collect()
