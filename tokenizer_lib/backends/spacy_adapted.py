"""A spaCy tokenizer from a file. Its patterns are a stranger's, so they run only in a worker."""

import re
import threading
from collections.abc import Sequence

import srsly
from spacy.language import Language

from tokenizer_lib.backends.spacy_words import SpacyWords, pipeline_with
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.errors import LoadError, reported_as
from tokenizer_lib.isolation import is_worker
from tokenizer_lib.lazy import cached_property
from tokenizer_lib.limits import PATTERN_SECONDS
from tokenizer_lib.tokenizer import Card

RUNAWAY_ADVICE = "A pattern may be running away: look for a repeat within a repeat, as in (a+)+."

_CHARACTERS_A_SECOND = 100_000
_PATTERNS = ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")


class AdaptedSpacy(SpacyWords):
    """It has no cuts, since a pattern may match anything."""

    card = Card("Rules and exceptions", "spaCy", "word", note="Its rules come from a file.")
    stall_advice = RUNAWAY_ADVICE

    def __init__(self, name: str, rules: bytes) -> None:
        self.rules = rules
        self.lock = threading.Lock()
        with reported_as(LoadError, f"{name} is not what spaCy's tokenizer.to_disk writes"):
            saved = srsly.msgpack_loads(rules)
            patterns = [saved[each] for each in _PATTERNS]
            if is_worker():
                # Off the clock, and cached by `re`: French takes seconds to compile.
                for pattern in filter(None, patterns):
                    re.compile(pattern)

    @cached_property
    def pipeline(self) -> Language:
        # Even loading runs the patterns, on every special case.
        if not is_worker():
            raise RuntimeError("The patterns of a spaCy file must run through run_isolated.")
        return pipeline_with(self.rules)

    def may_stall(self, texts: Sequence[str]) -> bool:
        return True

    def seconds_allowed(self, texts: Sequence[str]) -> int:
        return PATTERN_SECONDS + sum(map(len, texts)) // _CHARACTERS_A_SECOND

    def _encode(self, text: str, add_special: bool, split_special: bool | None) -> Encoding:
        if not is_worker():
            return self.encode_each([text])[0]
        with reported_as(LoadError, f"spaCy cannot run the rules of {self.spec}"):
            return super()._encode(text, add_special, split_special)
