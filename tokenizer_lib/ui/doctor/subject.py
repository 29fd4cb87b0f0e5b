"""What the doctor examines: the visitor's text, batch or chat, or the tokenizer alone."""

import copy
from dataclasses import dataclass
from typing import Any

from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.setups import Setup
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.visitor import current, kind_of

PROBES = "probes"
KINDS = {"text": "Text", "batch": "Batch", "chat": "Chat", PROBES: "Tokenizer alone"}

_KEY = "doctor.subject"


@dataclass(frozen=True)
class Subject:
    kind: str
    setup: Setup
    tokenizer: Tokenizer

    @property
    def key(self) -> Any:
        """Equal for as long as a diagnosis would be."""
        return self.tokenizer.recipe.key, self.setup

    def exam(self) -> Exam:
        return current().remember("doctor-exam", self.key, lambda: Exam(self.setup, self.tokenizer))


def pick_kind() -> str:
    return controls.segments(
        "Examine", _KEY, list(KINDS), format_func=KINDS.get, label_visibility="collapsed"
    )


def setup_of(kind: str) -> Setup:
    return copy.deepcopy(current().choice) if kind == PROBES else current().setup(kind)


def examine_next(setup: Setup) -> None:
    """Point the doctor at the page that this setup came from."""
    visitor = current()
    is_batch = not setup.messages and setup.texts == visitor.draft("batch").texts
    visitor.settings[_KEY] = "batch" if is_batch else kind_of(setup)
    visitor.settings.pop("doctor.view", None)


def take_over(setup: Setup, kind: str) -> None:
    """Make a setup the visitor's, as `kind` if it fits there."""
    visitor = current()
    if setup == Setup(setup.tokenizer, setup.load, setup.add_tokens, setup.loader):
        visitor.choice, visitor.has_chosen, kind = copy.deepcopy(setup), True, PROBES
    else:
        fits = kind == "batch" and not setup.messages
        kind = visitor.apply(setup, kind if fits else None)
    visitor.settings[_KEY] = kind
