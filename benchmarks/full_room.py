"""Thirty visitors typing five keys a second into 1 KB, while another pastes 5 MB now and then."""

import argparse
import json
import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psutil
from playwright.sync_api import Browser
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks.harness import BERT, GPT2, XLMR, browsing, row, sample, serving
from tokenizer_lib import Setup, links
from tokenizer_lib.loading import load_setup

_VISITORS, _KEYS_A_SECOND = 30, 5
_SETUPS = [
    Setup(GPT2),
    Setup(GPT2, load={"add_prefix_space": True}),
    Setup(BERT),
    Setup(BERT, call={"split_special_tokens": True}),
    Setup(BERT, call={"add_special_tokens": False}),
    *map(Setup, (XLMR, "builtin", "spacy:en", "nltk", "bytes")),
]
_pasting = threading.Event()


class _Visitor:
    """Arrives in a real browser, then types over the live route: thirty tabs would be the load."""

    def __init__(self, browser: Browser, url: str, setup: Setup) -> None:
        self.setup = setup
        frames: list[Any] = []
        page = browser.new_page()
        page.on("websocket", lambda ws: ws.on("framesent", lambda frame: frames.append(frame)))
        choice = Setup(setup.tokenizer, setup.load)
        page.goto(f"{url}/#s={links.pack(links.State(choice, '', {'text': setup}))}")
        page.wait_for_selector('.token-view[aria-busy="false"]', timeout=90_000)
        handle = next(
            json.loads(f)["handle"] for f in frames if isinstance(f, str) and "handle" in f
        )
        address = f"ws{url.removeprefix('http')}/_playground/live"
        self.socket: ClientConnection = connect(
            address, origin=Origin(url), max_size=None
        ).__enter__()
        self.socket.send(json.dumps({"handle": handle}))
        self.revision = json.loads(self.socket.recv())["revision"]
        page.close()

    def edit(self, start: int, end: int | None, inserted: str) -> tuple[float, int]:
        request = {"kind": "draw", "first": 0, "size": 500, "caret": start}
        message = {"revision": self.revision, "edit": [start, end, inserted], "view": "tokens"}
        began = time.perf_counter()
        self.socket.send(json.dumps(message | {"request": request}))
        count = json.loads(self.socket.recv())["counts"]["tokens"]
        return 1000 * (time.perf_counter() - began), count

    def type_into(self, text: str, seconds: int, seed: int) -> list[tuple[float, int, str, bool]]:
        chance = random.Random(seed)
        self.edit(0, None, text)
        replies = []
        start = time.monotonic() + chance.random()
        for number in range(seconds * _KEYS_A_SECOND):
            time.sleep(max(0, start + number / _KEYS_A_SECOND - time.monotonic()))
            at, key = chance.randrange(8, len(text)), chance.choice("etaoin shr.")
            text = text[:at] + key + text[at + 1 :]
            was_pasting = _pasting.is_set()
            replies.append((*self.edit(at, at + 1, key), text, was_pasting))
        return replies

    def paste_now_and_then(self, text: str, seconds: int) -> None:
        for number in range(seconds // 30):
            time.sleep(20)
            _pasting.set()
            self.edit(0, None, f"{number} {text[number:]} {number}")
            _pasting.clear()


def run(arguments: argparse.Namespace) -> None:
    text, huge = "[SEP] " + sample("prose", 1000, arguments), sample("prose", 4_990_000, arguments)
    with serving() as (url, process_id):
        with browsing() as browser:
            room = [_Visitor(browser, url, _SETUPS[n % len(_SETUPS)]) for n in range(_VISITORS)]
            paster = _Visitor(browser, url, Setup(GPT2))
        memory = psutil.Process(process_id).memory_info
        before = memory().rss
        with ThreadPoolExecutor(_VISITORS + 1) as pool:
            pasting = pool.submit(paster.paste_now_and_then, huge, arguments.seconds)
            typing = [
                pool.submit(v.type_into, text, arguments.seconds, n) for n, v in enumerate(room)
            ]
        pasting.result()
        grown = (memory().rss - before) / 1e6
    wrong = sum(
        count != len(load_setup(visitor.setup).encode(typed, **visitor.setup.call))
        for visitor, each in zip(room, typing, strict=True)
        for _, count, typed, _ in each.result()
    )
    row("ms", "replies", "p50", "p95", "p99", "slowest", is_heading=True)
    for name, wanted in (
        ("all", (False, True)),
        ("no paste", (False,)),
        ("during a paste", (True,)),
    ):
        times = [ms for each in typing for ms, _, _, during in each.result() if during in wanted]
        if len(times) > 1:
            cuts = statistics.quantiles(times, n=100)
            figures = (f"{ms:.0f}" for ms in (cuts[49], cuts[94], cuts[98], max(times)))
            row(name, f"{len(times):,}", *figures)
    print(f"\n{wrong} wrong counts. The server grew by {grown:.0f} MB.")
