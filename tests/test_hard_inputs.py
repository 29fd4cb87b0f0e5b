"""A megabyte of one thing gives the library's answer or a message, on every kind of backend."""

import pytest
from support import BERT, GPT2, MISTRAL, T5, open_spec

from tokenizer_lib.document import Document
from tokenizer_lib.drawing.cells import Style
from tokenizer_lib.drawing.window import draw_window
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
    import os

    with pytest.raises(PlaygroundError, match="The job crashed the library"):
        run_isolated(os.abort, what="The job")
    assert run_isolated(sum, [1, 2], what="The job") == 3
