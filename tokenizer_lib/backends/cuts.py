"""Places where a text can be encoded in pieces with the very same IDs.

A cut is safe when no stage of the pipeline can look across it. Only pipelines that are known
to be so get any; `tests/test_document.py` holds each to the whole text's IDs.
"""

import json
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import regex

from tokenizer_lib.backends.gpt_patterns import GPT_SPLITS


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

_MARKER = "▁"
_MARKING = {"type": "Replace", "pattern": {"String": " "}, "content": _MARKER}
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
        if not becomes or (becomes.isspace() or becomes == _MARKER) != character.isspace():
            return False
        for token in added:
            if token.rstrip and character.isspace():
                return False
            spelling, sought = token.content, character
            if token.normalized:
                spelling, sought = normalize(spelling), becomes
            if sought in (spelling if token.single_word or token.lstrip else spelling[1:]):
                return False
        return True

    return compile_cuts(
        Cut(cut.after, "".join(filter(is_safe, cut.before))) for cut in _candidates(backend)
    )


def _candidates(backend: Any) -> Sequence[Cut]:
    normalizers, splitters = stages(backend.normalizer), stages(backend.pre_tokenizer)
    if splitters and splitters[0]["type"] == "Digits":
        splitters = splitters[1:]
    # Both of these would take the first word of a piece for the first of the text.
    if any(stage.get("prepend_scheme") == "first" for stage in splitters[1:]) or any(
        stage.get("trim_offsets") and stage.get("add_prefix_space")
        for stage in stages(backend.post_processor)
    ):
        return ()
    match normalizers, splitters:
        case [], [{"type": "Metaspace", "split": False, "replacement": "▁"}]:
            return _unmerged_spaces(backend)
        # Gemma splits at spaces only when none is left.
        case [only], [] | [{"type": "Split", "pattern": {"String": " "}, "invert": False}]:
            return _unmerged_spaces(backend) if only == _MARKING else ()
    return _splitters_cuts({stage["type"] for stage in normalizers}, splitters)


def _splitters_cuts(normalizers: set[str], splitters: list[dict[str, Any]]) -> Sequence[Cut]:
    if not splitters or not normalizers <= _WORK_BY_GRAPHEME:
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
    isolating = takewhile(lambda stage: stage.get("behavior") == "Isolated", splitters)
    patterns = [stage.get("pattern", {}).get("Regex") for stage in isolating]
    return GPT_CUTS if keeps_classes and patterns in GPT_SPLITS.values() else ()


def _unmerged_spaces(backend: Any) -> Sequence[Cut]:
    """For a BPE that reads a text as one word, as Llama 2's does.

    A merge makes an entry, so none joins a character to a space unless some entry has them so.
    """
    model, entries = backend.model, backend.get_vocab(with_added_tokens=False)
    marks_place = ("ignore_merges", "continuing_subword_prefix", "end_of_word_suffix")
    if type(model).__name__ != "BPE" or any(getattr(model, name) for name in marks_place):
        return ()
    joined = set(regex.findall(f"(?s).(?={_MARKER})", "\0".join(entries)))
    letters = "".join(e for e in entries if len(e) == 1 and e.isalpha() and e not in joined)
    return (Cut(f"[{letters}]", " "),) if letters and _MARKER in entries else ()
