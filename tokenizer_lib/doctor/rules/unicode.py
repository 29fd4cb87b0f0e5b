"""Characters that cannot be seen, and texts that look alike and are not."""

import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import islice

import regex

from tokenizer_lib.doctor.exam import SURROGATE, Exam
from tokenizer_lib.doctor.findings import (
    Evidence,
    Finding,
    Remedy,
    Severity,
    first_difference,
    listed,
    quote,
    side_by_side,
)
from tokenizer_lib.doctor.remedies import rewrite_texts

CONTROLS = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"

_HIDDEN = regex.compile(
    rf"{CONTROLS}|[\p{{Default_Ignorable_Code_Point}}\u2028\u2029\ufff9-\ufffb]"
)
_ODD_SPACE = regex.compile(r"[\xa0\u2000-\u200a\u202f\u205f]")
_JOINING = (
    r"[\p{Joining_Type=D}\p{Joining_Type=R}\p{Joining_Type=T}\p{InSC=Virama}\p{InSC=Consonant}]"
)
_UNSPACED = r"[\p{Line_Break=Complex_Context}\p{Javanese}\p{Balinese}\p{Tibetan}]"
_RIGHT_TO_LEFT = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
# Where an invisible character is part of an emoji or of correct spelling.
_IN_PLACE = regex.compile(
    "|".join(
        [
            r"(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d\p{Extended_Pictographic}",
            r"(?<=[\p{Emoji}\p{So}\p{Sm}])[\ufe0e\ufe0f]",
            r"(?<=\U0001f3f4[\U000e0020-\U000e007e]{0,8})[\U000e0020-\U000e007f]",
            r"(?<=\p{Han})[\ufe00-\ufe0f\U000e0100-\U000e01ef]",
            r"(?<=\p{Myanmar})\ufe00",
            r"(?<=\p{Mongolian})[\u180b-\u180f]",
            rf"(?<=[^\p{{Latin}}\p{{Common}}])(?<={_JOINING}|\p{{M}}|\p{{InSC=Vowel_Independent}})[\u200c\u200d]",
            rf"(?<={_UNSPACED})[\u200b\u200c]",
            rf"(?<={_RIGHT_TO_LEFT}.{{0,12}})[\u200e\u200f\u061c]",
            rf"[\u200e\u200f\u061c].{{0,12}}{_RIGHT_TO_LEFT}",
        ]
    )
)
_REACH = 16
_ROWS_WEIGHED = 8


def _hazard(
    severity: Severity, title: str, message: str, remedy: Remedy, evidence: list[Evidence]
) -> Finding:
    return Finding("unicode-hazard", severity, title, message, remedy, evidence)


def strip_python(pattern: str, replacement: str = "") -> str:
    return f'import re\n\ntexts = [re.sub(r"{pattern}", {replacement!a}, text) for text in texts]'


def _named(character: str) -> str:
    name = unicodedata.name(character, "a control character")
    return f"U+{ord(character):04X} ({name.lower()})"


def _effect(exam: Exam, before: str, after: str, labels: tuple[str, str]) -> list[Evidence] | None:
    """The two texts' tokens, or None where they are the same."""
    texts = [SURROGATE.sub("\ufffd", text) for text in (before, after)]
    ours, theirs = exam.tokenizer.encode_each(texts)
    if ours.tokens == theirs.tokens:
        return None
    if ours.ids is None or theirs.ids is None:
        return []
    return side_by_side(
        (labels[0], exam.tokenizer, ours.ids), (labels[1], exam.tokenizer, theirs.ids)
    )


def _around(text: str, position: int) -> str:
    return text[max(0, position - _REACH) : position + _REACH]


def lone_surrogates(exam: Exam) -> Iterator[Finding]:
    for name, text, _ in exam.sources:
        if found := SURROGATE.search(text):
            yield _hazard(
                "error",
                "The text holds half of a character",
                f"Character {found.start():,} of {name} is U+{ord(found[0]):04X}, a lone "
                f"surrogate: {quote(_around(text, found.start()))}. It is left when UTF-16 is cut "
                "inside an emoji. It has no bytes, and the library's error does not say so.",
                rewrite_texts(
                    exam,
                    "Replace it with U+FFFD.",
                    strip_python(r"[\ud800-\udfff]", "\ufffd"),
                    partial(SURROGATE.sub, "\ufffd"),
                ),
                [],
            )
            return


