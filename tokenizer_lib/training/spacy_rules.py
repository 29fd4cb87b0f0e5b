"""Give a spaCy tokenizer keep-together patterns and special cases."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from tokenizer_lib.errors import InputError, reported_as
from tokenizer_lib.isolation import run_isolated
from tokenizer_lib.limits import MAX_RULE_CHARACTERS, check_limit, check_text
from tokenizer_lib.recipes import Files
from tokenizer_lib.tokenizer import Tokenizer


class Preset(NamedTuple):
    pattern: str
    suffix: str = ""
    """A full stop that spaCy would leave on the token, taking it for an abbreviation's."""


_AMOUNT = r"\d+(?:[.,]\d+)*(?:[kKmMbBT]|bn|mn)?"
PRESETS = {
    "Money": Preset(
        rf"(?:[A-Z]{{1,2}}\$|[$€£¥₹]){_AMOUNT}|{_AMOUNT}[€£¥₹]", r"(?<=\d[KMBT€£¥₹])\.$"
    ),
    "Dates": Preset(
        r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d)?Z?)?|\d\d?[-/.](?:\d\d?|[A-Z][a-z]{2})[-/.]\d{2,4}",
        r"(?<=\dZ)\.$",
    ),
    "URLs": Preset(r"[a-z][a-z0-9+]{1,15}://(?:[^\s()<>\"]|\(\w*\))*(?:[\w/=#]|\(\w*\))"),
    "Product names": Preset(
        r"(?=[a-z]?[A-Z])[A-Za-z]+(?:-[A-Z][A-Za-z]*)*(?:\d[A-Za-z\d]*|-\d[A-Za-z\d]*)"
        r"(?:[-.][A-Z\d][A-Za-z\d]*)*|Wi-Fi|[CF]#|[2-6]G",
        r"(?<=\d[A-Z]|[CF]#)\.$",
    ),
}
_OPENERS = r"""["'(\[{“‘«¿¡]*"""
_CLOSERS = r"""(?:['’]s)?["')\]}”’».,;:!?…]*"""
_FLAGS = re.compile(r"\(\?([aimsux]+)\)")


def with_rules(
    tokenizer: Tokenizer,
    *,
    presets: Sequence[str] = (),
    patterns: Sequence[str] = (),
    special_cases: Sequence[Sequence[str]] = (),
) -> Files:
    """A word that matches a pattern whole is never split. A special case is a word's pieces."""
    if tokenizer.card.library != "spaCy":
        raise InputError(
            "Patterns and special cases are for spaCy. Pick one such as spaCy English."
        )
    for name in set(presets) - set(PRESETS):
        raise InputError(f"There is no preset {name!r}. There are {', '.join(PRESETS)}.")
    written = "".join([*patterns, *map("".join, special_cases)])
    check_limit(len(written), MAX_RULE_CHARACTERS, "The list of rules", "characters")
    check_text(written)
    from tokenizer_lib.backends.spacy_adapted import RUNAWAY_ADVICE

    chosen = [*map(Preset, patterns), *(PRESETS[name] for name in presets)]
    arguments = (tokenizer, chosen, special_cases)
    rules = run_isolated(_adapt, *arguments, what="Adding the rules", advice=RUNAWAY_ADVICE)
    return Files({"tokenizer.spacy": rules})


def _adapt(tokenizer: Any, chosen: list[Preset], special_cases: Sequence[Sequence[str]]) -> bytes:
    """Edits the saved form: a live tokenizer would run every special case anew at each change."""
    import srsly

    from tokenizer_lib.backends.spacy_words import rules_of

    if not hasattr(tokenizer.pipeline.tokenizer, "rules"):
        raise InputError(f"{tokenizer.spec} splits with a segmenter, which takes no rules.")
    saved = srsly.msgpack_loads(rules_of(tokenizer.pipeline))
    if chosen:
        whole = _any_of([_checked(chosen, index) for index in range(len(chosen))])
        with reported_as(InputError, "These patterns cannot be used together"):
            re.compile(whole)
        # spaCy peels a prefix and a suffix at one go, so `$1.2B,` would lose its `$` before
        # token_match saw `$1.2B`. These guards leave only the punctuation around it to peel.
        prefixes = _any_of([saved["prefix_search"] or "(?!)"])
        saved["prefix_search"] = f"^(?!{whole}{_CLOSERS}$){prefixes}"
        stops = [preset.suffix for preset in chosen]
        saved["suffix_search"] = _any_of(
            [f"^(?={_OPENERS}{whole}$)", saved["suffix_search"], *stops]
        )
        saved["token_match"] = _any_of([f"{whole}$", saved["token_match"]])
    for pieces in special_cases:
        if not all(pieces) or any(piece != piece.strip() for piece in pieces):
            raise InputError(
                f"The special case {'|'.join(pieces)} has a piece that is empty, or that starts "
                "or ends with a space. Write it as in gim|me."
            )
        saved["exceptions"]["".join(pieces)] = [{"ORTH": piece} for piece in pieces]
    return bytes(srsly.msgpack_dumps(saved))


def _checked(chosen: list[Preset], index: int) -> str:
    pattern = chosen[index].pattern
    with reported_as(InputError, f"Pattern {index + 1} is not a regular expression"):
        re.compile(pattern)
    earlier = sum(re.compile(each.pattern).groups for each in chosen[:index])
    if earlier and re.search(r"(?<!\\)\\[1-9]", pattern):
        raise InputError(
            f"Pattern {index + 1} refers to a group by number, and joining the patterns "
            "renumbers it. Name the group: (?P<x>…) and (?P=x)."
        )
    # Its anchors would stop it from matching with punctuation around it.
    return re.sub(rf"\A((?:{_FLAGS.pattern})?)\^|(?<!\\)\$\Z", r"\1", pattern)


def _any_of(patterns: Sequence[str | None]) -> str:
    """Flags at the start of a pattern are confined to it."""

    def enclosed(pattern: str) -> str:
        flags = _FLAGS.match(pattern)
        return f"(?{flags[1]}:{pattern[flags.end() :]})" if flags else f"(?:{pattern})"

    return f"(?:{'|'.join(map(enclosed, filter(None, patterns)))})"
