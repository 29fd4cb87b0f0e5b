"""One run of a setup through the real library. Every rule reads it, and none runs it again."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from tokenizer_lib.batch_checks import row_ids
from tokenizer_lib.chat import Chat, render_chat
from tokenizer_lib.doctor import probes
from tokenizer_lib.doctor.findings import Evidence, Severity
from tokenizer_lib.doctor.model_files import Model
from tokenizer_lib.doctor.passages import Passage, Source, passages, sources
from tokenizer_lib.document import Document
from tokenizer_lib.encoding import Kind
from tokenizer_lib.errors import InputError, PlaygroundError
from tokenizer_lib.lazy import cached_property
from tokenizer_lib.limits import MAX_TEXT_CHARACTERS, check_limit
from tokenizer_lib.setups import Row, Setup, asks_padding
from tokenizer_lib.tokenizer import Tokenizer

SURROGATE = re.compile("[\ud800-\udfff]")

_LONG_ROW = 20_000
_PASSED_ON_BY_CHAT = ("padding", "truncation", "max_length")
_PLAIN_OPTIONS = {"add_special_tokens", "split_special_tokens"}


@dataclass(frozen=True)
class Output:
    """The rows that the model would get, and for each the number of the text it came from."""

    ids: list[list[int]]
    attention: list[list[int]]
    samples: list[int]
    sides: Callable[[int], list[int | None]] | None = None
    """A row's `sequence_ids`. None where no option could have cut anything."""

    def unpadded(self, row: int) -> list[int]:
        return [each for each, real in zip(self.ids[row], self.attention[row], strict=True) if real]

    def padded_places(self, row: int) -> list[int]:
        return [index for index, real in enumerate(self.attention[row]) if not real]


def with_texts(setup: Setup, change: Callable[[str], str]) -> Setup:
    """The setup with every text, pair and message put through `change`."""

    def rows(given: list[Row]) -> list[Row]:
        return [change(row) if isinstance(row, str) else list(map(change, row)) for row in given]

    messages = [
        each | {"content": change(each["content"])}
        if isinstance(each.get("content"), str)
        else each
        for each in setup.messages
    ]
    return replace(setup, texts=rows(setup.texts), pairs=rows(setup.pairs), messages=messages)


