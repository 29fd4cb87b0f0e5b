"""Which of a chat's tokens are the messages' own, and which the template's."""

from dataclasses import dataclass

import numpy as np

from tokenizer_lib.chat import Chat
from tokenizer_lib.encoding import Encoding


@dataclass(frozen=True)
class ChatTokens:
    """For each token: its turn (one past the last is the generation prompt), and its origin."""

    turns: list[int]
    is_content: list[bool]

    @classmethod
    def of(cls, chat: Chat, encoding: Encoding) -> "ChatTokens":
        starts, ends = encoding.spans.T
        is_content = np.zeros(len(encoding), bool)
        # A token that straddles the edge counts as content: it would change with the content.
        for start, end in filter(None, chat.contents):
            is_content |= (starts < end) & (ends > start)
        return cls(np.searchsorted(chat.turn_ends, starts, "right").tolist(), is_content.tolist())

    def counts(self, turn: int) -> tuple[int, int]:
        """A turn's content tokens and template tokens."""
        own = [flag for each, flag in zip(self.turns, self.is_content, strict=True) if each == turn]
        return sum(own), len(own) - sum(own)
