"""Places where a text can be encoded in pieces with the very same IDs.

A cut is safe when no stage of the pipeline can look across it. Only pipelines that are known
to be so get any; `tests/test_document.py` holds each to the whole text's IDs.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import regex


class Cut(NamedTuple):
    """Between a character of the class `after` and one of the characters in `before`."""

    after: str
    before: str


# Not whitespace to any regex engine, and not of a kind that joins what follows into a grapheme.
_SOLID = r"[^\s\p{C}\p{Grapheme_Cluster_Break=Prepend}]"
_LETTER = r"[A-Za-z\u3041-\u3096\u4e00-\u9fa5]"

SPACE = Cut(_SOLID, " ")
LINE_END = Cut(_SOLID, "\n")
CLAUSE_END = Cut(_LETTER, "，。、")
# GPT-4's pattern joins punctuation to the line break after it, so only a letter will do.
LETTER_LINE_END = Cut(_LETTER, "\n")
PUNCTUATION = Cut(_SOLID, "，。、!,.?")

GPT_CUTS = (SPACE, LETTER_LINE_END, CLAUSE_END)
"""For GPT-style patterns: no match runs from a non-space into a space, or looks behind."""

_GPT_PATTERNS = {
    # Llama 3, then Qwen, which takes digits one at a time.
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|"
    + digits
    + r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    for digits in (r"\p{N}{1,3}", r"\p{N}")
}
_KEEP_CHARACTER_CLASSES = {"NFC", "Lowercase"}
_WORK_BY_GRAPHEME = _KEEP_CHARACTER_CLASSES | {
    *("NFD", "NFKC", "NFKD", "StripAccents", "BertNormalizer", "Precompiled")
}


def compile_cuts(cuts: Iterable[Cut]) -> regex.Pattern[str] | None:
    branches = [f"(?=[{cut.before}])(?<={cut.after})" for cut in cuts if cut.before]
    return regex.compile("|".join(branches)) if branches else None


def stages(component: Any) -> list[dict[str, Any]]:
    """A `tokenizers` normalizer, pre-tokenizer, processor or decoder as a flat list of settings."""

    def flatten(stage: dict[str, Any]) -> list[dict[str, Any]]:
        if stage["type"] != "Sequence":
            return [stage]
        parts = next(value for value in stage.values() if isinstance(value, list))
        return [leaf for part in parts for leaf in flatten(part)]

    return [] if component is None else flatten(json.loads(component.__getstate__()))


def pipeline_cuts(backend: Any) -> regex.Pattern[str] | None:
    """The safe cuts of a `tokenizers.Tokenizer`."""
    normalize = backend.normalizer.normalize_str if backend.normalizer else str
    added = backend.get_added_tokens_decoder().values()

    def is_safe(character: str) -> bool:
        becomes = normalize(character)
        if not becomes or becomes.isspace() != character.isspace():
            return False
        for token in added:
            if token.rstrip and character.isspace():
                return False
            spelling = normalize(token.content) if token.normalized else token.content
            reach = spelling if token.single_word or token.lstrip else spelling[1:]
            if character in reach or becomes in reach:
                return False
        return True

    return compile_cuts(
        Cut(cut.after, "".join(filter(is_safe, cut.before))) for cut in _candidates(backend)
    )


def _candidates(backend: Any) -> Sequence[Cut]:
    normalizers = {stage["type"] for stage in stages(backend.normalizer)}
    splitters = stages(backend.pre_tokenizer)
    if splitters and splitters[0]["type"] == "Digits":
        splitters = splitters[1:]
    # Both of these treat a text's first token unlike the rest.
    if (
        not splitters
        or any(stage.get("prepend_scheme") == "first" for stage in splitters)
        or any(
            stage.get("trim_offsets") and stage.get("add_prefix_space")
            for stage in stages(backend.post_processor)
        )
        or not normalizers <= _WORK_BY_GRAPHEME
    ):
        return ()
    keeps_classes = normalizers <= _KEEP_CHARACTER_CLASSES
    match splitters[0]:
        case {"type": "BertPreTokenizer"} if "Precompiled" not in normalizers:
            return SPACE, LINE_END, PUNCTUATION
        case {"type": "Whitespace" | "WhitespaceSplit"}:
            return SPACE, LINE_END
        case {"type": "Metaspace", "split": True} if keeps_classes:
            return (SPACE,)
        case {"type": "ByteLevel", "use_regex": True, "add_prefix_space": prefix} if keeps_classes:
            return (SPACE,) if prefix else GPT_CUTS
        case {"type": "Split", "behavior": "Isolated", "pattern": {"Regex": pattern}}:
            return GPT_CUTS if keeps_classes and pattern in _GPT_PATTERNS else ()
    return ()
