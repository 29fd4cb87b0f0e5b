"""Where the IDs of another stack part from ours, and the likely reason."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Evidence, first_difference, listed, quote, side_by_side
from tokenizer_lib.doctor.rules.fidelity import skeleton
from tokenizer_lib.doctor.written import written
from tokenizer_lib.encoding import Kind
from tokenizer_lib.errors import InputError
from tokenizer_lib.phrases import counted
from tokenizer_lib.tokenizer import Tokenizer

_IGNORED_LABEL = -100
_LONGEST_RETRIED = 100_000

_REWRITES: dict[str, Callable[[str], str]] = {
    "puts a space before the text, as add_prefix_space=True does": " {}".format,
    "strips the whitespace around the text": str.strip,
    "had a line break at the end of the text, as echo and most files give": "{}\n".format,
    "had a space at the end of the text": "{} ".format,
    "had Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "had Unix line ends": lambda text: text.replace("\r\n", "\n"),
    "had a byte order mark before the text": "\ufeff{}".format,
    "read each line break as a backslash and an n": lambda text: text.replace("\n", "\\n"),
    "lowercases the text": str.lower,
    "collapses whitespace": lambda text: " ".join(text.split()),
    **{
        f"normalizes the text to {form}": partial(unicodedata.normalize, form)
        for form in ("NFC", "NFD", "NFKC")
    },
    "read the text's UTF-8 as Latin-1": lambda text: text.encode().decode("latin-1"),
}


@dataclass(frozen=True)
class Divergence:
    """`position` is the index of the first ID that differs, or None if none does."""

    position: int | None
    reasons: list[str]
    evidence: list[Evidence]
    ours: list[int]


def diverge(exam: Exam, theirs: Sequence[int], row: int = 0) -> Divergence:
    """Hold `theirs` against one row of the setup's output."""
    tokenizer, theirs = exam.tokenizer, list(theirs)
    if exam.failures:
        raise exam.failures[0]
    if not tokenizer.has_ids:
        raise InputError(f"{tokenizer.spec} has no vocabulary, so it has no IDs to compare.")
    if row >= len(exam.output.ids):
        rows = counted(len(exam.output.ids), "row")
        raise InputError(f"The setup gives {rows}, and more were pasted.")
    ours = exam.output.ids[row]
    if ours == theirs:
        return Divergence(None, [], [Evidence.around("both", tokenizer, ours)], ours)
    sides = ("here", tokenizer, ours), ("pasted", tokenizer, theirs)
    reasons = list(_reasons(exam, row, theirs))
    return Divergence(first_difference(ours, theirs), reasons, side_by_side(*sides), ours)


def _reasons(exam: Exam, row: int, theirs: list[int]) -> Iterator[str]:
    tokenizer, ours = exam.tokenizer, exam.output.ids[row]
    if _IGNORED_LABEL in theirs:
        yield "These are training labels: -100 stands where the loss is masked."
        if len(ours) == len(theirs):
            theirs = [a if b == _IGNORED_LABEL else b for a, b in zip(ours, theirs, strict=True)]
        else:
            theirs = [each for each in theirs if each != _IGNORED_LABEL]
    if (
        len(ours) == len(theirs) > 2
        and len({b - a for a, b in zip(ours, theirs, strict=True)}) == 1
    ):
        if ours != theirs:
            yield _shifted(theirs[0] - ours[0])
        return
    (our_start, our_body, our_end), (start, body, end) = (_parts(exam, e) for e in (ours, theirs))
    if our_body != body and (strays := [each for each in body if tokenizer.piece(each) is None]):
        yield f"ID {strays[0]} is not in this vocabulary, so the other stack has another one."
        return
    if our_body != body:
        yield _body_reason(exam, exam.texts[exam.output.samples[row]], our_body, body)
    for place, here, there in (("before", our_start, start), ("after", our_end, end)):
        if here != there:
            yield _edge_reason(exam, place, here, there)


def _shifted(by: int) -> str:
    return f"Every ID is off by {by:+}: the other stack numbers the same entries from elsewhere."


def _parts(exam: Exam, ids: list[int]) -> tuple[list[int], list[int], list[int]]:
    """The special and padding IDs before the text's own, those, and the ones after."""

    def run(some: list[int]) -> int:
        # Many stacks pad with zeros, whatever 0 stands for.
        zeros = first_difference(some, [0] * len(some))
        zeros = zeros if zeros > 2 else 0
        is_edge = [exam.is_special(each) or each == exam.card.pad_id for each in some[zeros:]]
        return zeros + first_difference(is_edge, [True] * len(is_edge))

    start = run(ids)
    end = len(ids) - run(ids[start:][::-1])
    return ids[:start], ids[start:end], ids[end:]


