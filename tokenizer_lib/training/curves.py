"""What a larger vocabulary buys, measured on text that training did not see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import sentencepiece

from tokenizer_lib.errors import InputError, reported_as
from tokenizer_lib.limits import MAX_VOCABULARY_SIZE
from tokenizer_lib.training.corpora import check_corpus, lines_of
from tokenizer_lib.training.files import roles_of
from tokenizer_lib.training.plans import Plan
from tokenizer_lib.training.subwords import run_training
from tokenizer_lib.training.trainers import TooFewEntriesError, train_pipeline, train_sentencepiece
from tokenizer_lib.training.words import UNKNOWN, Splitting, commonest_words, word_pipeline

SAMPLED_CHARACTERS = 1_000_000
HELD_OUT_EVERY = 10
_SIZES = 6


class Point(NamedTuple):
    size: int
    tokens: int
    unknown_share: float
    """Of the tokens."""


@dataclass(frozen=True)
class Curve:
    subwords: list[Point]
    words: list[Point]
    """To compare: a vocabulary of the commonest whole words, at the same sizes."""
    trained_characters: int
    held_out_characters: int


def size_curve(
    corpus: str, plan: Plan, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> Curve:
    """Train anew at several sizes on nine lines in ten, and encode the tenth.

    `on_progress` is called while waiting, and stops the work by raising.
    """
    check_corpus(corpus)
    seen, unseen = held_out(corpus)
    starting = partial(on_progress, 0, _SIZES)
    least = run_training(_least_size, seen, plan, heartbeat=starting)
    most = min(max(2 * plan.vocabulary_size, 2 * least), MAX_VOCABULARY_SIZE)
    sizes = np.geomspace(least, most, _SIZES - 1).round().astype(int).tolist()
    subwords: dict[int, Point] = {}
    words: dict[int, Point] = {}
    for done, size in enumerate(sorted({*sizes, max(plan.vocabulary_size, least)})):
        sized, waiting = replace(plan, vocabulary_size=size), partial(on_progress, done, _SIZES)
        point, whole = run_training(_measure, seen, unseen, sized, heartbeat=waiting)
        subwords[point.size], words[whole.size] = point, whole
        if point.size < size:
            break
    lengths = (sum(map(len, lines)) for lines in (seen, unseen))
    return Curve(list(subwords.values()), list(words.values()), *lengths)


def held_out(corpus: str) -> tuple[list[str], list[str]]:
    """The lines to train on and the lines to measure on, sampled evenly from a large corpus."""
    if (step := len(corpus) // SAMPLED_CHARACTERS + 1) > 1:
        block = SAMPLED_CHARACTERS // 100
        corpus = "\n".join(corpus[at : at + block] for at in range(0, len(corpus), block * step))
    # A line that is repeated would be both seen and unseen.
    lines = list(dict.fromkeys(line for line in lines_of(corpus + "\n") if not line.isspace()))
    if len(lines) < HELD_OUT_EVERY:
        raise InputError(
            f"The corpus is too small to hold text out: that takes {HELD_OUT_EVERY} different "
            f"lines, and it has {len(lines)}. Add more text.",
            "corpus-small",
        )
    unseen = lines[HELD_OUT_EVERY // 2 :: HELD_OUT_EVERY]
    del lines[HELD_OUT_EVERY // 2 :: HELD_OUT_EVERY]
    return lines, [line.rstrip("\r\n") for line in unseen]


def _least_size(lines: Sequence[str], plan: Plan) -> int:
    """Just above the alphabet. BPE starts from the same one as Unigram, and is quicker to ask."""
    as_bpe = {"unigram": "bpe-characters", "sentencepiece-unigram": "sentencepiece-bpe"}
    algorithm = as_bpe.get(plan.algorithm, plan.algorithm)
    size = len(plan.reserved) + 256 * plan.byte_fallback + 1
    try:
        _measure(lines, lines[:1], replace(plan, algorithm=algorithm, vocabulary_size=size))
    except TooFewEntriesError as error:
        size = error.needed
    return size + 1


def _measure(seen: Sequence[str], unseen: Sequence[str], plan: Plan) -> tuple[Point, Point]:
    with reported_as(InputError, "The library cannot train on this corpus"):
        if plan.is_sentencepiece:
            model = sentencepiece.SentencePieceProcessor(
                model_proto=train_sentencepiece(seen, plan)
            )
            point = _point(model.vocab_size(), model.encode(unseen), model.unk_id())
        else:
            point = _encode(train_pipeline(seen, plan), unseen, roles_of(plan.reserved).get("unk"))
    splitting = Splitting(lowercase=plan.normalization == "lowercase")
    words = [each for each in commonest_words(seen, splitting, point.size - 1) if each != UNKNOWN]
    return point, _encode(word_pipeline(words, [UNKNOWN], splitting), unseen, UNKNOWN)


def _encode(pipeline: Any, lines: Sequence[str], unknown: str | None) -> Point:
    rows = [each.ids for each in pipeline.encode_batch_fast(lines, add_special_tokens=False)]
    return _point(pipeline.get_vocab_size(), rows, unknown and pipeline.token_to_id(unknown))


def _point(size: int, rows: list[list[int]], unknown_id: Any) -> Point:
    tokens = sum(map(len, rows))
    return Point(size, tokens, sum(row.count(unknown_id) for row in rows) / max(1, tokens))
