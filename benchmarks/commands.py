"""From a command to its answer, beside a bare script."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from functools import partial

from benchmarks.harness import GPT2, browsing, in_turns, open_tab, row, serving
from tokenizer_lib import load

_LOAD = (
    "from transformers import AutoTokenizer; "
    f"AutoTokenizer.from_pretrained('{GPT2}', local_files_only=True)"
)


def run(arguments: argparse.Namespace) -> None:
    load(GPT2)

    def python(*words: str) -> Callable[[], object]:
        return partial(subprocess.run, [sys.executable, *words], capture_output=True, check=True)

    row("ms", "ours", "bare script", "ratio", is_heading=True)
    with browsing() as browser:

        def first_tokens() -> None:
            with serving() as (url, _):
                open_tab(browser, url, '[data-testid="token"]').close()

        cases = {
            "command to first tokens": (first_tokens, f"import streamlit; {_LOAD}"),
            "check, GPT-2": (python("-m", "tokenizer_lib", "check", GPT2), _LOAD),
            "--help": (python("-m", "tokenizer_lib", "--help"), "import argparse"),
            "import tokenizer_lib": (python("-c", "import tokenizer_lib"), "pass"),
        }
        for name, (command, script) in cases.items():
            ours, bare = in_turns(command, python("-c", script), 3)
            row(name, f"{ours:,.0f}", f"{bare:,.0f}", f"{ours / bare:.2f}")
