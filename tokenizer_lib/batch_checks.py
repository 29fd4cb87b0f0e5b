"""Refuse a batch that cannot be made, and tell one that is too risky to make in this process."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from tokenizer_lib.errors import InputError
from tokenizer_lib.limits import MAX_BATCH_CELLS, check_limit, check_text
from tokenizer_lib.setups import Row, asks_padding
from tokenizer_lib.tokenizer import Tokenizer

# Truncation builds its overflow windows even when they are not asked for. This many positions
# in them are safe to build in this process.
SAFE_OVERFLOW = 1_000_000


def row_ids(
    tokenizer: Tokenizer, rows: Sequence[Row], options: Mapping[str, Any]
) -> list[list[int]]:
    """Each row's own IDs: nothing added, cut or padded."""
    words = [[row] if isinstance(row, str) else row for row in rows]
    encodings = iter(
        tokenizer.encode_each(
            [word for row in words for word in row],
            split_special_tokens=options.get("split_special_tokens"),
        )
    )
    return [[each for _ in row for each in next(encodings).ids or ()] for row in words]


def check_rows(
    tokenizer: Tokenizer, texts: Sequence[Row], pairs: Sequence[Row] | None, as_words: bool
) -> None:
    if not tokenizer.has_ids:
        raise InputError(
            f"{tokenizer.spec} has no vocabulary, so it has no IDs to batch. "
            "Pick a subword, character or byte tokenizer."
        )
    if isinstance(texts, str) or not len(texts):
        raise InputError("A batch needs a list of at least one text.")
    if pairs and len(pairs) != len(texts):
        raise InputError(f"There are {len(texts)} texts but {len(pairs)} pairs.")
    for row in [*texts, *(pairs or ())]:
        if isinstance(row, str) == as_words:
            raise InputError(
                "With is_split_into_words each row must be a list of words, and without it a text."
            )
        for text in row if as_words else [row]:
            check_text(text)  # type: ignore[arg-type]


def check_options(tokenizer: Tokenizer, rows: int, options: Mapping[str, Any]) -> None:
    for name in ("text_target", "text_pair_target", "tokenizer_kwargs"):
        if name in options:
            raise InputError(f"The call option {name} is not supported here.")
    for name, least in (("max_length", 0), ("stride", 0), ("pad_to_multiple_of", 1)):
        value = options.get(name)
        if value is not None and (type(value) is not int or value < least):
            raise InputError(f"{name} must be a whole number from {least} up, not {value!r}.")
    if not asks_padding(options):
        return
    longest = options.get("max_length") or tokenizer.card.max_length or 0
    width = max(
        options.get("pad_to_multiple_of") or 0, longest * (options["padding"] == "max_length")
    )
    check_limit(rows * width, MAX_BATCH_CELLS, "The padded batch", "positions")


def overflow_positions(
    tokenizer: Tokenizer, texts: list[Row], pairs: list[Row] | None, options: dict[str, Any]
) -> int:
    """An upper bound on what truncation builds. Also refuses padding past the limit."""
    strategy = options.get("truncation")
    limit = options.get("max_length")
    truncates = strategy not in (False, "do_not_truncate") and (strategy or limit is not None)
    limit = tokenizer.card.max_length if limit is None else limit
    pads = asks_padding(options)

    def bound(firsts: list[int], seconds: list[int]) -> int:
        lengths = list(zip(firsts, seconds or [0] * len(firsts), strict=True))
        if not truncates or limit is None:
            return len(lengths) * max(map(sum, lengths)) if pads else 0
        room, stride, total = limit - 4, options.get("stride") or 0, 0
        for first, second in lengths:
            if first + second > room:
                shares = {"only_first": room - second, "only_second": room - first}
                step = max(1, shares.get(str(strategy), room // (2 if second else 1)) - stride)
                total += math.ceil(first / step or 1) * math.ceil(second / step or 1) * (limit or 1)
        return total

    def sizes(rows: list[Row]) -> list[int]:
        return [len((row if isinstance(row, str) else " ".join(row)).encode()) for row in rows]

    # Bytes bound the tokens closely enough to pass most batches without encoding them twice.
    if (positions := bound(sizes(texts), sizes(pairs or []))) < SAFE_OVERFLOW:
        return positions
    positions = bound(
        *(list(map(len, row_ids(tokenizer, r or [], options))) for r in (texts, pairs))
    )
    if truncates and limit is not None:
        return positions
    check_limit(positions, MAX_BATCH_CELLS, "The padded batch", "positions")
    return 0
