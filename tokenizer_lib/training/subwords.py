"""Train a subword tokenizer, in a process that can be stopped and that stalls no one."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from tokenizer_lib.errors import InputError, reported_as
from tokenizer_lib.isolation import run_isolated
from tokenizer_lib.limits import TRAINING_SECONDS
from tokenizer_lib.recipes import Files
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.training.corpora import check_corpus, lines_of
from tokenizer_lib.training.files import open_files, pipeline_files
from tokenizer_lib.training.plans import Plan
from tokenizer_lib.training.trainers import train_pipeline, train_sentencepiece

__all__ = ["Plan", "run_training", "shortfall", "train", "trained_files"]

T = TypeVar("T")
Heartbeat = Callable[[], None] | None

# Fewer than there are workers, so that other isolated work always finds one.
_trainings = threading.BoundedSemaphore(2)


def train(corpus: str, plan: Plan | None = None) -> Tokenizer:
    plan = plan or Plan()
    return open_files(trained_files(corpus, plan), plan.algorithm)


def trained_files(corpus: str, plan: Plan, heartbeat: Heartbeat = None) -> Files:
    """`heartbeat` is called while waiting, and stops the training by raising."""
    check_corpus(corpus)
    return run_training(_train, corpus, plan, heartbeat=heartbeat)


def run_training(function: Callable[..., T], *arguments: Any, heartbeat: Heartbeat) -> T:
    while not _trainings.acquire(timeout=0.1):
        if heartbeat:
            heartbeat()
    try:
        return run_isolated(
            function,
            *arguments,
            what="Training",
            advice="Use a part of the corpus, or BPE, which is the quickest.",
            seconds=TRAINING_SECONDS,
            heartbeat=heartbeat,
        )
    finally:
        _trainings.release()


def shortfall(tokenizer: Tokenizer, plan: Plan) -> str:
    """Why the vocabulary is smaller than was asked for, or nothing. The libraries do not say."""
    size = tokenizer.card.vocabulary_size or 0
    if size >= plan.vocabulary_size:
        return ""
    return (
        f"The corpus is too small for {plan.vocabulary_size:,} entries: training ran out of "
        f"pieces to learn at {size:,}. Add more text, or lower the vocabulary size."
    )


def _train(corpus: str, plan: Plan) -> Files:
    lines = lines_of(corpus)
    with reported_as(InputError, "The library cannot train on this corpus"):
        if plan.is_sentencepiece:
            return Files({"tokenizer.model": train_sentencepiece(lines, plan)})
        return pipeline_files(train_pipeline(lines, plan), plan.reserved)
