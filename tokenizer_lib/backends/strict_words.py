"""A word vocabulary with no unknown token, which fails on any word that it has not seen."""

from collections.abc import Sequence
from typing import Any

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.backends.splits import splits_by_stage
from tokenizer_lib.encoding import Span
from tokenizer_lib.errors import InputError


def backend_class(pretrained: Any) -> type[HuggingFaceTokenizer]:
    model: Any = getattr(getattr(pretrained, "backend_tokenizer", None), "model", None)
    is_strict = type(model).__name__ == "WordLevel" and model.token_to_id(model.unk_token) is None
    return StrictWords if is_strict else HuggingFaceTokenizer


class StrictWords(HuggingFaceTokenizer):
    """The library's own error does not say which word it failed on. This one does."""

    def unseen(self, text: str) -> list[Span]:
        """Where the words lie that are not in the vocabulary."""
        return [
            split.span
            for split in splits_by_stage(self, text)[-1]
            if not split.is_added and self.backend.model.token_to_id(split.text) is None
        ]

    def cuts_in(self, text: str) -> None:
        # A position in a piece would point at the wrong place in the text.
        return None

    def _call(
        self, texts: Sequence[str], add_special: bool, split: bool | None, *, with_offsets: bool
    ) -> list[Any]:
        try:
            return super()._call(texts, add_special, split, with_offsets=with_offsets)
        except Exception:
            for text in texts:
                for start, end in self.unseen(text):
                    raise InputError(
                        f"“{text[start:end][:80]}”, at character {start:,}, is not in the "
                        "vocabulary, and there is no unknown token to stand in for it. Change "
                        "the word, or build version 2, which has <|unk|>.",
                        "unseen-word",
                    ) from None
            raise

    def _probe_wrapping(self) -> tuple[list[int], list[int]]:
        # The usual probe is an unseen word. An empty text shows the wrapping, but not its middle.
        word = self.backend.encode("", add_special_tokens=False)
        word.pad(1, pad_id=2**32 - 1)
        ids: list[int] = self.backend.post_process(word).ids
        middle = ids.index(2**32 - 1)
        return ids[:middle], ids[middle + 1 :]
