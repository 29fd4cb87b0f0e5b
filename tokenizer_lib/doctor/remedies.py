"""Remedies that change the setup, each with the Python that makes the same change."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

import regex

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.doctor.exam import Exam, with_texts
from tokenizer_lib.doctor.findings import Remedy
from tokenizer_lib.doctor.model_files import config_file
from tokenizer_lib.setups import Setup
from tokenizer_lib.snippets import call_code, loading_lines

_SECTIONS = ("load", "chat", "call", "decode")
# Unicode properties, and looking behind by a varying length.
_BEYOND_RE = re.compile(r"\\p\{|\(\?<")

EDIT_TEMPLATE = "print(tokenizer.chat_template)\ntokenizer.chat_template = ...  # the edited text"
DROP: Any = object()
"""As an option's new value: leave the option out."""


def set_options(exam: Exam, advice: str, **sections: Mapping[str, Any]) -> Remedy:
    """Change options by section: `set_options(exam, "Cut it.", call={"truncation": True})`."""
    setup = exam.setup
    changes: dict[str, dict[str, Any]] = {}
    for section, options in sections.items():
        for name, value in options.items():
            # `apply_chat_template` takes a few call options too, and hands them on.
            is_in_chat = section == "call" and name in setup.chat and name not in setup.call
            home = "chat" if is_in_chat else section
            changed = changes.setdefault(home, dict(getattr(setup, home)))
            if value is DROP:
                changed.pop(name, None)
            else:
                changed[name] = value
    after = replace(setup, **changes)  # type: ignore[arg-type]
    lines = [python_line(exam, after, section) for section in _SECTIONS if section in changes]
    return Remedy(advice, "\n".join(lines), changes)


def run_the_file(exam: Exam, advice: str) -> Remedy:
    """A class has default special tokens, which the bare file loader must be told of."""
    named = config_file(exam.tokenizer, "tokenizer_config.json") | config_file(
        exam.tokenizer, "special_tokens_map.json"
    )
    defaults = {
        f"{role}_token": token.piece
        for token in exam.card.special_tokens
        for role in token.roles
        if f"{role}_token" not in named and role != "mask"
    }
    changes: dict[str, Any] = {"loader": "file", "load": defaults | exam.setup.load}
    return Remedy(advice, python_line(exam, replace(exam.setup, **changes), "load"), changes)


def set_added_token(exam: Exam, advice: str, content: str, **flags: bool) -> Remedy:
    """One click can change only a token that the setup itself adds."""
    given = exam.setup.add_tokens
    tokens = [each | flags if each["content"] == content else each for each in given]
    own = next((each for each in tokens if each["content"] == content), flags)
    token = call_code(
        "AddedToken", [repr(content)], {k: v for k, v in own.items() if k != "content"}
    )
    python = f"from transformers import AddedToken\n\ntokenizer.add_tokens([{token}])"
    return Remedy(advice, python, {"add_tokens": tokens} if tokens != given else {})


def rewrite_texts(
    exam: Exam, advice: str, expression: str, change: Callable[[str], str], module: str = ""
) -> Remedy:
    """`expression` is `change` as Python, on the name `text`, and may use `module`."""
    setup, after = exam.setup, with_texts(exam.setup, change)
    given = {f: getattr(setup, f) for f in ("texts", "pairs", "messages") if getattr(setup, f)}
    lines = [f"import {module}\n"] * bool(module)
    for field, rows in (given or {"texts": exam.texts}).items():
        if field == "messages":
            lines += [
                "for message in messages:",
                '    if isinstance(text := message.get("content"), str):',
                f'        message["content"] = {expression}',
            ]
        elif isinstance(rows[0], str):
            lines.append(f"{field} = [{expression} for text in {field}]")
        else:
            lines.append(f"{field} = [[{expression} for text in words] for words in {field}]")
    changes = {f: getattr(after, f) for f, rows in given.items() if getattr(after, f) != rows}
    return Remedy(advice, "\n".join(lines), changes)


def replace_in_texts(exam: Exam, advice: str, replacements: Mapping[str, str]) -> Remedy:
    """`replaced`, on every text of the setup."""
    module, expression = _engine(replacements).__name__, "text"
    for pattern, new in replacements.items():
        fits_raw = pattern.isprintable() and '"' not in pattern
        literal = f'r"{pattern}"' if fits_raw else ascii(pattern)
        expression = f"{module}.sub({literal}, {_as_template(new)!a}, {expression})"
    return rewrite_texts(exam, advice, expression, partial(replaced, replacements), module)


def replaced(replacements: Mapping[str, str], text: str) -> str:
    """Replace the matches of each pattern in turn, with plain text."""
    engine = _engine(replacements)
    for pattern, new in replacements.items():
        text = engine.sub(pattern, _as_template(new), text)
    return text


def _engine(patterns: Iterable[str]) -> ModuleType:
    return regex if any(map(_BEYOND_RE.search, patterns)) else re


def _as_template(text: str) -> str:
    return text.replace("\\", r"\\")


def any_of(characters: Iterable[str]) -> str:
    """A pattern for these characters, none of which need be visible."""
    codes = sorted(map(ord, characters))
    return "[" + "".join(f"\\u{c:04x}" if c < 0x10000 else f"\\U{c:08x}" for c in codes) + "]"


def edit_file(name: str, advice: str, *statements: str) -> Remedy:
    """`statements` change `data`, the parsed file."""
    lines = [
        "import json, pathlib\n",
        f"path = pathlib.Path({name!r})",
        'data = json.loads(path.read_text(encoding="utf-8"))',
        *statements,
        'path.write_text(json.dumps(data, ensure_ascii=False, indent=2), encoding="utf-8")',
    ]
    return Remedy(advice, "\n".join(lines))


def python_line(exam: Exam, setup: Setup, section: str) -> str:
    """The statements that take one section of a setup's options."""
    tokenizer, options = exam.tokenizer, getattr(setup, section)
    is_pretrained = isinstance(tokenizer, HuggingFaceTokenizer)
    if section == "load" and is_pretrained:
        return "\n".join(loading_lines(tokenizer, tokenizer.recipe.configured(setup)))
    if section == "load":
        opened = call_code("load", [repr(setup.tokenizer)], options)
        return f"from tokenizer_lib import load\n\ntokenizer = {opened}"
    if section == "chat":
        return f"chat = {call_code('tokenizer.apply_chat_template', ['messages'], options)}"
    if section == "decode":
        return f"text = {call_code('tokenizer.decode', ['ids'], options)}"
    given = ["prompt"] if setup.messages else ["texts", "pairs"] if setup.pairs else ["texts"]
    function = "tokenizer" if is_pretrained else "tokenizer.encode_batch"
    return f"batch = {call_code(function, given, options)}"
