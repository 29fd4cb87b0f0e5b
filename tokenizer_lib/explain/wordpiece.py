"""WordPiece, step by step: the longest piece that fits, again and again."""

from collections.abc import Mapping
from typing import Any

from tokenizer_lib.explain.records import Piece, Pieces, Try, Untraced, WordPieceTrace
from tokenizer_lib.limits import MAX_TRIED_CHARACTERS


class LongestMatch:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.ids: dict[str, int] = settings["vocab"]
        self.prefix = settings["continuing_subword_prefix"]
        self.longest = settings["max_input_chars_per_word"]
        self.unknown = Piece(settings["unk_token"], self.ids.get(settings["unk_token"]))

    def __call__(self, word: str, expected: Pieces) -> WordPieceTrace | Untraced:
        if len(word) > self.longest:
            failure = (
                f"The word has {len(word):,} characters. Past {self.longest:,}, the model does "
                f"not look it up at all, and gives {self.unknown.piece}."
            )
            return WordPieceTrace((), (self.unknown,), failure)
        if len(word) > MAX_TRIED_CHARACTERS:
            limit = f"Tries are recorded for words of up to {MAX_TRIED_CHARACTERS} characters."
            return Untraced(limit, expected)
        tries = []
        start = 0
        while start < len(word):
            for end in range(len(word), start, -1):
                spelling = self.prefix * (start > 0) + word[start:end]
                tries.append(Try(start, end, Piece(spelling, self.ids.get(spelling))))
                if spelling in self.ids:
                    break
            else:
                failure = (
                    f"No piece fits at “{word[start]}” (U+{ord(word[start]):04X}): not even "
                    f"“{spelling}” is in the vocabulary. WordPiece never goes back or skips, so "
                    f"the whole word becomes {self.unknown.piece}."
                )
                return WordPieceTrace(tuple(tries), (self.unknown,), failure)
            start = end
        found = tuple(each.piece for each in tries if each.piece.id is not None)
        return WordPieceTrace(tuple(tries), found)
