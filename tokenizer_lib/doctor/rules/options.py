"""Options that are accepted without a word, and then do nothing."""

import re
from collections.abc import Iterator
from typing import Any

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.chat import chat_template
from tokenizer_lib.doctor import known_options as known
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Finding, Remedy, Severity, quote, visible
from tokenizer_lib.doctor.remedies import DROP, EDIT_TEMPLATE, python_line, set_options
from tokenizer_lib.doctor.rules.lengths import truncates

_EXPLAINED_ELSEWHERE = ("pad-missing", "stride-too-large", "truncation-impossible")
_PLACES = {"call": "the call", "load": "from_pretrained", "decode": "decode", "chat": "the chat"}


def ignored(message: str, remedy: Remedy, severity: Severity = "warning") -> Finding:
    return Finding("option-ignored", severity, "An option has no effect", visible(message), remedy)


def call_options(exam: Exam) -> Iterator[Finding]:
    tokenizer = exam.tokenizer
    given = exam.setup.call.keys() - {"add_special_tokens", "split_special_tokens"}
    for name in sorted(given):
        value = exam.call[name]
        if not tokenizer.has_ids:
            if value:
                message = f"{name} has no effect: this tokenizer has no IDs to arrange."
                yield ignored(message, _drop(exam, "call", name))
        elif name == "pad_to_max_length" and value:
            padding = {name: DROP, "padding": "max_length"}
            yield ignored(
                "pad_to_max_length was removed from transformers, so nothing is padded.",
                set_options(exam, "Use padding='max_length'.", call=padding),
            )
        elif name not in known.call_options(tokenizer):
            yield _stray(exam, "call", name)
    if exam.output.ids:
        yield from _idle_call_options(exam)


def _idle_call_options(exam: Exam) -> Iterator[Finding]:
    call = exam.call
    if call.get("pad_to_multiple_of") and not exam.pads:
        remedy = _drop(exam, "call", "pad_to_multiple_of")
        if exam.card.pad_id is not None and not truncates(exam):
            remedy = set_options(exam, "Ask for padding too.", call={"padding": True})
        yield ignored("pad_to_multiple_of has no effect without padding.", remedy)
    if call.get("stride") and not call.get("return_overflowing_tokens"):
        windows = {"return_overflowing_tokens": True}
        yield ignored(
            "stride has no effect without return_overflowing_tokens.",
            set_options(exam, "Ask for the windows too.", call=windows),
        )
    is_idle = not truncates(exam) and call.get("padding") != "max_length"
    longest = max(map(sum, exam.output.attention))
    # A longer row is reported as max-length-not-enforced.
    if is_idle and call.get("max_length") is not None and longest <= call["max_length"]:
        yield ignored(
            "max_length has no effect: truncation is off, and padding is not 'max_length'.",
            set_options(exam, "Ask for truncation.", call={"truncation": True}),
        )


def load_options(exam: Exam) -> Iterator[Finding]:
    tokenizer = exam.tokenizer
    is_pretrained = isinstance(tokenizer, HuggingFaceTokenizer)
    for name, value in exam.setup.load.items():
        is_known = name in known.load_options(tokenizer)
        # transformers makes a special token of any text under such a name.
        names_token = is_pretrained and name.endswith("_token") and isinstance(value, str)
        if name in ("add_bos_token", "add_eos_token") and is_known:
            if value is not None and bool(value) != known.behaviour(tokenizer, name):
                has_token = exam.card.special(name[4:7])
                reason = "sets its own post-processor" if has_token else f"has no {name[4:]}"
                message = f"{name}={value!r} has no effect: this tokenizer {reason}."
                yield ignored(message, _drop(exam, "load", name))
        elif not is_known and (not names_token or known.is_alias(name)):
            yield _stray(exam, "load", name)


