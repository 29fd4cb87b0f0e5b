"""Keys and pastes with GPT-2 on English prose: ours, a bare text box, the library and a peer."""

import argparse
import statistics
from functools import partial

from benchmarks.harness import (
    COUNT,
    GPT2,
    browsing,
    median_ms,
    open_tab,
    row,
    sample,
    serving,
    size_name,
)
from benchmarks.keystrokes import Typist
from tokenizer_lib import load
from tokenizer_lib.backends.pretrained import transformers_module

_BARE_BOX = (
    '<textarea rows="4" spellcheck="false" style="width:1200px;font:16px monospace"></textarea>'
)


def run(arguments: argparse.Namespace) -> None:
    load(GPT2)
    library = partial(transformers_module().AutoTokenizer.from_pretrained(GPT2), verbose=False)
    texts = {size: sample("prose", size, arguments) for size in (10**3, 10**4, 10**5, 10**6)}
    columns: dict[str, list[tuple[float, ...]]] = {}
    with serving() as (url, _), browsing() as browser:
        subjects = {"bare text box": (f"{url}/_stcore/health", ""), "ours": (url, COUNT)}
        if arguments.peer:
            subjects["peer"] = (arguments.peer, arguments.peer_count)
        open_tab(browser, url, '[data-testid="token"]').close()
        for name, (address, selector) in subjects.items():
            page = open_tab(browser, address, selector or "body")
            if not selector:
                page.goto(f"{url}/_playground/web/dom.js")
                page.evaluate("html => { document.open(); document.write(html) }", _BARE_BOX)
            typist = Typist(page, selector, lambda text: len(library(text)["input_ids"]))
            typist.paste("Warming up.")
            keys, pastes = [], []
            for size, text in texts.items():
                repeats = 1 if name == "peer" and size == 10**6 else 3
                pastes.append((statistics.median(typist.paste(text) for _ in range(repeats)),))
                if size < 10**6:
                    keys.append(typist.keys(text, len(text), 30))
            columns[name] = [*keys, *pastes[1:]]
            page.close()
    _report(columns, {size: median_ms(partial(library, text), 3) for size, text in texts.items()})


def _report(columns: dict[str, list[tuple[float, ...]]], library: dict[int, float]) -> None:
    cases = [("key", size) for size in list(library)[:3]]
    cases += [("paste", size) for size in list(library)[1:]]
    has_peer = "peer" in columns
    row(
        "ms, in page / painted",
        *columns,
        "library call",
        *["peer ÷ ours"] * has_peer,
        is_heading=True,
    )
    for number, (action, size) in enumerate(cases):
        cells = [" / ".join(f"{ms:,.0f}" for ms in column[number]) for column in columns.values()]
        cells.append(f"{library[size]:,.1f}")
        if has_peer:
            pairs = zip(columns["peer"][number], columns["ours"][number], strict=True)
            cells.append(" / ".join(f"{peer / ours:.1f}" for peer, ours in pairs))
        row(f"{action}, {size_name(size)}", *(cell.replace("inf", "over 60 s") for cell in cells))
