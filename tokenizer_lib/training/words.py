"""A word vocabulary in three steps: split, sort and number, then encode and decode."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tokenizers import Regex, decoders, models, normalizers, pre_tokenizers, trainers
from tokenizers import Tokenizer as Pipeline

from tokenizer_lib.errors import InputError
from tokenizer_lib.isolation import run_isolated
from tokenizer_lib.limits import MAX_VOCABULARY_WORDS, TRAINING_SECONDS
from tokenizer_lib.recipes import Files
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.training.corpora import check_corpus
from tokenizer_lib.training.files import open_files, pipeline_files

END, UNKNOWN = "<|endoftext|>", "<|unk|>"
SEPARATORS = ("--", *",.?_!\"()'")

_SPECIAL = re.compile("|".join(map(re.escape, (END, UNKNOWN))))
_COUNTED_IN_PLACE = 1_000_000


@dataclass(frozen=True)
class Splitting:
    """Whitespace always splits. So does each separator, which is a word itself if it is kept."""

    separators: Sequence[str] = SEPARATORS
    keep_separators: bool = True
    lowercase: bool = False

    def pipeline(self, model: Any) -> Any:
        pipeline = Pipeline(model)
        if self.lowercase:
            pipeline.normalizer = normalizers.Lowercase()
        splitters = [pre_tokenizers.WhitespaceSplit()]
        if separators := sorted(filter(None, self.separators), key=len, reverse=True):
            pattern = Regex("|".join(map(re.escape, separators)))
            behavior = "isolated" if self.keep_separators else "removed"
            splitters.append(pre_tokenizers.Split(pattern, behavior))
        pipeline.pre_tokenizer = pre_tokenizers.Sequence(splitters)
        return pipeline


def build_word_vocabulary(
    text: str | Sequence[str],
    *,
    version: int = 2,
    separators: Sequence[str] = SEPARATORS,
    keep_separators: bool = True,
    lowercase: bool = False,
) -> Tokenizer:
    """Number the distinct words of a text, or of several documents, in sorted order.

    Version 1 fails on a word that it has not seen. Version 2 appends `<|endoftext|>`, which
    joins documents, and `<|unk|>`, which stands for any unseen word.
    """
    corpus = join_documents(text, version) if isinstance(text, list | tuple) else text
    splitting = Splitting(separators, keep_separators, lowercase)
    return open_files(word_files(corpus, version, splitting), "words")  # type: ignore[arg-type]


def join_documents(documents: Sequence[str], version: int = 2) -> str:
    return (f" {END} " if version == 2 else " ").join(documents)


def word_files(corpus: str, version: int, splitting: Splitting) -> Files:
    check_corpus(corpus)
    if version not in (1, 2):
        raise InputError(f"The version must be 1 or 2, not {version!r}.")
    if len(corpus) <= _COUNTED_IN_PLACE:
        return _word_files(corpus, version, splitting)
    arguments = (corpus, version, splitting)
    advice = "Use a part of the corpus."
    return run_isolated(
        _word_files,
        *arguments,
        what="Collecting the words",
        advice=advice,
        seconds=TRAINING_SECONDS,
    )


def commonest_words(lines: Sequence[str], splitting: Splitting, count: int) -> list[str]:
    pipeline = splitting.pipeline(models.WordLevel())
    pipeline.train_from_iterator(
        lines, trainers.WordLevelTrainer(vocab_size=count, show_progress=False)
    )
    ids = pipeline.get_vocab()
    return sorted(ids, key=ids.get)


def word_pipeline(words: Sequence[str], special: Sequence[str], splitting: Splitting) -> Any:
    ids = {word: index for index, word in enumerate([*words, *special])}
    pipeline = splitting.pipeline(models.WordLevel(ids, unk_token=UNKNOWN))
    pipeline.add_special_tokens(list(special))
    # No word starts with a space, so the first of these puts a space between every two.
    pipeline.decoder = decoders.Sequence(
        [
            decoders.WordPiece(prefix=" ", cleanup=False),
            decoders.Fuse(),
            decoders.Replace(Regex(r""" (?=[,.?!"()'])"""), ""),
        ]
    )
    return pipeline


def _word_files(corpus: str, version: int, splitting: Splitting) -> Files:
    special = (END, UNKNOWN) if version == 2 else ()
    text = _SPECIAL.sub(" ", corpus) if special else corpus
    words = commonest_words(text.split("\n"), splitting, MAX_VOCABULARY_WORDS + 1)
    if len(words) > MAX_VOCABULARY_WORDS:
        raise InputError(
            f"The corpus has over {MAX_VOCABULARY_WORDS:,} different words, which is the limit."
        )
    words = sorted(set(words).difference(special))
    if not words:
        raise InputError("The corpus has no words once it is split. Add some.", "corpus-small")
    pipeline = word_pipeline(words, special, splitting)
    if not special:
        # A name that no word can have, so that no word of the corpus serves as the unknown one.
        pipeline.model.unk_token = "no unknown token"
    return pipeline_files(pipeline, special)
