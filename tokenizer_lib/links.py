"""The state of a visit as plain data, and packed for a URL fragment."""

import base64
import json
import zlib
from dataclasses import dataclass, field
from typing import Any, Self

from tokenizer_lib.errors import InputError, LimitError
from tokenizer_lib.limits import (
    MAX_LINK_CHARACTERS,
    MAX_STATE_BYTES,
    MAX_TEXT_CHARACTERS,
    check_limit,
)
from tokenizer_lib.setups import Setup, check_version
from tokenizer_lib.text_files import parse_json

VERSION = 1
DRAFTS = ("text", "batch", "chat")
TOKENIZER_FIELDS = ("tokenizer", "load", "add_tokens", "loader")


@dataclass
class State:
    """What a link or a lesson step restores. What it leaves out takes its default.

    `drafts` holds a setup's other fields for each of `DRAFTS`, and `settings` the pages' controls.
    """

    choice: Setup | None = None
    text: str | None = None
    drafts: dict[str, Setup] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, data: object, noun: str = "link") -> Self:
        given = check_version(data, noun, VERSION)

        def setup_of(fields: object) -> Setup:
            if not isinstance(fields, dict):
                raise InputError(f"This {noun} is damaged: a setup in it is not an object.")
            return Setup.from_dict({"tokenizer": "builtin", **fields, "version": 1})

        text, settings = given.get("text"), given.get("settings", {})
        if not isinstance(text, str | None) or not isinstance(settings, dict):
            raise InputError(f"This {noun} is damaged: its text or settings have the wrong type.")
        check_limit(len(text or ""), MAX_TEXT_CHARACTERS, f"The {noun}'s text", "characters")
        chosen = {name: given[name] for name in TOKENIZER_FIELDS if name in given}
        drafts = {
            name: setup_of(given[f"{name}_setup"]) for name in DRAFTS if f"{name}_setup" in given
        }
        choice = setup_of(chosen) if "tokenizer" in chosen else None
        return cls(choice, text, drafts, json.loads(json.dumps(settings, default=str)))

    def to_dict(self) -> dict[str, Any]:
        data = (self.choice.to_dict() if self.choice else {}) | {"version": VERSION}
        if self.text is not None:
            data["text"] = self.text
        for name, draft in self.drafts.items():
            fields = draft.to_dict().items()
            data[f"{name}_setup"] = {k: v for k, v in fields if k not in ("version", "tokenizer")}
        return data | {"settings": self.settings}


def pack(state: State) -> str:
    """Deflated JSON in URL-safe Base64."""
    compact = json.dumps(state.to_dict(), ensure_ascii=False, separators=(",", ":"))
    data = compact.encode(errors="backslashreplace")
    fragment = ""
    if len(data) <= MAX_STATE_BYTES:
        fragment = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if not 0 < len(fragment) <= MAX_LINK_CHARACTERS:
        raise LimitError(
            f"The text is too long for a link, which holds {MAX_LINK_CHARACTERS:,} characters "
            "after compression."
        )
    return fragment


def unpack(fragment: str) -> State:
    check_limit(len(fragment), MAX_LINK_CHARACTERS, "The link", "characters")
    damaged = InputError("This link is damaged or cut short. Ask for it to be copied again.")
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(fragment + "=="), MAX_STATE_BYTES + 1)
    except (ValueError, zlib.error):
        raise damaged from None
    if len(data) > MAX_STATE_BYTES:
        raise LimitError(f"This link unpacks to more than the limit of {MAX_STATE_BYTES:,} bytes.")
    if not inflater.eof:
        raise damaged
    return State.from_dict(parse_json(data, "The link"))
