"""A setup: everything needed to reproduce a result, as plain JSON."""

import copy
import difflib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from tokenizer_lib.errors import InputError
from tokenizer_lib.text_files import parse_json

VERSION = 1
LOADERS = ("auto", "file")
ADDED_TOKEN_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")

Row = str | list[str]
"""A text, or its words where `is_split_into_words` is set."""


@dataclass
class Setup:
    """Option names are those of transformers.

    `loader` is `auto` for `AutoTokenizer`, or `file` to run `tokenizer.json` as it is written.
    """

    tokenizer: str
    load: dict[str, Any] = field(default_factory=dict)
    add_tokens: list[dict[str, Any]] = field(default_factory=list)
    loader: str = "auto"
    call: dict[str, Any] = field(default_factory=dict)
    decode: dict[str, Any] = field(default_factory=dict)
    chat: dict[str, Any] = field(default_factory=dict)
    texts: list[Row] = field(default_factory=list)
    pairs: list[Row] = field(default_factory=list)
    messages: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """Check a setup that came from outside, and copy it."""
        given = check_version(data, "setup", VERSION)
        names = [each.name for each in fields(cls)]
        for name in given.keys() - {"version", *names}:
            near = difflib.get_close_matches(str(name), names, 1)
            hint = f'Did you mean "{near[0]}"?' if near else f"It takes {', '.join(names)}."
            raise InputError(f'A setup has no field "{name}". {hint}')
        if not given.get("tokenizer"):
            raise InputError('The setup needs a "tokenizer", such as "openai-community/gpt2".')
        values = {name: given[name] for name in names if given.get(name) is not None}
        for name, value in values.items():
            is_valid, shape = _SHAPES[name]
            if not is_valid(value):
                raise InputError(f'The setup\'s "{name}" must be {shape}.')
        setup = cls(**copy.deepcopy(values))
        if setup.pairs and len(setup.pairs) != len(setup.texts):
            raise InputError(
                f"The setup has {len(setup.texts)} texts but {len(setup.pairs)} pairs. "
                "Give one pair for each text."
            )
        return setup

    @classmethod
    def from_json(cls, content: str | bytes, name: str = "The setup") -> Self:
        return cls.from_dict(parse_json(content, name))

    def encode_options(self) -> dict[str, Any]:
        """The call options that `Tokenizer.encode` takes."""
        split = self.call.get("split_special_tokens")
        return {
            "add_special_tokens": bool(self.call.get("add_special_tokens", True)),
            "split_special_tokens": None if split is None else bool(split),
        }

    def to_dict(self) -> dict[str, Any]:
        blank = vars(Setup(""))
        given = {name: value for name, value in vars(self).items() if value != blank[name]}
        return {"version": VERSION, **copy.deepcopy(given)}

    def to_json(self) -> str:
        return readable_json(self.to_dict())


def asks_padding(call: Mapping[str, Any]) -> bool:
    return call.get("padding") not in (None, False, "do_not_pad")


def readable_json(data: object) -> str:
    """JSON with its characters as they are. A lone surrogate has no bytes, so it is escaped."""
    text = json.dumps(data, ensure_ascii=False, indent=2)
    return text.encode(errors="backslashreplace").decode() + "\n"


def check_version(data: object, noun: str, newest: int) -> Mapping[str, Any]:
    """Hold a stored object to a format version that this release reads."""
    if not isinstance(data, Mapping):
        raise InputError(f"A {noun} must be a JSON object.")
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f'This is not a {noun}: it lacks "version": {newest}.')
    if version > newest:
        raise InputError(
            f"This {noun} has version {version}, and this release reads up to {newest}. "
            "Upgrade the playground to open it."
        )
    return data


def _is_options(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(name, str) for name in value)


def _is_row(value: object) -> bool:
    return isinstance(value, str) or (
        isinstance(value, list) and all(isinstance(word, str) for word in value)
    )


def _is_added_token(value: object) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(value.get("content"), str)
        and all(
            name in ADDED_TOKEN_FLAGS and isinstance(flag, bool)
            for name, flag in value.items()
            if name != "content"
        )
    )


def _is_message(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("role"), str)


def _list_of(is_item: Any) -> Any:
    return lambda value: isinstance(value, list) and all(map(is_item, value))


_OPTIONS = (_is_options, "an object of options")
_ROWS = (_list_of(_is_row), "a list of texts, or of lists of words")
_SHAPES: dict[str, tuple[Any, str]] = {
    "tokenizer": (lambda value: isinstance(value, str), "a name, a Hub ID or a path"),
    "load": _OPTIONS,
    "add_tokens": (
        _list_of(_is_added_token),
        f'a list of objects with "content" and any of the flags {", ".join(ADDED_TOKEN_FLAGS)}',
    ),
    "loader": (lambda value: value in LOADERS, '"auto" or "file"'),
    "call": _OPTIONS,
    "decode": _OPTIONS,
    "chat": _OPTIONS,
    "texts": _ROWS,
    "pairs": _ROWS,
    "messages": (_list_of(_is_message), 'a list of objects with "role" and "content"'),
}
