"""The live route and the host check, in process."""

import gc
from contextlib import contextmanager

import pytest
import streamlit as st
from starlette.applications import Starlette
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from tokenizer_lib import load
from tokenizer_lib.ui import guard, server
from tokenizer_lib.ui.token_view import TokenView
from tokenizer_lib.ui.visitor import Visitor, by_handle

OWN = "localhost:8501"


@pytest.fixture
def client():
    return TestClient(Starlette(routes=server.routes(), middleware=server.middleware()))


@contextmanager
def live(client, visitor, host=OWN, origin=f"http://{OWN}"):
    headers = {"host": host} | ({"origin": origin} if origin else {})
    with client.websocket_connect("/_playground/live", headers=headers) as socket:
        socket.send_json({"handle": visitor.handle})
        assert socket.receive_json()["text"] == visitor.text
        yield socket


@pytest.mark.parametrize(
    ("host", "status"), [(OWN, 200), ("127.0.0.1", 200), ("[::1]:8501", 200), ("other.test", 400)]
)
def test_only_local_host_names_are_served(client, host, status):
    assert client.get("/_playground/web/dom.js", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.test"},
        {"origin": "http://localhost:9999"},
        {"origin": None},
        {"host": "other.test", "origin": "http://other.test"},
    ],
)
def test_the_route_refuses_other_sites(client, headers):
    with pytest.raises(WebSocketDisconnect), live(client, Visitor(), **headers):
        pass


def test_the_route_needs_a_handle_that_the_page_gave_out(client):
    stranger = Visitor()
    del by_handle[stranger.handle]
    with pytest.raises(WebSocketDisconnect), live(client, stranger):
        pass


def test_edits_reach_only_their_visitor_and_never_a_replaced_text(client):
    one, other = Visitor(), Visitor()
    one.views["tokens"] = TokenView(load("chars")).answer
    ask = {"view": "tokens", "request": {"kind": "ids"}, "revision": 0}
    with live(client, one) as socket:
        socket.send_json(ask | {"edit": [0, None, "a😀c"]})
        assert socket.receive_json()["items"] == [97, 0x1F600, 99]
        socket.send_json(ask | {"edit": [1, 2, "\ud83d"]})
        assert "lone surrogate" in socket.receive_json()["error"]
        one.replace_text("x")
        socket.send_json(ask | {"edit": [0, 1, "late"]})
        assert socket.receive_json() == {"text": "x", "revision": 1}
    assert (one.text, other.text) == ("x", Visitor().text)


def test_a_visitor_is_freed_once_nothing_holds_it():
    handle = Visitor().handle
    gc.collect()
    assert handle not in by_handle


@pytest.mark.parametrize(
    ("address", "hosts", "is_private"),
    [
        ("127.0.0.1", ["localhost", "::1"], True),
        ("0.0.0.0", ["localhost"], False),
        (None, [], False),
        ("127.0.0.1", ["localhost", "class.test"], False),
    ],
)
def test_the_token_is_lent_only_on_loopback(monkeypatch, address, hosts, is_private):
    monkeypatch.setattr(
        st, "get_option", {"server.address": address, "server.allowedHosts": hosts}.get
    )
    assert guard.serves_only_its_owner() == is_private
