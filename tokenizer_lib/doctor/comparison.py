"""How two tokenizers, or two revisions of one, differ."""

import difflib
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tokenizer_lib.backends.cuts import stages
from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.doctor import probes
from tokenizer_lib.doctor.exam import SURROGATE
from tokenizer_lib.doctor.model_files import config_file
from tokenizer_lib.doctor.written import MODEL_DEFAULTS, STAGES
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.errors import InputError
from tokenizer_lib.setups import ADDED_TOKEN_FLAGS
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.vocabulary import pieces

MOST_PROBES = 6

_OWN_CHARACTERS = 20_000
_CHUNK = 120
_SHRUNK = 30
_TRIED_ENTRIES = 60_000
# Shown under headings of their own.
_NOT_SETTINGS = ("added_tokens_decoder", "chat_template", "additional_special_tokens")


class Difference(NamedTuple):
    """A value is JSON, or None where that side has no such thing."""

    name: str
    first: str | None
    second: str | None


class Entry(NamedTuple):
    piece: str
    first: int | None
    second: int | None


@dataclass(frozen=True)
class Comparison:
    settings: list[Difference]
    pipeline: list[Difference]
    special_tokens: list[Difference]
    template: list[str]
    """The lines of a unified diff."""
    added: list[Entry]
    removed: list[Entry]
    renumbered: list[Entry]
    probes: list[tuple[Encoding, Encoding]]
    """The shortest texts found on which the IDs differ, encoded by each."""

    @property
    def is_same(self) -> bool:
        return not any(vars(self).values())


