"""A megabyte of one thing gives the library's answer or a message, on every kind of backend."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import BERT, GPT2, MISTRAL, T5, open_spec

from tokenizer_lib.document import Document
from tokenizer_lib.drawing.cells import Style
from tokenizer_lib.drawing.window import draw_window
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.isolation import run_isolated

BACKENDS = [GPT2, BERT, T5, "tiktoken:cl100k_base", MISTRAL, "bytes", "graphemes", "regex"]
BACKENDS += ["nltk", "spacy:en", "jieba"]


@pytest.mark.parametrize("spec", BACKENDS)
@pytest.mark.parametrize("unit", ["a", " ", "!", "😀", "\u0301"], ids=ascii)
def test_a_megabyte_of_one_thing(spec, unit):
    text = unit * (10**6 // len(unit.encode()))
    try:
        document = Document(open_spec(spec), text)
    except PlaygroundError as refusal:
        assert "stopped at the limit" in str(refusal) or "cannot encode this text" in str(refusal)
        return
    assert document.counts.characters == len(text)
    for first in (0, len(document)):
        window = draw_window(document, first, 500, Style())
        assert sum(map(len, window.cells)) < 1_000_000
    assert window.stop == len(document)


def test_a_worker_that_aborts_gives_a_message_and_the_next_job_runs():
    with pytest.raises(PlaygroundError, match="The job crashed the library"):
        run_isolated(os.abort, what="The job")
    assert run_isolated(sum, [1, 2], what="The job") == 3


def test_one_texts_offsets_do_not_wait_for_anothers():
    both_working = threading.Barrier(2, timeout=20)

    def locate():
        both_working.wait()
        return [(0, 1)]

    encodings = [Encoding(open_spec("bytes"), "a", [97], locate) for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda each: each.offsets, encodings)) == [[(0, 1)]] * 2


_UNDER_A_CAP = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2 * 2**30, 2 * 2**30))

from tokenizer_lib import PlaygroundError, load
from tokenizer_lib.recipes import Files
from tokenizer_lib.tables import read_table

bert = load({BERT!r})
for work in (
    lambda: bert.encode("a " * 2_500_001),
    lambda: read_table(b"a" * 100_000_001, "corpus.txt"),
    lambda: Files(dict(big=b"a" * 100_000_001)),
    lambda: bert.encode_batch(["a"] * 1000, padding="max_length", max_length=10**9),
    lambda: bert.encode_batch(["a " * 60_000], ["b " * 60_000], truncation=True, max_length=512),
):
    try:
        work()
    except PlaygroundError as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap that is enforced")
def test_input_past_a_limit_is_refused_under_a_memory_cap():
    open_spec(BERT)
    run = subprocess.run([sys.executable, "-c", _UNDER_A_CAP], capture_output=True, text=True)
    text, table, upload, padding, pair = run.stdout.splitlines()
    assert text.endswith("the limit is 5,000,000.")
    assert table.endswith("the limit is 100,000,000.")
    assert upload.endswith("the limit is 100,000,000.")
    assert padding.endswith("the limit is 20,000,000.")
    assert pair.startswith("Truncating this batch")
    assert "Traceback" not in run.stderr
