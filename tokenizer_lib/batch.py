"""Padded, truncated batches, exactly as a transformers call makes them."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.backends.pretrained import transformers_module
from tokenizer_lib.batch_checks import SAFE_OVERFLOW, check_options, check_rows, overflow_positions
from tokenizer_lib.encoding import Span
from tokenizer_lib.errors import InputError, reported_as
from tokenizer_lib.isolation import is_worker, run_isolated
from tokenizer_lib.limits import MAX_BATCH_CELLS, check_limit
from tokenizer_lib.setups import Row
from tokenizer_lib.tokenizer import Tokenizer

_FORCED = {
    "return_attention_mask": True,
    "return_token_type_ids": True,
    "return_special_tokens_mask": True,
    "return_offsets_mapping": False,
    "return_tensors": None,
    "verbose": False,
}
warnings.filterwarnings("ignore", message="`max_length` is ignored when")


@dataclass(frozen=True)
class Batch:
    """One list a sequence. With overflow windows there are more sequences than texts.

    Every layer is filled in; `model_input_names` says which the library returns unasked.
    """

    input_ids: list[list[int]]
    attention_mask: list[list[int]]
    token_type_ids: list[list[int]]
    special_tokens_mask: list[list[int]]
    overflow_to_sample_mapping: list[int]
    model_input_names: list[str]
    _places: Sequence[Any]

    @property
    def shape(self) -> tuple[int, int] | None:
        """None where the rows differ in length, and so make no tensor."""
        widths = set(map(len, self.input_ids))
        return (len(self.input_ids), widths.pop()) if len(widths) == 1 else None

    @property
    def offset_mapping(self) -> list[list[Span]]:
        return [place.offsets for place in self._places]

    def offsets(self, row: int) -> list[Span]:
        return list(self._places[row].offsets)

    def word_ids(self, row: int) -> list[int | None]:
        return list(self._places[row].word_ids)

    def sequence_ids(self, row: int) -> list[int | None]:
        """0 for a token of the text, 1 for one of its pair, None for the rest."""
        return list(self._places[row].sequence_ids)


@dataclass(frozen=True)
class _Places:
    offsets: list[Span]
    word_ids: list[int | None]
    sequence_ids: list[int | None]


def encode_batch(
    tokenizer: Tokenizer,
    texts: Sequence[Row],
    pairs: Sequence[Row] | None,
    options: Mapping[str, Any],
) -> Batch:
    check_rows(tokenizer, texts, pairs, bool(options.get("is_split_into_words")))
    check_options(tokenizer, len(texts), options)
    arguments = (tokenizer, list(texts), list(pairs) if pairs else None, dict(options))
    if overflow_positions(*arguments) < SAFE_OVERFLOW:
        return _call(*arguments)
    return run_isolated(
        _call,
        *arguments,
        what="Truncating this batch",
        advice="The library builds every overflow window, and for a pair every combination of "
        "them, so your own code would struggle too. Shorten the texts or lower the stride.",
    )


def _call(
    tokenizer: Tokenizer, texts: list[Row], pairs: list[Row] | None, options: dict[str, Any]
) -> Batch:
    if not isinstance(tokenizer, HuggingFaceTokenizer):
        return _call_stand_in(tokenizer, texts, pairs, options)
    with tokenizer.borrow() as pretrained:
        return _run(pretrained, tokenizer, texts, pairs, options)


def _run(
    pretrained: Any, tokenizer: Tokenizer, texts: Any, pairs: Any, options: dict[str, Any]
) -> Batch:
    try:
        with reported_as(InputError, "transformers refuses these options"):
            called = pretrained(texts, pairs, **options | _FORCED)
    except InputError as error:
        raise _reworded(error, tokenizer, options) from error.__cause__
    ids = called["input_ids"]
    check_limit(sum(map(len, ids)), MAX_BATCH_CELLS, "The batch", "positions")
    places = called.encodings or [
        _Places([(0, 0)] * len(mask), [None] * len(mask), [None if m else 0 for m in mask])
        for mask in called["special_tokens_mask"]
    ]
    if is_worker():
        # A pickled library encoding would drag every overflow window along.
        places = [_Places(each.offsets, each.word_ids, each.sequence_ids) for each in places]
    return Batch(
        ids,
        called["attention_mask"],
        called["token_type_ids"],
        called["special_tokens_mask"],
        called.get("overflow_to_sample_mapping") or list(range(len(ids))),
        list(pretrained.model_input_names),
        places,
    )


def _reworded(error: InputError, tokenizer: Tokenizer, options: dict[str, Any]) -> InputError:
    said = str(error)
    if "does not have a padding token" in said:
        return InputError(f"{tokenizer.spec} has no pad token, so it cannot pad.", "pad-missing")
    if "stride" in said:
        return InputError(
            f"stride={options.get('stride', 0)} leaves no room: it must be less than what "
            "max_length leaves for the text being cut, after special tokens and its pair. "
            "Lower stride or raise max_length.",
            "stride-too-large",
        )
    if "too short" in said:
        return InputError(
            f"truncation={options.get('truncation')!r} cannot reach max_length: the other text "
            "alone fills it. Raise max_length, or use longest_first.",
            "truncation-impossible",
        )
    if "Second sequence not provided" in said:
        return InputError("truncation='only_second' needs pairs, and these rows have none.")
    return error


def _call_stand_in(
    tokenizer: Tokenizer, texts: list[Row], pairs: list[Row] | None, options: dict[str, Any]
) -> Batch:
    """Batch a library that cannot: transformers arranges placeholders, and we fill them in."""
    split = options.get("split_special_tokens")

    def tokens_of(row: Row) -> list[tuple[int, Span, int | None]]:
        words = [row] if isinstance(row, str) else row
        return [
            (token_id, offsets, None if isinstance(row, str) else number)
            for number, word in enumerate(tokenizer.encode_each(words, split_special_tokens=split))
            for token_id, offsets in zip(word.ids or (), word.offsets, strict=True)
        ]

    sides = [list(map(tokens_of, rows)) for rows in (texts, pairs) if rows]
    blanks = [["x " * len(row) for row in side] for side in sides]
    arranged = _run(
        _stand_in(tokenizer),
        tokenizer,
        blanks[0],
        blanks[1] if pairs else None,
        options | {"is_split_into_words": False},
    )
    places = []
    for row, sample in enumerate(arranged.overflow_to_sample_mapping):
        ids, sequences = arranged.input_ids[row], arranged.sequence_ids(row)
        place = _Places([(0, 0)] * len(ids), [None] * len(ids), sequences)
        for position, (side, index) in enumerate(
            zip(sequences, arranged.word_ids(row), strict=True)
        ):
            if side is not None and index is not None:
                ids[position], place.offsets[position], place.word_ids[position] = sides[side][
                    sample
                ][index]
            elif not arranged.attention_mask[row][position]:
                ids[position] = tokenizer.card.pad_id or 0
        places.append(place)
    return replace(arranged, _places=places)


def _stand_in(tokenizer: Tokenizer) -> Any:
    import tokenizers

    backend = tokenizers.Tokenizer(tokenizers.models.WordLevel({"x": 0, "pad": 1}, unk_token="x"))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    before, after = ([str(each) for each in ids] for ids in tokenizer.wrapping)

    def template(sequence: str, type_id: int) -> list[str]:
        return [f"{part}:{type_id}" for part in (*before, sequence, *after)]

    backend.post_processor = tokenizers.processors.TemplateProcessing(
        single=template("$A", 0),
        pair=template("$A", 0) + template("$B", 1),
        special_tokens=[(name, int(name)) for name in {*before, *after}],
    )
    card = tokenizer.card
    return transformers_module().PreTrainedTokenizerFast(
        tokenizer_object=backend,
        pad_token=None if card.pad_id is None else "pad",
        padding_side=card.padding_side,
        truncation_side=card.truncation_side,
    )
