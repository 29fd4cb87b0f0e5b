"""Checks that the tests of explaining and of building share."""

from contextlib import chdir

import pytest

from tokenizer_lib.explain.records import BpeTrace, UnigramTrace, Untraced
from tokenizer_lib.recipes import Files
from tokenizer_lib.training.files import download, open_files


def check_steps(tokenizer, text):
    """The steps themselves, replayed here, give the library's tokens."""
    explanation, encoding = tokenizer.explain(text), tokenizer.encode(text)
    assert explanation.tokens == encoding.tokens
    assert [each.id for each in explanation.pieces] == (encoding.ids or [None] * len(encoding))
    for word in explanation.words:
        trace = word.trace
        assert not isinstance(trace, Untraced), word
        if isinstance(trace, BpeTrace) and not (trace.is_looked_up or trace.missing):
            assert tuple(trace.after(len(trace.merges)).values()) == trace.tokens
        if isinstance(trace, UnigramTrace):
            for path in trace.paths:
                assert "".join(edge.piece.piece for edge in path.edges) == word.text
                assert path.score == pytest.approx(sum(edge.score for edge in path.edges))
                assert path.score <= trace.paths[0].score + 1e-3


def reopened(tokenizer, folder):
    """Its download as its own library opens it, by the code that we show, and as an upload."""
    saved = download(tokenizer.recipe.files, 'my "own"')
    (folder / saved.name).write_bytes(saved.data)
    names = {}
    with chdir(folder):
        exec(saved.code, names)
    return names["tokenizer"], open_files(Files({saved.name: saved.data}), "upload")