class Exam:
    """`failures` collects what the library refused, while the rest of the exam goes on."""

    def __init__(self, setup: Setup, tokenizer: Tokenizer) -> None:
        self.setup, self.tokenizer, self.card = setup, tokenizer, tokenizer.card
        self.sources = list(sources(setup))
        """What the user wrote, in full and as written."""
        for name, text, _ in self.sources:
            check_limit(len(text), MAX_TEXT_CHARACTERS, name.capitalize(), "characters")
        self.model = Model.of(tokenizer)
        self.failures: list[PlaygroundError] = []
        self.is_probing = not (setup.texts or setup.messages)
        self.call = self._effective_call()
        self.adds_special = bool(self.call.get("add_special_tokens", True))
        self.before, self.after = tokenizer.wrapping if self.adds_special else ((), ())
        self.pads = asks_padding(self.call)
        self.mended = with_texts(setup, lambda text: SURROGATE.sub("\ufffd", text))
        self.chat = self.render(self.mended.messages) if setup.messages else None
        self.texts: list[Row] = [self.chat.prompt] if self.chat else self.mended.texts
        self.pairs = [] if self.chat else self.mended.pairs
        if self.is_probing:
            as_words = self.call.get("is_split_into_words")
            self.texts = [text.split() if as_words else text for text in probes.SENTENCES]
            if self.call.get("truncation") == "only_second":
                self.pairs = self.texts
        self.own = self._own_ids(self.texts)
        """Each text's IDs with nothing added, cut or padded."""
        self.own_pairs = self._own_ids(self.pairs)
        self.output = self._run() if self.own else Output([], [], [])

    def on_own_text(self, severity: Severity) -> Severity:
        """What only a probe shows is a note: the user may never have such a text."""
        return "note" if self.is_probing else severity

    def name(self, sample: int) -> str:
        if self.chat:
            return "the prompt"
        if self.is_probing:
            return "a probe"
        return "the text" if len(self.texts) == 1 else f"text {sample + 1}"

    def show(self, row: int, marked: list[int] | range) -> Evidence:
        """Evidence from a row of the output."""
        name = self.name(self.output.samples[row])
        return Evidence.around(name, self.tokenizer, self.output.ids[row], marked)

    def is_special(self, token_id: int) -> bool:
        return self.tokenizer.kinds.get(token_id) is Kind.SPECIAL

    def last_solid(self, ids: list[int]) -> int | None:
        """The index of the last token that is not whitespace."""
        spelling = self.tokenizer.piece_bytes
        return next((i for i in reversed(range(len(ids))) if spelling(ids[i]).strip()), None)

    def ends_in_eos(self, ids: list[int]) -> bool:
        eos, last = self.card.special("eos"), self.last_solid(ids)
        return eos is not None and last is not None and ids[last] == eos.id

    @cached_property
    def limit(self) -> int | None:
        """The most tokens that the model takes."""
        return min(filter(None, (self.card.max_length, self.model.positions)), default=None)

    @cached_property
    def passages(self) -> list[Passage]:
        """What the tokenizer reads, or enough of it, each part with its tokens."""
        if self.is_probing:
            given: Iterator[Source] = (Source("a probe", text) for text in probes.TEXTS)
        elif self.chat:
            given = iter([Source("the prompt", self.chat.prompt)])
        else:
            given = sources(self.mended)
        return passages(self.tokenizer, list(given), self.call.get("split_special_tokens"))

    def render(self, messages: list[dict[str, Any]]) -> Chat | None:
        # These shape the IDs and not the prompt, and the call takes them up.
        skipped = (*_PASSED_ON_BY_CHAT, "sanitize_control_tokens")
        options = {name: value for name, value in self.setup.chat.items() if name not in skipped}
        try:
            return render_chat(self.tokenizer, messages, **options)
        except PlaygroundError as error:
            if error.code is None:
                raise
            self.failures.append(error)
            return None

    def _effective_call(self) -> dict[str, Any]:
        chat = self.setup.chat if self.setup.messages else {}
        passed = {name: chat[name] for name in _PASSED_ON_BY_CHAT if name in chat}
        if chat.get("tokenize"):
            passed["add_special_tokens"] = False
        return passed | self.setup.call

    def _own_ids(self, rows: list[Row]) -> list[list[int]]:
        if not self.tokenizer.has_ids:
            return []
        split = self.call.get("split_special_tokens")
        long = {
            number: Document(
                self.tokenizer, row, add_special_tokens=False, split_special_tokens=split
            )
            for number, row in enumerate(rows)
            if isinstance(row, str) and len(row) > _LONG_ROW
        }
        short = row_ids(
            self.tokenizer, ["" if n in long else r for n, r in enumerate(rows)], self.call
        )
        return [long[n].ids or [] if n in long else ids for n, ids in enumerate(short)]

    def _run(self) -> Output:
        is_plain = all(isinstance(row, str) for row in self.texts) and not self.pairs
        options = dict(self.call)
        while not (is_plain and options.keys() <= _PLAIN_OPTIONS):
            try:
                batch = self.tokenizer.encode_batch(self.texts, self.pairs or None, **options)
            except InputError as error:
                self.failures.append(error)
                if error.code != "pad-missing":
                    return Output([], [], [])
                # Go on unpadded, so that one fault does not hide the next.
                options |= {"padding": False, "truncation": options.get("truncation") or False}
            else:
                samples = batch.overflow_to_sample_mapping
                return Output(batch.input_ids, batch.attention_mask, samples, batch.sequence_ids)
        rows = [[*self.before, *ids, *self.after] for ids in self.own]
        return Output(rows, [[1] * len(row) for row in rows], list(range(len(rows))))
