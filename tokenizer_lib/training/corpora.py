"""The text that a tokenizer learns from."""

import re
from collections.abc import Sequence

from tokenizer_lib.analysis import udhr
from tokenizer_lib.errors import InputError
from tokenizer_lib.limits import MAX_UPLOAD_BYTES, check_limit

# SentencePiece skips a line of over 4,192 bytes in silence, and Unigram crawls on a long word.
_LINE = re.compile(r"[^\n]{0,1000}(?:\n|\Z)|[^\n]{1,1000}(?=\s)|[^\n]{1000}")


def from_translations(codes: Sequence[str]) -> str:
    """The Universal Declaration of Human Rights in these languages, a paragraph a line."""
    known = udhr.translations()
    return "\n".join(article for code in codes if code in known for article in known[code].articles)


def check_corpus(text: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"The corpus must be a string, not {type(text).__name__}.")
    check_limit(len(text), MAX_UPLOAD_BYTES, "The corpus", "characters")
    if not text or text.isspace():
        raise InputError("The corpus is empty. Give it some text to learn from.", "corpus-small")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"Character {error.start:,} of the corpus is a lone surrogate. Delete it."
        ) from None


def lines_of(text: str) -> list[str]:
    """The text in lines of at most 1,000 characters, with their line ends."""
    return [line for line in _LINE.findall(text) if line]