def chat_and_decode_options(exam: Exam) -> Iterator[Finding]:
    tokenizer, setup = exam.tokenizer, exam.setup
    for name in setup.decode:
        if name not in _accepted(exam, "decode"):
            yield _stray(exam, "decode", name)
    template = chat_template(tokenizer, setup.chat)
    if template is None:
        return
    words = set(re.findall(r"\w+", template))
    for name, value in setup.chat.items():
        if name in words:
            continue
        if name not in _accepted(exam, "chat"):
            yield _stray(exam, "chat", name)
        elif value and name in ("tools", "documents", "add_generation_prompt"):
            # Templates whose user turn ends in the cue to answer need no generation prompt.
            severity: Severity = "note" if name == "add_generation_prompt" else "warning"
            message = f"{name} has no effect: the chat template never reads it."
            yield ignored(message, _drop(exam, "chat", name), severity)


def _accepted(exam: Exam, section: str) -> set[str]:
    tokenizer = exam.tokenizer
    if section == "load":
        return known.load_options(tokenizer)
    if section == "call":
        return known.call_options(tokenizer) if tokenizer.has_ids else set()
    if section == "chat":
        return known.parameters(tokenizer, "apply_chat_template")
    if isinstance(tokenizer, HuggingFaceTokenizer):
        own = known.parameters(tokenizer, "decode") | known.parameters(tokenizer, "_decode")
        return known.DECODE_OPTIONS | own
    return {"skip_special_tokens"}


def _stray(exam: Exam, section: str, name: str) -> Finding:
    """An option that its section does not know: misplaced, misspelt, or not for this tokenizer."""
    value: Any = getattr(exam.setup, section)[name]
    lead = f"{name} has no effect in {_PLACES[section]}"
    is_moot = name in known.SWITCHES and bool(value) == known.behaviour(exam.tokenizer, name)
    is_harmless = is_moot or value is None or (section == "load" and name == "legacy")
    severity: Severity = "note" if is_harmless else "warning"
    homes = {"call": ("call", "load", "decode"), "load": ("load", "call")}.get(section, (section,))
    accepted = {home: _accepted(exam, home) for home in homes}
    everything = {*known.SWITCHES}.union(*accepted.values())
    is_exact = name in everything and not (section == "call" and name == "max_len")
    meant = name if is_exact else known.spelling(name, everything)
    home = next((home for home in homes if meant in accepted[home]), None)
    if meant is None or home is None or not known.suits(meant, value):
        reason = "this tokenizer has no such option"
        if meant not in (None, name):
            reason += f". The nearest is {meant}" + ", which it ignores too" * (home is None)
        elif is_moot:
            reason += ", though it behaves that way already"
        return ignored(f"{lead}: {reason}.", _drop(exam, section, name), severity)
    changes: dict[str, dict[str, Any]] = {section: {name: DROP}}
    changes.setdefault(home, {})[meant] = value
    if home == section:
        message, advice = f"{lead}. Did you mean {meant}?", f"Spell it {meant}."
    else:
        message = f"{lead}. It belongs in {_PLACES[home]}{f', as {meant}' * (meant != name)}."
        advice = f"Pass {meant} to {_PLACES[home]}."
    return ignored(message, set_options(exam, advice, **changes), severity)


def _drop(exam: Exam, section: str, name: str) -> Remedy:
    return set_options(exam, f"Leave {quote(name)} out.", **{section: {name: DROP}})


def call_fails(exam: Exam) -> Iterator[Finding]:
    """Whatever the library refused that no other rule explains."""
    for error in exam.failures:
        if error.code in _EXPLAINED_ELSEWHERE:
            continue
        if error.code in ("template-missing", "template-error", "stopped"):
            advice = "Give the tokenizer a template that renders this chat."
            remedy = Remedy(advice, EDIT_TEMPLATE)
        else:
            advice = "Change the option that the message names."
            remedy = Remedy(advice, python_line(exam, exam.setup, "call"))
        yield Finding("call-fails", "error", "The library refuses this setup", str(error), remedy)
