"""What the benchmarks share: texts, timing, a server and a browser."""

import argparse
import inspect
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tokenizer_lib.analysis import udhr

GPT2 = "openai-community/gpt2"
BERT = "google-bert/bert-base-uncased"
XLMR = "FacebookAI/xlm-roberta-base"
COUNT = '[data-testid="token-count"]'


def sample(kind: str, size: int, arguments: argparse.Namespace) -> str:
    """`size` bytes of `prose`, `one line`, `Chinese` or `code`, shuffled so as not to repeat."""
    if kind == "code":
        lines = inspect.getsource(argparse).splitlines()
    elif kind == "Chinese":
        lines = list(udhr.translations()["cmn_hans"].articles)
    elif arguments.prose:
        lines = arguments.prose.read_text(encoding="utf-8").splitlines()
    else:
        lines = list(udhr.translations()[udhr.ENGLISH].articles)
    text = "\n".join(random.Random(size).choices(lines, k=size // 10 + 1)).encode()[:size]
    return text.decode(errors="ignore").replace("\n", " " if kind == "one line" else "\n").strip()


def size_name(size: int) -> str:
    return f"{size // 10**6} MB" if size >= 10**6 else f"{size // 1000} KB"


def median_ms(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def in_turns(
    ours: Callable[[], object], theirs: Callable[[], object], repeats: int
) -> tuple[float, float]:
    """Median milliseconds of each, taken in turns so that a busy moment costs both the same."""
    turns = [(median_ms(ours, 1), median_ms(theirs, 1)) for _ in range(repeats)]
    a, b = map(statistics.median, zip(*turns, strict=True))
    return a, b


def row(*cells: object, is_heading: bool = False) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    if is_heading:
        print("|---" * len(cells) + "|")


@contextmanager
def serving(script: Path | None = None, *, kept_seconds: int = 3600) -> Iterator[tuple[str, int]]:
    """The address and process ID of the app or of a `script`, as soon as it accepts connections.

    A visitor is kept for `kept_seconds` after leaving: the full room types on with no tabs.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "tokenizer_lib", "--no-browser", "--port", str(port)]
    if script:
        options = ["--server.headless=true", f"--server.port={port}"]
        command = [sys.executable, "-m", "streamlit", "run", str(script), *options]
    patient = os.environ | {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(kept_seconds)}
    # From the project's root, a script gets the app's Streamlit settings too.
    root = Path(__file__).parents[1]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=patient, cwd=root) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            server.kill()


@contextmanager
def browsing() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-component-update"],
        )


def open_tab(browser: Browser, url: str, ready: str) -> Page:
    page = browser.new_page(
        viewport={"width": 1280, "height": 720}, permissions=["clipboard-read", "clipboard-write"]
    )
    page.set_default_timeout(90_000)
    page.goto(url)
    page.wait_for_selector(ready, state="attached")
    return page
