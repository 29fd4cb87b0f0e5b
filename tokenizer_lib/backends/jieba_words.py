"""Chinese words by jieba's dictionary, through its Rust port."""

import numpy as np
import rjieba

from tokenizer_lib.backends.cuts import CLAUSE_END, SPACE, compile_cuts
from tokenizer_lib.encoding import Encoding, Spans
from tokenizer_lib.tokenizer import Card, Tokenizer


class JiebaWords(Tokenizer):
    card = Card(
        "Dictionary and HMM", "rjieba", "word", note="jieba returns whitespace as tokens too."
    )
    cuts = compile_cuts([SPACE, CLAUSE_END])

    def _encode(self, text: str, add_special: bool, split_special: bool | None) -> Encoding:
        words: list[str] = rjieba.cut(text)

        def locate() -> Spans:
            edges = np.cumsum([0, *map(len, words)])
            return np.stack([edges[:-1], edges[1:]], 1)

        return Encoding(self, text, None, locate, tokens=words)
