"""Who may talk to the server, and whom its pages may talk to."""

import ipaddress
from fnmatch import fnmatch
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from tokenizer_lib.ui.launch import LOCAL_HOSTS

_OWN_HOST_ONLY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def allowed_hosts() -> list[str]:
    return list(st.get_option("server.allowedHosts")) or list(LOCAL_HOSTS)


def serves_only_its_owner() -> bool:
    """A reverse proxy listens on loopback too, but needs its public name allowed."""
    return all(map(is_loopback, [st.get_option("server.address") or "", *allowed_hosts()]))


class Guard:
    """Refuses an unknown `Host`, and a WebSocket opened by another site."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and not _is_welcome(scope):
            refusal = (
                WebSocketClose(1008)
                if scope["type"] == "websocket"
                else PlainTextResponse("Unknown host name. Allow it with --allow-host.", 400)
            )
            return await refusal(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _OWN_HOST_ONLY
            await send(message)

        return await self.app(scope, receive, send_with_policy)


def _is_welcome(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    try:
        name = urlsplit(f"//{host}").hostname or ""
        is_own = origin is None or urlsplit(origin).netloc.lower() == host
    except ValueError:
        return False
    is_known = any(fnmatch(name, allowed.strip("[]").lower()) for allowed in allowed_hosts())
    return is_known and (is_own or scope["type"] != "websocket")
