"""Why a text splits as it does: recorded steps that end in the library's own tokens."""

from typing import Any

from tokenizer_lib.errors import InputError, reported_as
from tokenizer_lib.explain import pipelines
from tokenizer_lib.explain.records import Explanation
from tokenizer_lib.explain.rules import explain_by_rules
from tokenizer_lib.isolation import run_isolated
from tokenizer_lib.limits import MAX_EXPLAINED_CHARACTERS, check_limit, check_text
from tokenizer_lib.tokenizer import Tokenizer

__all__ = ["Explanation", "explain"]


def explain(tokenizer: Tokenizer, text: str) -> Explanation:
    """Every stage and every word's steps. A word that cannot be traced is marked `Untraced`."""
    check_text(text)
    check_limit(len(text), MAX_EXPLAINED_CHARACTERS, "The text to explain", "characters")
    with reported_as(InputError, f"{tokenizer.card.library} cannot explain this text"):
        if tokenizer.may_stall([text]):
            advice = "Shorten the text, or simplify the tokenizer's patterns."
            return run_isolated(_explain, tokenizer, text, what="Explaining", advice=advice)
        return _explain(tokenizer, text)


def _explain(tokenizer: Any, text: str) -> Explanation:
    encoding = tokenizer.encode(text)
    match tokenizer.card.library:
        case "transformers" if tokenizer.backend:
            return pipelines.explain_huggingface(tokenizer, encoding)
        case "tiktoken":
            return pipelines.explain_tiktoken(tokenizer, encoding)
        case "SentencePiece":
            return pipelines.explain_sentencepiece(tokenizer, encoding)
    return explain_by_rules(tokenizer, encoding)