def compare(first: Tokenizer, second: Tokenizer, texts: Sequence[str] = ()) -> Comparison:
    """`texts` are searched for differences along with the built-in probes."""
    # Libraries spell one entry differently: `Ġthe`, `▁the` and ` the`.
    by_bytes = first.card.library != second.card.library
    old, new = _entries(first, by_bytes), _entries(second, by_bytes)
    added = [Entry(piece, None, i) for piece, i in new.items() if piece not in old]
    removed = [Entry(piece, i, None) for piece, i in old.items() if piece not in new]
    renumbered = [Entry(piece, i, new[piece]) for piece, i in old.items() if new.get(piece, i) != i]
    own = SURROGATE.sub("", "\n".join(text[:_OWN_CHARACTERS] for text in texts)[:_OWN_CHARACTERS])
    candidates = [
        *(own[start : start + _CHUNK] for start in range(0, len(own), _CHUNK // 2)),
        *_spelt(second, [entry.second for entry in added[:4]]),
        *_spelt(first, [entry.first for entry in removed[:4] + renumbered[:4]]),
        *probes.TEXTS,
        *(token.piece for each in (first, second) for token in each.card.special_tokens[:8]),
        *(f"a {each.piece(i)} b" for each in (first, second) for i in list(each.kinds)[-20:]),
    ]
    found = _shortest_probes(first, second, candidates)
    if not found and _model_state(first) != _model_state(second):
        # Other merges or scores show only in the words that they build.
        found = _shortest_probes(first, second, _spelt(first, list(old.values())[:_TRIED_ENTRIES]))
    lines = (_template(each).splitlines() for each in (first, second))
    return Comparison(
        _differences(_settings(first), _settings(second)),
        _differences(_pipeline(first), _pipeline(second)),
        _differences(_special_tokens(first), _special_tokens(second)),
        list(difflib.unified_diff(next(lines), next(lines), lineterm="", n=2))[2:],
        added,
        removed,
        renumbered,
        found,
    )


def _differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> list[Difference]:
    def spell(value: Any) -> str | None:
        return None if value is None else json.dumps(value, ensure_ascii=False, default=str)

    names = [name for name in {**first, **second} if first.get(name) != second.get(name)]
    return [Difference(name, spell(first.get(name)), spell(second.get(name))) for name in names]


def _settings(tokenizer: Tokenizer) -> dict[str, Any]:
    card, saved = tokenizer.card, config_file(tokenizer, "tokenizer_config.json")
    pretrained = getattr(tokenizer, "pretrained", None)
    return {
        "library": card.library,
        "class": None if pretrained is None else type(pretrained).__name__,
        "algorithm": card.algorithm,
        "vocabulary size": card.vocabulary_size,
        **{k: v for k, v in saved.items() if k not in _NOT_SETTINGS and not k.endswith("_token")},
        "model_max_length": card.max_length,
        "padding_side": card.padding_side,
        "truncation_side": card.truncation_side,
        **card.load_options,
    }


def _pipeline(tokenizer: Tokenizer) -> dict[str, Any]:
    """What runs, setting by setting."""
    if not isinstance(tokenizer, HuggingFaceTokenizer) or not tokenizer.backend:
        pattern = getattr(tokenizer, "pattern", None)
        return {"pattern": getattr(pattern, "pattern", pattern)}
    backend, flat = tokenizer.backend, {}
    for part in STAGES:
        steps = stages(getattr(backend, part))
        flat[part] = " + ".join(step["type"] for step in steps) or None
        for number, step in enumerate(steps):
            repeats = sum(each["type"] == step["type"] for each in steps[:number])
            name = f"{part}: {step['type']}" + f" {repeats + 1}" * bool(repeats)
            flat |= {f"{name}.{k}": _short(k, v) for k, v in step.items() if k != "type"}
    return flat | {f"model.{name}": getattr(backend.model, name, None) for name in MODEL_DEFAULTS}


def _short(name: str, value: Any) -> Any:
    if name == "precompiled_charsmap":
        return f"a table with SHA-256 {hashlib.sha256(str(value).encode()).hexdigest()[:12]}"
    if name in ("single", "pair"):
        parts = (part for each in value for part in each.values())
        return " ".join(f"{part['id']}:{part['type_id']}" for part in parts)
    return {k: v["ids"] for k, v in value.items()} if name == "special_tokens" else value


def _special_tokens(tokenizer: Tokenizer) -> dict[str, Any]:
    card = tokenizer.card
    found: dict[str, Any] = {
        f"{role}_token": [token.piece, token.id]
        for token in card.special_tokens
        for role in token.roles
    }
    for side, ids in zip(("before", "after"), tokenizer.wrapping, strict=True):
        found[f"added {side} a text"] = [tokenizer.piece(each) for each in ids] or None
    backend = getattr(tokenizer, "backend", None)
    if not backend:
        return found | {token.piece: "special" for token in card.special_tokens}
    for token in backend.get_added_tokens_decoder().values():
        flags = [flag for flag in ADDED_TOKEN_FLAGS if getattr(token, flag)]
        found[token.content] = ", ".join(flags) or "added"
    return found


def _template(tokenizer: Tokenizer) -> str:
    template = getattr(getattr(tokenizer, "pretrained", None), "chat_template", None) or ""
    if isinstance(template, dict):
        template = "\n".join(f"{{# {name} #}}\n{text}" for name, text in template.items())
    # Many templates are one long line.
    return str(template).replace("%}{", "%}\n{")


def _entries(tokenizer: Tokenizer, by_bytes: bool) -> dict[str, int]:
    if not tokenizer.has_ids:
        return {}
    raw = pieces(tokenizer)
    if not by_bytes:
        return {piece: token_id for token_id, piece in raw.items()}
    return {tokenizer.piece_bytes(each).decode(errors="backslashreplace"): each for each in raw}


def _model_state(tokenizer: Tokenizer) -> Any:
    backend = getattr(tokenizer, "backend", None)
    return backend.model.__getstate__() if backend else tokenizer.recipe.key


def _spelt(tokenizer: Tokenizer, ids: Iterable[int | None]) -> list[str]:
    return [tokenizer.piece_bytes(each).decode(errors="ignore") for each in ids if each is not None]


def _shortest_probes(
    first: Tokenizer, second: Tokenizer, candidates: list[str]
) -> list[tuple[Encoding, Encoding]]:
    def differ(texts: list[str]) -> list[str]:
        try:
            pairs = list(zip(first.encode_each(texts), second.encode_each(texts), strict=True))
        except InputError:
            # A vocabulary with no unknown token refuses a word, and with it the whole batch.
            return [] if len(texts) == 1 else [t for each in texts[:200] for t in differ([each])]
        by_ids = first.has_ids and second.has_ids
        return [a.text for a, b in pairs if (a.ids != b.ids if by_ids else a.tokens != b.tokens)]

    def shrink(text: str) -> str:
        """Drop stretches, then single characters, for as long as the difference stays."""
        size = len(text) // 2
        while size:
            shorter = [text[:at] + text[at + size :] for at in range(0, len(text), size)]
            kept = differ([each for each in shorter if each.strip() or (each and not text.strip())])
            text, size = (kept[0], min(size, len(kept[0]) - 1)) if kept else (text, size // 2)
        return text

    differing = differ([each for each in dict.fromkeys(candidates) if each])
    shortest = sorted(dict.fromkeys(map(shrink, differing[:_SHRUNK])), key=len)[:MOST_PROBES]
    found = list(zip(first.encode_each(shortest), second.encode_each(shortest), strict=True))
    if [list(ids) for ids in first.wrapping] != [list(ids) for ids in second.wrapping]:
        return [(first.encode(""), second.encode("")), *found[: MOST_PROBES - 1]]
    return found
