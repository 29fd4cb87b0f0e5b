"""What the doctor reports."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from difflib import SequenceMatcher
from typing import Any, Literal

import regex

from tokenizer_lib.phrases import counted, shortened
from tokenizer_lib.setups import Setup
from tokenizer_lib.tokenizer import Tokenizer

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

_CONTEXT = 5
_MOST_MARKED = 12
_UNSEEN = regex.compile(r"(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]")


@dataclass(frozen=True)
class Evidence:
    """A stretch of tokens. `marked` indexes the ones at fault.

    `follows` and `continues` say whether there are more before and after it.
    """

    label: str
    pieces: tuple[str, ...]
    ids: tuple[int, ...]
    marked: tuple[int, ...]
    follows: bool
    continues: bool

    @classmethod
    def around(
        cls,
        label: str,
        tokenizer: Tokenizer,
        ids: Sequence[int],
        marked: Sequence[int] = (),
        first: int | None = None,
    ) -> "Evidence":
        """The token at `first`, by default the first one marked, with a few on either side."""
        if first is None:
            first = marked[0] if marked else 0
        near = [index for index in marked[:_MOST_MARKED] if index < first + _MOST_MARKED]
        start = max(0, first - _CONTEXT)
        shown = tuple(ids[start : (near[-1] if near else first + _CONTEXT) + _CONTEXT + 1])
        pieces = tuple(_legible(tokenizer, each) for each in shown)
        places = tuple(index - start for index in near)
        return cls(label, pieces, shown, places, start > 0, start + len(shown) < len(ids))


def _legible(tokenizer: Tokenizer, token_id: int) -> str:
    """The raw piece, unless a byte-level spelling hides its characters, as `è¯Ń` does `语`."""
    piece = tokenizer.piece(token_id)
    if piece is None:
        return "?"
    if (
        not getattr(tokenizer, "is_byte_level", False)
        or (spelt := tokenizer.piece_bytes(token_id)).isascii()
    ):
        return piece
    return spelt.decode(errors="backslashreplace").replace(" ", "Ġ")


@dataclass(frozen=True)
class Remedy:
    """`changes` holds new values for fields of the setup, where one click can mend it."""

    advice: str
    python: str
    changes: Mapping[str, Any] = field(default_factory=dict)

    def applied_to(self, setup: Setup) -> Setup:
        return replace(setup, **self.changes)


@dataclass(frozen=True)
class Finding:
    """`title` holds no figure and none of the user's text, so it is true of an excerpt too."""

    code: str
    severity: Severity
    title: str
    message: str
    remedy: Remedy
    evidence: Sequence[Evidence] = ()

    @property
    def fix(self) -> str:
        """Python that mends it, under a comment that says how."""
        return f"# {visible(self.remedy.advice)}\n{self.remedy.python}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            "title": self.title,
            "message": self.message,
            "fix": self.fix,
            "changes": dict(self.remedy.changes),
            "evidence": [asdict(each) for each in self.evidence],
        }


def visible(text: str) -> str:
    r"""A text on one line, with what cannot be seen written as Python would escape it.

    >>> print(visible("a\u200db\n"))
    a\u200db\n
    """
    return _UNSEEN.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def quote(text: str, most: int = 48) -> str:
    return f"“{visible(shortened(text, most))}”"


def listed(items: Sequence[str], most: int = 4) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def tally(findings: Sequence[Finding]) -> str:
    """Such as "1 error, 2 notes"."""
    found = [finding.severity for finding in findings]
    return ", ".join(counted(found.count(each), each) for each in SEVERITIES if each in found)


def first_difference(ours: Sequence[Any], theirs: Sequence[Any]) -> int:
    """Where two sequences part. If one continues the other, that is the shorter one's length."""
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(ours), len(theirs)))


def side_by_side(*sides: tuple[str, Tokenizer, Sequence[int]]) -> list[Evidence]:
    """Two labelled ID lists from where they part, each with the IDs marked that the other lacks."""
    start = first_difference(sides[0][2], sides[1][2])
    ours, theirs = (ids[start : start + 4 * _MOST_MARKED] for _, _, ids in sides)
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    shown = []
    for side, (label, tokenizer, ids) in enumerate(sides):
        shared = {start + block[side] + step for block in blocks for step in range(block.size)}
        own = [i for i in range(start, min(len(ids), start + _MOST_MARKED)) if i not in shared]
        shown.append(Evidence.around(label, tokenizer, ids, own, start))
    return shown
