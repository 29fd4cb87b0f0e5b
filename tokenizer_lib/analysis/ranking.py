""" "Which fits my text?": an order drawn from the measures, with a reason for each place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from tokenizer_lib.analysis.measures import Measures

T = TypeVar("T")

GOALS: dict[str, Callable[[Measures], tuple[float, ...]]] = {
    "Short sequences": lambda m: (m.tokens, m.restores != "yes", _vocabulary(m)),
    "Exact text back": lambda m: (m.restores != "yes", m.tokens, _vocabulary(m)),
    "Small vocabulary": lambda m: (_vocabulary(m), m.tokens),
    "Speed": lambda m: (-(m.bytes_a_second or 0), m.tokens),
}


@dataclass(frozen=True)
class Place:
    name: str
    rank: int | None
    """None where the count is no fair measure."""
    reason: str


def least(scores: Mapping[T, float]) -> list[T]:
    """Every key with the lowest score, so that no tie is shown as a win."""
    lowest = min(scores.values(), default=0)
    return [key for key, score in scores.items() if score == lowest]


def rank_tokenizers(measures: Mapping[str, Measures], goal: str) -> list[Place]:
    """Best first, and equals share a rank. Those with no vocabulary cannot feed a model."""
    fair = {name: each for name, each in measures.items() if not each.caveat}
    scores = {name: (not each.tokenizer.has_ids, *GOALS[goal](each)) for name, each in fair.items()}
    ordered = sorted(scores.values())
    ranks = {name: 1 + ordered.index(scores[name]) for name in sorted(fair, key=scores.__getitem__)}
    fewest = min((each.tokens for each in fair.values() if each.tokenizer.has_ids), default=0)
    return [
        *(Place(name, at, _reason(fair[name], fewest, goal)) for name, at in ranks.items()),
        *(Place(name, None, _objection(each)) for name, each in measures.items() if each.caveat),
    ]


def _vocabulary(measures: Measures) -> int:
    return measures.tokenizer.card.vocabulary_size or 0


def _reason(measures: Measures, fewest: int, goal: str) -> str:
    length = f"{measures.tokens:,} tokens"
    if goal == "Speed" and measures.bytes_a_second:
        length = f"{measures.bytes_a_second / 1e6:,.1f} MB a second, {length}"
    if not measures.tokenizer.has_ids:
        return f"{length}, but no vocabulary: good for counting and search, not yet model input."
    if measures.tokens == fewest:
        length += ", the fewest that a model could take"
    elif fewest:
        length += f", {measures.tokens / fewest:.2f}× the fewest"
    decoding = {
        "yes": "restores the text exactly",
        "no: spacing changes": "changes the spacing",
        "no: case is lost": "loses the case",
    }.get(measures.restores, "does not give the text back")
    return f"{length}, from a vocabulary of {_vocabulary(measures):,}; decoding {decoding}."


def _objection(measures: Measures) -> str:
    if not measures.tokens:
        return "It gives no tokens at all for this text."
    if measures.loss.matters:
        return (
            f"Its {measures.tokens:,} tokens leave out {measures.loss.share:.0%} of the "
            "characters, which became unknown or were dropped."
        )
    return (
        f"It cannot find the words in this script, so its {measures.tokens:,} tokens are not words."
    )
