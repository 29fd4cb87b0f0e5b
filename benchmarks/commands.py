"""From a command to its answer, beside a bare script."""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from benchmarks.harness import GPT2, browsing, in_turns, median_ms, open_tab, row, serving
from tokenizer_lib import load

_LOAD = (
    "from transformers import AutoTokenizer; "
    f"AutoTokenizer.from_pretrained('{GPT2}', local_files_only=True)"
)
_START = f"import streamlit; {_LOAD}"
_REPEATS = 7


def run(arguments: argparse.Namespace) -> None:
    load(GPT2)

    def python(*words: str) -> Callable[[], object]:
        return partial(subprocess.run, [sys.executable, *words], capture_output=True, check=True)

    row("ms", "ours", "bare script", "ratio", is_heading=True)
    starts = [(_first_tokens_ms(), median_ms(python("-c", _START), 1)) for _ in range(_REPEATS)]
    times = {"command to first tokens": tuple(map(statistics.median, zip(*starts, strict=True)))}
    cases = {
        "check, GPT-2": (python("-m", "tokenizer_lib", "check", GPT2), _LOAD),
        "--help": (python("-m", "tokenizer_lib", "--help"), "import argparse"),
        "import tokenizer_lib": (python("-c", "import tokenizer_lib"), "pass"),
    }
    for name, (command, script) in cases.items():
        times[name] = in_turns(command, python("-c", script), _REPEATS)
    for name, (ours, bare) in times.items():
        row(name, f"{ours:,.0f}", f"{bare:,.0f}", f"{ours / bare:.2f}")


def _first_tokens_ms() -> float:
    """In a browser that is already open, with an empty cache."""
    with browsing() as browser:
        page = open_tab(browser, "about:blank", "html")
        page.wait_for_timeout(1000)
        start = time.perf_counter()
        with serving() as (url, _):
            page.goto(url)
            page.wait_for_function("() => document.querySelector('[data-testid=token]')")
            return 1000 * (time.perf_counter() - start)
