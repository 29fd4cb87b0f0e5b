"""What to train."""

from dataclasses import dataclass
from typing import NamedTuple

from tokenizer_lib.errors import InputError
from tokenizer_lib.limits import MAX_SPECIAL_TOKENS, MAX_VOCABULARY_SIZE
from tokenizer_lib.training.files import roles_of


class Algorithm(NamedTuple):
    label: str
    summary: str
    special_tokens: tuple[str, ...]
    """The usual ones."""


_SENTENCEPIECE = ("<unk>", "<s>", "</s>")
ALGORITHMS = {
    "bpe-bytes": Algorithm(
        "BPE on bytes",
        "As in GPT-2: start from the 256 bytes and merge the commonest pair, again and again. "
        "No text is ever unknown.",
        ("<|endoftext|>",),
    ),
    "bpe-characters": Algorithm(
        "BPE on characters",
        "Start from the corpus's characters and merge the commonest pair, again and again. "
        "A character that the corpus lacks is unknown.",
        ("<unk>",),
    ),
    "wordpiece": Algorithm(
        "WordPiece",
        "As in BERT: learn pieces by merging, then encode with the longest piece that fits.",
        ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"),
    ),
    "unigram": Algorithm(
        "Unigram",
        "As in T5: start from many candidate pieces and drop those that are missed least.",
        ("<unk>",),
    ),
    "sentencepiece-bpe": Algorithm(
        "SentencePiece BPE",
        "As in Llama 2: BPE on characters, by the sentencepiece library.",
        _SENTENCEPIECE,
    ),
    "sentencepiece-unigram": Algorithm(
        "SentencePiece Unigram",
        "As in XLM-R: Unigram, by the sentencepiece library.",
        _SENTENCEPIECE,
    ),
}
NORMALIZATIONS = {"none": "None", "nfkc": "NFKC", "lowercase": "NFKC and lowercase"}


@dataclass(frozen=True)
class Plan:
    algorithm: str = "bpe-bytes"
    vocabulary_size: int = 1_000
    special_tokens: tuple[str, ...] | None = None
    """None gives the algorithm's usual ones."""
    normalization: str = "none"
    byte_fallback: bool = False
    """For SentencePiece: spell an unknown character in bytes."""

    def __post_init__(self) -> None:
        for value, known in ((self.algorithm, ALGORITHMS), (self.normalization, NORMALIZATIONS)):
            if value not in known:
                raise InputError(f"{value!r} is not one of {', '.join(known)}.")
        if not 1 <= self.vocabulary_size <= MAX_VOCABULARY_SIZE:
            raise InputError(f"The vocabulary size must be from 1 to {MAX_VOCABULARY_SIZE:,}.")
        if len(self.special_tokens or ()) > MAX_SPECIAL_TOKENS:
            raise InputError(f"The limit is {MAX_SPECIAL_TOKENS:,} special tokens.")

    @property
    def is_sentencepiece(self) -> bool:
        return self.algorithm.startswith("sentencepiece")

    @property
    def reserved(self) -> list[str]:
        """The special tokens, with an unknown token first if one is needed and none was given."""
        usual = ALGORITHMS[self.algorithm].special_tokens
        given = usual if self.special_tokens is None else self.special_tokens
        unknown = None if "unk" in roles_of(given) else roles_of(usual).get("unk")
        return list(dict.fromkeys(filter(None, (unknown, *given))))
