"""What a change to a setup or its tokenizer does to the IDs."""

from dataclasses import dataclass

from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Evidence, side_by_side
from tokenizer_lib.phrases import counted


@dataclass(frozen=True)
class Effect:
    before: str
    after: str
    evidence: list[Evidence]
    is_same: bool


def effect_of(before: Exam, after: Exam) -> Effect:
    """Both outcomes in a few words, and the first row in which they differ."""
    old, new = ([] if _fails(exam) else exam.output.ids for exam in (before, after))
    sides = [("before", before.tokenizer, old), ("after", after.tokenizer, new)]
    pairs = enumerate(zip(old, new, strict=False))
    row = next((row for row, (ours, theirs) in pairs if ours != theirs), None)
    if row is not None:
        evidence = side_by_side(*((label, each, rows[row]) for label, each, rows in sides))
    else:
        evidence = [Evidence.around(label, each, rows[0]) for label, each, rows in sides if rows]
    is_same = old == new and _fails(before) == _fails(after)
    return Effect(_outcome(before), _outcome(after), evidence, is_same)


def _fails(exam: Exam) -> bool:
    """The exam mends lone surrogates in order to go on, and the user's code does not."""
    return bool(exam.failures) or exam.mended != exam.setup


def _outcome(exam: Exam) -> str:
    if _fails(exam):
        return "an error"
    if not exam.tokenizer.has_ids:
        return "no IDs"
    lengths = list(map(len, exam.output.ids))
    if len(lengths) == 1:
        return counted(lengths[0], "token")
    span = f"{min(lengths):,} to " * (min(lengths) < max(lengths))
    return f"{counted(len(lengths), 'row')} of {span}{counted(max(lengths), 'token')}"
