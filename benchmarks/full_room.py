"""Thirty visitors typing five keys a second into 1 KB, while another does something heavy."""

import argparse
import json
import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from playwright.sync_api import Browser, Page
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks.harness import BERT, GPT2, XLMR, browsing, open_tab, row, sample, serving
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
_RUNAWAY = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
_QUIET = "nothing"
_meanwhile = [_QUIET]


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

    def type_into(self, text: str, seconds: int, seed: int) -> list[tuple[float, int, str, str]]:
        chance = random.Random(seed)
        self.edit(0, None, text)
        replies = []
        start = time.monotonic() + chance.random()
        for number in range(seconds * _KEYS_A_SECOND):
            time.sleep(max(0, start + number / _KEYS_A_SECOND - time.monotonic()))
            at, key = chance.randrange(8, len(text)), chance.choice("etaoin shr.")
            text = text[:at] + key + text[at + 1 :]
            during = _meanwhile[0]
            replies.append((*self.edit(at, at + 1, key), text, during))
        return replies


def _heavy_work(
    browser: Browser, url: str, arguments: argparse.Namespace
) -> dict[str, Callable[[], object]]:
    """Each is set up now, and runs to its answer when called."""
    paster, huge = _Visitor(browser, url, Setup(GPT2)), sample("prose", 4_990_000, arguments)
    chat = Setup("", chat={"chat_template": _RUNAWAY}, messages=[{"role": "user", "content": "a"}])
    link = links.pack(links.State(Setup(GPT2), drafts={"chat": chat}))
    chatting = open_tab(browser, f"{url}/#s={link}", '[data-testid="token"]')
    plan = {"mode": "Train subwords", "source": "Upload", "algorithm": "unigram", "size": 4000}
    link = links.pack(links.State(settings={f"build.{name}": plan[name] for name in plan}))
    building = open_tab(browser, f"{url}/build#s={link}", '[data-testid="stFileUploader"]')
    building.locator("input[type=file]").set_input_files(
        {"name": "corpus.txt", "mimeType": "text/plain", "buffer": huge[: 10**6].encode()}
    )

    def click(page: Page, role: Any, name: str, answer: str) -> None:
        page.get_by_role(role, name=name, exact=True).click()
        page.get_by_text(answer).wait_for()

    return {
        "a 5 MB paste": partial(paster.edit, 0, None, huge),
        "a runaway template": partial(click, chatting, "radio", "Chat", "stopped at the limit"),
        "training on 1 MB": partial(click, building, "button", "Train", "In your pickers"),
    }


def run(arguments: argparse.Namespace) -> None:
    text = "[SEP] " + sample("prose", 1000, arguments)
    with serving() as (url, _), browsing() as browser, ThreadPoolExecutor(_VISITORS) as pool:
        room = [_Visitor(browser, url, _SETUPS[n % len(_SETUPS)]) for n in range(_VISITORS)]
        heavy = _heavy_work(browser, url, arguments)
        typing = [pool.submit(v.type_into, text, arguments.seconds, n) for n, v in enumerate(room)]
        for name, work in heavy.items():
            time.sleep(arguments.seconds / 6)
            _meanwhile[0] = name
            work()
            _meanwhile[0] = _QUIET
    wrong = sum(
        count != len(load_setup(visitor.setup).encode(typed, **visitor.setup.call))
        for visitor, each in zip(room, typing, strict=True)
        for _, count, typed, _ in each.result()
    )
    row("ms, during", "replies", "p50", "p95", "p99", "slowest", is_heading=True)
    replies = [reply for each in typing for reply in each.result()]
    for name in ("all", _QUIET, *heavy):
        times = [ms for ms, _, _, during in replies if name in ("all", during)]
        if len(times) > 1:
            cuts = statistics.quantiles(times, n=100)
            figures = (f"{ms:.0f}" for ms in (cuts[49], cuts[94], cuts[98], max(times)))
            row(name, f"{len(times):,}", *figures)
    print(f"\n{wrong} wrong counts.")
