"""Settings in `tokenizer_config.json` that have no effect."""

from collections.abc import Iterator
from typing import Any

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.doctor import known_options as known
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Finding, listed, quote
from tokenizer_lib.doctor.model_files import brief, config_file, files_of
from tokenizer_lib.doctor.remedies import edit_file, set_options
from tokenizer_lib.doctor.rules.options import ignored

_FILE = "tokenizer_config.json"
_MAP = "special_tokens_map.json"


def config_options(exam: Exam) -> Iterator[Finding]:
    tokenizer = exam.tokenizer
    if not isinstance(tokenizer, HuggingFaceTokenizer):
        return
    accepted = known.load_options(tokenizer)
    unread = []
    for name, value in config_file(tokenizer, _FILE).items():
        if name in exam.setup.load or name in known.BOOKKEEPING or value is None:
            continue
        if name in known.SWITCHES:
            yield from _contradicted(exam, name, value, name in accepted)
        elif name in (*known.TOKEN_OPTIONS, "chat_template"):
            yield from _overridden(exam, tokenizer, name, value)
        elif name in accepted or (name.endswith(("_file", "_token")) and _is_text(name, value)):
            continue
        elif meant := _misspelt(exam, name):
            yield ignored(
                f"{name} in {_FILE} has no effect. Did you mean {meant}?",
                edit_file(_FILE, f"Spell it {meant}.", f"data[{meant!r}] = data.pop({name!r})"),
            )
        else:
            unread.append(name)
    yield from _stale_map(exam, tokenizer)
    if unread:
        yield ignored(
            f"{_FILE} holds settings that the tokenizer does not read: {listed(unread, 6)}. "
            "Options of the call have to be passed to each call.",
            edit_file(_FILE, "They can go.", *(f"del data[{name!r}]" for name in unread)),
            "note",
        )


def _misspelt(exam: Exam, name: str) -> str | None:
    # Call options and token IDs are near a load option's name, and are saved on purpose.
    if name in known.call_options(exam.tokenizer) or name.endswith("_id"):
        return None
    return known.spelling(name, {*known.load_options(exam.tokenizer), *known.SWITCHES})


def _is_text(name: str, value: object) -> bool:
    return isinstance(value, str | dict) and not known.is_alias(name)


def _contradicted(exam: Exam, name: str, value: Any, is_accepted: bool) -> Iterator[Finding]:
    is_edge = name in ("add_bos_token", "add_eos_token")
    if (is_accepted and not is_edge) or bool(value) == known.behaviour(exam.tokenizer, name):
        return
    if is_edge and {"add_bos_token", "add_eos_token"} & exam.setup.load.keys():
        return
    lead = f"{_FILE} says {name}={brief(value)}, but the tokenizer does otherwise"
    if is_edge and name in exam.card.load_options:
        edges = {k: v for k, v in exam.card.load_options.items() if k.endswith("_token") and v}
        yield ignored(
            f"{lead}: where there is a tokenizer.json, its post-processor decides.",
            set_options(exam, "Pass it to from_pretrained.", load=edges | {name: bool(value)}),
        )
    else:
        advice = "Take it out, and make the change in tokenizer.json if you want it."
        remedy = edit_file(_FILE, advice, f"del data[{name!r}]")
        # A false is most often a default that was saved along, and no one's wish.
        yield ignored(f"{lead}: this class ignores it.", remedy, "warning" if value else "note")


def _overridden(
    exam: Exam, tokenizer: HuggingFaceTokenizer, name: str, value: Any
) -> Iterator[Finding]:
    wanted = _content(value)
    actual = getattr(tokenizer.pretrained, name)
    winner = "chat_template.jinja" if name == "chat_template" else _MAP
    if not isinstance(wanted, str) or not isinstance(actual, str):
        return
    if wanted.strip() != actual.strip() and winner in files_of(tokenizer):
        yield ignored(
            f"{_FILE} sets {name} to {quote(wanted)}, but {winner} wins with {quote(actual)}.",
            set_options(
                exam, f"Pass it to from_pretrained, or change {winner} too.", load={name: wanted}
            ),
        )


def _stale_map(exam: Exam, tokenizer: HuggingFaceTokenizer) -> Iterator[Finding]:
    """Once the config lists its added tokens, transformers no longer reads the older file."""
    for name, value in config_file(tokenizer, _MAP).items():
        if name not in known.TOKEN_OPTIONS or name in exam.setup.load:
            continue
        wanted, actual = _content(value), getattr(tokenizer.pretrained, name)
        if isinstance(wanted, str) and wanted != actual:
            yield ignored(
                f"{_MAP} sets {name} to {quote(wanted)}, but {_FILE} wins with "
                f"{quote(str(actual))}. Another library may read either.",
                edit_file(_MAP, "Make the two files agree.", f"data[{name!r}] = {actual!r}"),
                "note",
            )


def _content(value: Any) -> Any:
    return value.get("content") if isinstance(value, dict) else value