def _edge_reason(exam: Exam, place: str, here: list[int], there: list[int]) -> str:
    def spell(ids: list[int]) -> str:
        return listed([quote(exam.tokenizer.piece(each) or "") for each in ids], 3) or "nothing"

    filler = (there or here)[0 if place == "before" else -1]
    is_only_pad = filler == exam.card.pad_id and not exam.ends_in_eos([filler])
    extra = there.count(filler) - here.count(filler)
    if extra > 1 or (is_only_pad and extra > 0):
        return f"The other stack pads, with {extra:,} more of ID {filler} {place} the text."
    if exam.card.pad_id in here and exam.pads and exam.card.pad_id not in there:
        return f"This setup pads {place} the text, and the other stack does not."
    if len(there) > 1 and there[0] == there[1] and extra == 1:
        return f"The other stack adds {spell(there[:1])} twice: a template and the tokenizer both."
    return (
        f"The other stack puts {spell(there)} {place} the text, and this setup {spell(here)}. "
        "Check add_special_tokens, add_bos_token and add_eos_token."
    )


def _body_reason(exam: Exam, text: str | list[str], ours: list[int], theirs: list[int]) -> str:
    tokenizer = exam.tokenizer
    if isinstance(text, str) and len(text) <= _LONGEST_RETRIED and not exam.pairs:
        for reason, ids in _variants(tokenizer, text):
            if _parts(exam, ids)[1] == theirs:
                return f"The other stack {reason}: that gives exactly the pasted IDs."
    if theirs and theirs in (ours[: len(theirs)], ours[-len(theirs) :]):
        side = "end" if theirs == ours[: len(theirs)] else "start"
        lost = counted(len(ours) - len(theirs), "token")
        return f"The other stack truncates: {lost} fewer at the {side}."
    if ours and ours == theirs[: len(ours)]:
        more = tokenizer.decode(theirs[len(ours) :][:40])
        return f"The pasted IDs go on after this text ends, with {quote(more)}."
    if (
        len(ours) == len(theirs) > 2
        and len({b - a for a, b in zip(ours, theirs, strict=True)}) == 1
    ):
        return _shifted(theirs[0] - ours[0])
    at = first_difference(ours, theirs)
    here, there = (tokenizer.decode(ids[max(0, at - 2) : at + 8]) for ids in (ours, theirs))
    if at < len(theirs) and tokenizer.kinds.get(theirs[at]) is Kind.UNKNOWN:
        return (
            f"The other stack has the unknown token at {quote(here)}: it lacks an added token, "
            "or normalizes otherwise, for instance by keeping capitals."
        )
    our_text, their_text = tokenizer.decode(ours), tokenizer.decode(theirs)
    if our_text == their_text:
        return (
            f"Both spell the same text, split otherwise at {quote(here)}: the other stack has "
            "another pre-tokenizer, other merges or other added tokens, or it encoded the text "
            "in parts."
        )
    if skeleton(our_text) == skeleton(their_text):
        return f"The other stack normalizes or spaces otherwise: {quote(there)} for {quote(here)}."
    if len(set(ours) & set(theirs)) * 2 >= len(set(ours)):
        return f"The other stack was given another text: {quote(there)} for {quote(here)}."
    return f"Here the pasted IDs spell {quote(their_text)}: another vocabulary, or another text."


def _variants(tokenizer: Tokenizer, text: str) -> Iterator[tuple[str, list[int]]]:
    """What other stacks commonly do, each with the IDs that it would give."""

    def ids(some: str, split: bool | None = None) -> list[int]:
        with suppress(InputError):
            encoding = tokenizer.encode(some, add_special_tokens=False, split_special_tokens=split)
            return encoding.ids or []
        return []

    if file := written(tokenizer):
        reason = "runs tokenizer.json as it is written, which AutoTokenizer does not"
        with suppress(Exception):
            yield reason, file.backend.encode(text, add_special_tokens=False).ids
    yield "reads typed special tokens as plain text", ids(text, True)
    yield "reads typed special tokens as control tokens", ids(text, False)
    for reason, rewrite in _REWRITES.items():
        if (changed := rewrite(text)) != text:
            yield reason, ids(changed)
    # What follows a line break gets no space of its own.
    lead = ids("\n")
    if (joined := ids(f"\n{text}"))[: len(lead)] == lead:
        yield "puts no space before the first word", joined[len(lead) :]
    yield "encodes word by word", [each for word in text.split()[:2_000] for each in ids(word)]
