"""Whether a word tokenizer's tokens are words at all, in a given text."""

from collections.abc import Sequence

import regex

from tokenizer_lib.tokenizer import Tokenizer

_HAN = r"\p{Han}"
_KANA = r"\p{Hiragana}\p{Katakana}ー"
# Line_Break=SA is Thai, Lao, Khmer, Burmese and their neighbours.
_UNSPACED = _HAN + _KANA + r"\p{Line_Break=SA}\p{Tibetan}\p{Yi}\p{Javanese}\p{Balinese}"

# The letters in which a tokenizer finds no words. The others rely on spaces.
_BEYOND = {
    "jieba": rf"[^{_HAN}\p{{Latin}}]",
    "spacy:zh": r".",
    "spacy:ja": rf"[[{_UNSPACED}]--[{_HAN}{_KANA}]]",
    "spacy:th": rf"[[{_UNSPACED}]--\p{{Thai}}]",
}
_LETTER = regex.compile(r"\p{L}")
_WORDLIKE = regex.compile(r"[\p{L}\p{N}]")
_BATCH_ROWS = 500
_ETHIOPIC_WORDSPACE = "፡"
_SAMPLE_CHARACTERS = 1000
_TOLERATED_SHARE = 0.2


def cannot_segment(tokenizer: Tokenizer, text: str) -> bool:
    """True where a word tokenizer returns whole clauses or single letters, as on Chinese."""
    if tokenizer.card.granularity != "word":
        return False
    beyond = _BEYOND.get(tokenizer.spec)
    return _is_much_of(beyond, _sample(text)) if beyond else is_unspaced(text)


def count_words(tokenizer: Tokenizer, rows: Sequence[str]) -> int:
    """The tokens that hold a letter or a digit: punctuation and spaces are not words."""
    return sum(
        bool(_WORDLIKE.search(token))
        for start in range(0, len(rows), _BATCH_ROWS)
        for encoding in tokenizer.encode_each(rows[start : start + _BATCH_ROWS])
        for token in encoding.tokens
    )


def is_unspaced(text: str) -> bool:
    """Whether spaces fail to mark the words."""
    sample = _sample(text)
    is_dotted = sample.count(_ETHIOPIC_WORDSPACE) > sample.count(" ")
    return is_dotted or _is_much_of(f"[{_UNSPACED}]", sample)


def _sample(text: str) -> str:
    return text[:: len(text) // _SAMPLE_CHARACTERS + 1]


def _is_much_of(pattern: str, text: str) -> bool:
    letters = "".join(_LETTER.findall(text))
    return len(regex.findall(pattern, letters, regex.V1)) > _TOLERATED_SHARE * len(letters)