def _is_stray(found: regex.Match[str]) -> bool:
    return not _IN_PLACE.match(found.string, found.start())


def _without_strays(text: str) -> str:
    def replacement(found: regex.Match[str]) -> str:
        return (
            found[0]
            if not _is_stray(found)
            else "\n"
            if len(f"a{found[0]}b".splitlines()) > 1
            else ""
        )

    return _HIDDEN.sub(replacement, text)


def hidden_characters(exam: Exam) -> Iterator[Finding]:
    yield from _gravest(_invisibles(exam)) or _gravest(_odd_spaces(exam))


def not_composed(exam: Exam) -> Iterator[Finding]:
    yield from _gravest(_uncomposed(exam))


def _gravest(findings: Iterator[Finding]) -> list[Finding]:
    """One finding stands for a batch, but a harmless first row must not hide a later one."""
    some = list(islice(findings, _ROWS_WEIGHED))
    return [each for each in some if each.severity != "note"][:1] or some[:1]


def _invisibles(exam: Exam) -> Iterator[Finding]:
    for name, text, _ in exam.sources:
        if first := next(filter(_is_stray, _HIDDEN.finditer(text)), None):
            near = text[max(0, first.start() - _REACH) : first.start() + 2_000]
            strays = list(dict.fromkeys(m[0] for m in _HIDDEN.finditer(near) if _is_stray(m)))
            evidence = _effect(exam, near, _without_strays(near), ("as given", "without"))
            pattern = f"[{''.join(strays).encode('unicode_escape').decode()}]"
            yield _hazard(
                "note" if evidence is None else "warning",
                "The text holds invisible characters",
                f"{name.capitalize()} holds {listed(list(map(_named, strays)), 3)}, first at "
                f"character {first.start():,}: {quote(_around(text, first.start()))}. "
                + ("This tokenizer drops it." if evidence is None else "It changes the tokens."),
                rewrite_texts(exam, "Strip them first.", strip_python(pattern), _without_strays),
                evidence or [],
            )


def _odd_spaces(exam: Exam) -> Iterator[Finding]:
    for name, text, _ in exam.sources:
        if first := _ODD_SPACE.search(text):
            near = _around(text, first.start())
            evidence = _effect(exam, near, _ODD_SPACE.sub(" ", near), ("as given", "plain space"))
            if evidence is not None:
                yield _hazard(
                    "note",
                    "A space is not a plain one",
                    f"Character {first.start():,} of {name} is {_named(first[0])}, which looks "
                    "like a space and gets other tokens.",
                    rewrite_texts(
                        exam,
                        "If that is not meant, make it a plain space.",
                        strip_python(_ODD_SPACE.pattern, " "),
                        partial(_ODD_SPACE.sub, " "),
                    ),
                    evidence,
                )
            return


def _uncomposed(exam: Exam) -> Iterator[Finding]:
    compose = partial(unicodedata.normalize, "NFC")
    for name, text, _ in exam.sources:
        if unicodedata.is_normalized("NFC", text):
            continue
        position = first_difference(text, compose(text))
        near = text[max(0, position - _REACH) : position + 2_000]
        evidence = _effect(exam, near, compose(near), ("as given", "in NFC"))
        spelt = " ".join(
            f"U+{ord(each):04X}" for each in regex.findall(r"\X", text[position : position + 6])[0]
        )
        # Hindi and Burmese are commonly typed in forms that NFC only splits or reorders.
        is_decomposed = any(len(compose(each)) < len(each) for each in regex.findall(r"\X", near))
        yield _hazard(
            "warning" if is_decomposed and evidence is not None else "note",
            "The text is not in NFC",
            f"At character {position:,}, {name} is not in Unicode's composed form: "
            f"{quote(_around(text, position))} holds {spelt}. "
            + (
                "This tokenizer gives both forms the same tokens."
                if evidence is None
                else "It looks the same as the usual form, and gets other tokens."
            ),
            rewrite_texts(
                exam,
                "Normalize to NFC first.",
                "import unicodedata\n\n"
                'texts = [unicodedata.normalize("NFC", text) for text in texts]',
                compose,
            ),
            evidence or [],
        )
