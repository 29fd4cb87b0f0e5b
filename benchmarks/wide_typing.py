"""Typing in the middle of 100 KB, on other texts and tokenizers, and in bursts."""

import argparse
import time

from benchmarks.harness import (
    BERT,
    COUNT,
    GPT2,
    XLMR,
    browsing,
    median_ms,
    open_tab,
    row,
    sample,
    serving,
)
from benchmarks.keystrokes import Typist
from tokenizer_lib import PlaygroundError, load

_CASES = [
    *((GPT2, kind) for kind in ("prose", "Chinese", "code", "one line")),
    *(
        (spec, "prose")
        for spec in (BERT, XLMR, "tiktoken:cl100k_base", "spacy:en", "nltk", "bytes")
    ),
    ("jieba", "Chinese"),
]
_BURST = "the quick brown fox jumps over the lazy dog 123456"


def run(arguments: argparse.Namespace) -> None:
    heading = ("paste, painted", "key, in page / painted", "a key of a burst", "whole encode")
    row("ms, in 100 KB", *heading, is_heading=True)
    with serving() as (url, _), browsing() as browser:
        for spec, kind in _CASES:
            try:
                tokenizer = load(spec)
            except PlaygroundError as error:
                row(spec, error)
                continue
            text = sample(kind, 10**5, arguments)
            page = open_tab(browser, f"{url}/?tokenizer={spec}", '[data-testid="token"]')
            typist = Typist(page, COUNT, lambda text: len(tokenizer.encode(text)))  # noqa: B023
            paste = sorted(typist.paste(text) for _ in range(3))[1]
            in_page, painted = typist.keys(text, len(text) // 2, 16)
            row(
                f"{spec}, {kind}",
                f"{paste:.0f}",
                f"{in_page:.0f} / {painted:.0f}",
                f"{_burst(typist):.0f}",
                f"{median_ms(lambda: tokenizer.encode(text), 3):.0f}",  # noqa: B023
            )
            page.close()


def _burst(typist: Typist) -> float:
    """Keys as fast as the browser takes them, until the count is right."""
    box = typist.page.locator("textarea")
    text, at = (
        box.input_value(),
        box.evaluate("box => [...box.value.slice(0, box.selectionEnd)].length"),
    )
    expected = f"{typist.count(text[:at] + _BURST + text[at:]):,}"
    start = time.perf_counter()
    typist.page.keyboard.type(_BURST)
    is_shown = "([selector, count]) => document.querySelector(selector).textContent === count"
    typist.page.wait_for_function(is_shown, arg=[COUNT, expected])
    return 1000 * (time.perf_counter() - start) / len(_BURST)
