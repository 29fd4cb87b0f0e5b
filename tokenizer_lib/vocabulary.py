"""A tokenizer's entries as one table, to search and to count."""

import sys
import unicodedata
from collections.abc import Collection, Iterable
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import regex

from tokenizer_lib.errors import InputError
from tokenizer_lib.tokenizer import Tokenizer

Order = Literal["id", "longest"]

KINDS = ("word start", "piece", "bytes", "added", "special", "unknown")
"""A `piece` has no mark of a word's start. `bytes` are not whole characters."""

_LETTERS = (
    "Latin Han Cyrillic Arabic Hiragana Katakana Hangul Greek Hebrew Devanagari Bengali Tamil "
    "Telugu Kannada Malayalam Gujarati Gurmukhi Oriya Sinhala Thai Lao Khmer Myanmar Tibetan "
    "Georgian Armenian Ethiopic Mongolian Thaana Syriac Cherokee Bopomofo"
)
# An entry belongs to the first of these that any of its characters does.
_CLASSES = {
    **{name: rf"\p{{Script={name}}}" for name in reversed(_LETTERS.split())},
    "Other scripts": r"[\p{L}--\p{Script=Common}]",
    "Emoji": r"\p{Emoji_Presentation}",
    "Digits": r"\p{N}",
    "Signs": r"\S",
    "Whitespace": r"\s",
}
_CLASS = regex.compile("|".join(f"({each})" for each in _CLASSES.values()), regex.V1)
_PARTIAL, _RESERVED = "Partial characters", "Special and added"

_tables: WeakKeyDictionary[Tokenizer, pd.DataFrame] = WeakKeyDictionary()


def pieces(tokenizer: Tokenizer) -> dict[int, str]:
    """Every entry's raw piece, by rising ID."""
    if tokenizer.card.vocabulary_size is None:
        raise InputError(f"{tokenizer.spec} has no vocabulary: it splits by rules alone.")
    if pretrained := getattr(tokenizer, "pretrained", None):
        found = {token_id: piece for piece, token_id in pretrained.get_vocab().items()}
        return {token_id: found[token_id] for token_id in sorted(found)}
    ids: Iterable[int] = range(tokenizer.card.vocabulary_size)
    if tokenizer.card.vocabulary_size > sys.maxunicode:
        # Most code points are unassigned or private.
        ids = (each for each in ids if unicodedata.category(chr(each)) not in ("Cn", "Co"))
    return {each: piece for each in ids if (piece := tokenizer.piece(each)) is not None}


def entries(tokenizer: Tokenizer) -> pd.DataFrame:
    """One row an entry: `id`, `piece`, `text`, `kind`, `script`, `length`. Shared: do not edit.

    `text` is what the piece stands for, and `length` counts its characters. A byte that is only
    part of a character is written as `\\xe6`, and counts as one.
    """
    if tokenizer not in _tables:
        _tables[tokenizer] = _tabulate(tokenizer)
    return _tables[tokenizer]


def search(
    tokenizer: Tokenizer,
    query: str = "",
    *,
    kinds: Collection[str] = (),
    scripts: Collection[str] = (),
    order: Order = "id",
) -> pd.DataFrame:
    """Entries whose text or piece holds `query`, in any case, or whose ID it is.

    In the order `id`, the entry with that ID and exact matches come first.
    """
    table = entries(tokenizer)
    for column, wanted in (("kind", kinds), ("script", scripts)):
        if wanted:
            table = table[table[column].isin(wanted)]
    if query:
        is_id = table["id"] == (int(query) if regex.fullmatch(r" *[0-9]{1,10} *", query) else -1)
        in_text = table["text"].str.lower().str.contains(query.lower(), regex=False)
        table = table[is_id | in_text | table["piece"].str.contains(query, regex=False)]
        is_exact = (table["text"].str.strip() == query.strip()) | (table["piece"] == query)
        table = table.iloc[np.lexsort((~is_exact, ~is_id[table.index]))]
    if order == "longest":
        table = table.sort_values("length", ascending=False, kind="stable")
    return table


def make_up(tokenizer: Tokenizer) -> pd.DataFrame:
    """By script, largest first: the number of `entries` and their `share` of the vocabulary."""
    counts = entries(tokenizer)["script"].value_counts()
    counts = counts[counts > 0]
    return pd.DataFrame({"entries": counts, "share": counts / counts.sum()})


def _tabulate(tokenizer: Tokenizer) -> pd.DataFrame:
    raw = pieces(tokenizer)
    spelt = list(map(tokenizer.piece_bytes, raw))
    # One lone surrogate stands for each stray byte.
    texts = [each.decode(errors="surrogateescape") for each in spelt]
    lengths = np.array(list(map(len, texts)))
    scripts, is_partial = _classify(texts, lengths)
    for index in is_partial.nonzero()[0]:
        texts[index] = spelt[index].decode(errors="backslashreplace")
    table = pd.DataFrame({"id": list(raw), "piece": list(raw.values()), "text": texts})
    model = getattr(getattr(tokenizer, "backend", None), "model", None)
    if prefix := getattr(model, "continuing_subword_prefix", None):
        starts_word = ~table["piece"].str.startswith(prefix)
    else:
        starts_word = table["text"].str.match(r" \S") | (tokenizer.card.granularity == "word")
    is_byte = is_partial | table["piece"].str.fullmatch("<0x[0-9A-F]{2}>")
    kinds = np.select([is_byte, starts_word], [KINDS.index("bytes"), 0], KINDS.index("piece"))
    table["kind"] = pd.Categorical.from_codes(kinds, pd.Index(KINDS))
    table["script"] = pd.Categorical.from_codes(scripts, pd.Index([*_CLASSES, _PARTIAL, _RESERVED]))
    table["length"] = lengths
    reserved = table["id"].isin(list(tokenizer.kinds))
    table.loc[reserved, "kind"] = [tokenizer.kinds[each].value for each in table["id"][reserved]]
    table.loc[reserved, "script"] = _RESERVED
    return table


def _classify(texts: list[str], lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each text's class by its place in `_CLASSES`, and whether it holds a stray byte."""
    # A space after each, so that an empty text has a class too.
    joined = (" ".join(texts) + " ").encode("utf-32-le", "surrogatepass")
    points = np.frombuffer(joined, np.uint32)
    class_of = np.zeros(sys.maxunicode + 1, np.int8)
    for point in np.bincount(points).nonzero()[0].tolist():
        match = _CLASS.match(chr(point))
        class_of[point] = ((match and match.lastindex) or 1) - 1
    class_of[0xDC80:0xDD00] = -1
    classes = np.minimum.reduceat(class_of[points], np.cumsum(lengths + 1) - lengths - 1)
    return np.where(classes < 0, len(_CLASSES), classes), classes < 0
