"""Tokenizers that are one regular expression. They have no vocabulary."""

from collections.abc import Sequence

import regex

from tokenizer_lib.backends.cuts import CLAUSE_END, LINE_END, SPACE, Cut, compile_cuts
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.tokenizer import Card, Tokenizer


class PatternTokenizer(Tokenizer):
    def __init__(self, pattern: str, card: Card, cuts: Sequence[Cut]) -> None:
        self.pattern = regex.compile(pattern)
        self.card = card
        self.cuts = compile_cuts(cuts)

    def _encode(self, text: str, add_special: bool, split_special: bool | None) -> Encoding:
        return Encoding(
            self,
            text,
            None,
            lambda: [match.span() for match in self.pattern.finditer(text)],
            tokens=self.pattern.findall(text),
        )


def graphemes() -> Tokenizer:
    note = "A grapheme is what a reader sees as one character, such as 👨‍👩‍👧 or नि."
    card = Card("Unicode grapheme clusters", "regex", "character", note=note)
    return PatternTokenizer(r"\X", card, [SPACE, LINE_END, CLAUSE_END])


def whitespace() -> Tokenizer:
    card = Card("Split on whitespace", "Python", "word", note="The same as `text.split()`.")
    # `str.split` also breaks at the four ASCII separators.
    return PatternTokenizer(r"[^\s\x1c-\x1f]+", card, [SPACE, LINE_END])


def regex_words() -> Tokenizer:
    pattern = r"\w+|[^\w\s]"
    note = f"Runs of letters and digits, and every other sign alone: `{pattern}`."
    card = Card("Regular expression", "regex", "word", note=note)
    return PatternTokenizer(pattern, card, [SPACE, LINE_END, CLAUSE_END])
