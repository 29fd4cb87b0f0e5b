"""The Python names beside the libraries' own calls."""

import argparse
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.harness import BERT, GPT2, XLMR, in_turns, median_ms, row, sample, size_name
from tokenizer_lib import PlaygroundError, build_word_vocabulary, compare_languages, diagnose, load
from tokenizer_lib.analysis import udhr
from tokenizer_lib.backends.pretrained import transformers_module

_SIZES = (10**3, 10**5, 10**6)


def run(arguments: argparse.Namespace) -> None:
    texts = [sample("prose", size, arguments) for size in _SIZES]
    row(
        "ours ÷ the library's call",
        *map(size_name, _SIZES),
        "1 MB ÷ 100 KB: time, memory",
        is_heading=True,
    )
    for spec in (GPT2, BERT, XLMR, "tiktoken:cl100k_base", "spacy:en", "jieba"):
        try:
            ours, theirs = load(spec).encode, _library_call(spec)
        except PlaygroundError as error:
            row(spec, error)
            continue
        times = [
            in_turns(
                partial(ours, text), partial(theirs, text), max(5, min(200, 10**6 // len(text)))
            )
            for text in texts
        ]
        growth = _peak(partial(ours, texts[2])) / _peak(partial(ours, texts[1]))
        ratios = (f"{a / b:.2f}" for a, b in times)
        row(f"encode, {spec}", *ratios, f"{times[2][0] / times[1][0]:.1f}, {growth:.1f}")

    print()
    row("ms", "ours", "library", "ratio", is_heading=True)
    bert, gpt2 = load(BERT), load(GPT2)
    rows = [texts[2][start : start + 2500] for start in range(0, 256 * 2500, 2500)]
    options: dict[str, Any] = {"padding": "max_length", "truncation": True, "max_length": 512}
    languages = {code: each.articles for code, each in udhr.translations().items()}
    articles = [article for language in languages.values() for article in language]
    cases: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "encode_batch, 256 × 512": (
            partial(bert.encode_batch, rows, **options),
            partial(_library_call(BERT), rows, **options),
        ),
        "compare_languages, all, GPT-2": (
            partial(compare_languages, gpt2, languages, baseline=udhr.ENGLISH),
            partial(_library_call(GPT2), articles),
        ),
    }
    for spec in (XLMR, "google-t5/t5-small"):
        cases[f"compare_languages, all, {spec}"] = (
            partial(compare_languages, load(spec), languages, baseline=udhr.ENGLISH),
            partial(_library_call(spec), articles),
        )
    for name, calls in cases.items():
        a, b = in_turns(*calls, 3)
        row(name, f"{a:,.0f}", f"{b:,.0f}", f"{a / b:.2f}")
    alone: dict[str, Callable[[], object]] = {
        "diagnose, GPT-2, probes": partial(diagnose, {"version": 1, "tokenizer": GPT2}),
        "diagnose, GPT-2, 1 MB": partial(
            diagnose, {"version": 1, "tokenizer": GPT2, "texts": texts[2:]}
        ),
        "explain, GPT-2, one word": partial(gpt2.explain, "unbelievable"),
        "build_word_vocabulary, 1 MB": partial(build_word_vocabulary, texts[2]),
    }
    for name, call in alone.items():
        row(name, f"{median_ms(call, 3):,.1f}", "", "")


def _peak(work: Callable[[], object]) -> int:
    """Python's own allocations; the libraries' native memory is theirs."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _library_call(spec: str) -> Any:
    family, _, name = spec.partition(":")
    if family == "tiktoken":
        import tiktoken

        return tiktoken.get_encoding(name).encode
    if family == "spacy":
        import spacy

        nlp = spacy.blank(name)
        return lambda text: [token.text for token in nlp.tokenizer(text)]
    if family == "jieba":
        import rjieba

        return rjieba.cut
    return partial(transformers_module().AutoTokenizer.from_pretrained(spec), verbose=False)
