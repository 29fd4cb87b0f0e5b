"""The parts of the user's texts that the rules read token by token."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tokenizer_lib.doctor.findings import Evidence
from tokenizer_lib.encoding import Encoding, Kind
from tokenizer_lib.lazy import cached_property
from tokenizer_lib.limits import DOCTOR_EXCERPTS, DOCTOR_READ_CHARACTERS, check_text
from tokenizer_lib.setups import Setup
from tokenizer_lib.tokenizer import Tokenizer

_EXCERPT_REACH = 40


class Source(NamedTuple):
    """`start` is where `text` begins in the text that `name` names."""

    name: str
    text: str
    start: int = 0


@dataclass(frozen=True)
class Passage:
    name: str
    start: int
    encoding: Encoding

    @property
    def text(self) -> str:
        return self.encoding.text

    @property
    def ids(self) -> list[int]:
        return self.encoding.ids or []

    @cached_property
    def spans(self) -> list[list[int]]:
        found: list[list[int]] = self.encoding.spans.tolist()
        return found

    def source(self, index: int) -> str:
        """The text that a token stands for."""
        return self.text[slice(*self.spans[index])]

    def places_of(self, *kinds: Kind) -> list[int]:
        known = self.encoding.tokenizer.kinds
        return [index for index, each in enumerate(self.ids) if known.get(each) in kinds]

    def is_typed(self, index: int) -> bool:
        """Whether a token is in the text under its own spelling, as `[UNK]` can be."""
        return self.source(index).strip() == self.encoding.piece(index)

    def covering(self, start: int, end: int) -> list[int]:
        spans = self.encoding.spans
        found: list[int] = ((spans[:, 0] < end) & (spans[:, 1] > start)).nonzero()[0].tolist()
        return found

    def show(self, marked: Sequence[int], label: str = "") -> Evidence:
        return Evidence.around(label or self.name, self.encoding.tokenizer, self.ids, marked)


def sources(setup: Setup) -> Iterator[Source]:
    """Every string that the user wrote. Each word of a split row is one."""
    for noun, rows in (("text", setup.texts), ("pair", setup.pairs)):
        for number, row in enumerate(rows, 1):
            name = f"{noun} {number}" if len(rows) > 1 else f"the {noun}"
            if isinstance(row, str):
                yield Source(name, row)
            else:
                yield from (Source(f"word {n} of {name}", word) for n, word in enumerate(row, 1))
    for number, message in enumerate(setup.messages, 1):
        content = message.get("content")
        for part in content if isinstance(content, list) else [content]:
            text = part.get("text") if isinstance(part, dict) else part
            if isinstance(text, str):
                yield Source(f"message {number}", text)


def passages(tokenizer: Tokenizer, given: list[Source], split: bool | None) -> list[Passage]:
    """The first characters in full, then an excerpt around whatever is new in the rest."""
    chosen, unread, room = [], [], DOCTOR_READ_CHARACTERS
    for source in given:
        check_text(source.text)
        head = source.text if len(source.text) <= room else cut_at_space(source.text, room)
        if head:
            chosen.append(Source(source.name, head))
        if len(head) < len(source.text):
            unread.append(Source(source.name, source.text[len(head) :], len(head)))
        # An empty or tiny text costs as much as a short one.
        room = max(0, room - max(len(source.text), 20))
    if unread:
        chosen += _excerpts(tokenizer, unread, set("".join(each.text for each in chosen)))
    encodings = tokenizer.encode_each([each.text for each in chosen], split_special_tokens=split)
    return [Passage(s.name, s.start, found) for s, found in zip(chosen, encodings, strict=True)]


def cut_at_space(text: str, most: int) -> str:
    """The start of a text, ending with a whole word if it has words."""
    return text[: space if (space := text.rfind(" ", most // 2, most)) > 0 else most]


def _excerpts(tokenizer: Tokenizer, unread: list[Source], seen: set[str]) -> list[Source]:
    whole = "".join(each.text for each in unread)
    present = set(whole)
    spellings = (tokenizer.piece(token_id) or "" for token_id in tokenizer.kinds)
    typed = [each for each in spellings if each and present.issuperset(each) and each in whole]
    # High code points first: emoji and rare signs are what vocabularies lack.
    new = sorted(present - seen, key=lambda each: (each.isalpha(), -ord(each)))
    excerpts = []
    for wanted in [*typed, *new][:DOCTOR_EXCERPTS]:
        for name, text, read in unread:
            if (at := text.find(wanted)) >= 0:
                start = max(0, at - _EXCERPT_REACH)
                near = text[start : at + len(wanted) + _EXCERPT_REACH]
                excerpts.append(Source(name, near, read + start))
                break
    return excerpts
