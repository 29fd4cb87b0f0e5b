"""Characters that cannot be seen, and texts that look alike and are not."""

import unicodedata
from collections.abc import Collection, Iterator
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
from tokenizer_lib.doctor.remedies import any_of, replace_in_texts, replaced, rewrite_texts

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
# Invisible characters, and where they are part of an emoji or of correct spelling.
_PLACES = {
    r"\u200d": (
        r"(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?).\p{Extended_Pictographic}"
    ),
    r"[\ufe0e\ufe0f]": r"(?<=[\p{Emoji}\p{So}\p{Sm}])",
    r"[\U000e0020-\U000e007f]": r"(?<=\U0001f3f4[\U000e0020-\U000e007e]{0,8})",
    r"[\ufe00-\ufe0f\U000e0100-\U000e01ef]": r"(?<=\p{Han})",
    r"\ufe00": r"(?<=\p{Myanmar})",
    r"[\u180b-\u180f]": r"(?<=\p{Mongolian})",
    r"[\u200c\u200d]": (
        rf"(?<=[^\p{{Latin}}\p{{Common}}])(?<={_JOINING}|\p{{M}}|\p{{InSC=Vowel_Independent}})"
    ),
    r"[\u200b\u200c]": rf"(?<={_UNSPACED})",
    r"[\u200e\u200f\u061c]": rf"(?:(?<={_RIGHT_TO_LEFT}.{{0,12}})|.{{1,13}}{_RIGHT_TO_LEFT})",
}
_IN_PLACE = regex.compile("|".join(f"(?={each}){place}" for each, place in _PLACES.items()))
_REACH = 16
_ROWS_WEIGHED = 8


def _hazard(
    severity: Severity, title: str, message: str, remedy: Remedy, evidence: list[Evidence]
) -> Finding:
    return Finding("unicode-hazard", severity, title, message, remedy, evidence)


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
                replace_in_texts(exam, "Replace it with U+FFFD.", {r"[\ud800-\udfff]": "\ufffd"}),
                [],
            )
            return


def _strays(text: str) -> Iterator[regex.Match[str]]:
    return (each for each in _HIDDEN.finditer(text) if not _IN_PLACE.match(text, each.start()))


def _removal(strays: Collection[str]) -> dict[str, str]:
    """Patterns with their replacements. A separator of lines stays one, and so does an emoji."""
    breaks = {each for each in strays if len(f"a{each}b".splitlines()) > 1}
    removal = {}
    if others := "".join(set(strays) - breaks):
        spared = (f"(?!(?={c}){place})" for c, place in _PLACES.items() if regex.search(c, others))
        removal["".join(spared) + any_of(others)] = ""
    return removal | ({any_of(breaks): "\n"} if breaks else {})


def hidden_characters(exam: Exam) -> Iterator[Finding]:
    yield from _gravest(_invisibles(exam)) or _gravest(_odd_spaces(exam))


def not_composed(exam: Exam) -> Iterator[Finding]:
    yield from _gravest(_uncomposed(exam))


def _gravest(findings: Iterator[Finding]) -> list[Finding]:
    """One finding stands for a batch, but a harmless first row must not hide a later one."""
    some = list(islice(findings, _ROWS_WEIGHED))
    return [each for each in some if each.severity != "note"][:1] or some[:1]


def _invisibles(exam: Exam) -> Iterator[Finding]:
    everywhere = {each[0] for source in exam.sources for each in _strays(source.text)}
    if not everywhere:
        return
    removal = _removal(everywhere)
    remedy = replace_in_texts(exam, "Strip them first.", removal)
    for name, text, _ in exam.sources:
        if first := next(_strays(text), None):
            near = text[max(0, first.start() - _REACH) : first.start() + 2_000]
            strays = list(dict.fromkeys(each[0] for each in _strays(near)))
            evidence = _effect(exam, near, replaced(removal, near), ("as given", "without"))
            yield _hazard(
                "note" if evidence is None else "warning",
                "The text holds invisible characters",
                f"{name.capitalize()} holds {listed(list(map(_named, strays)), 3)}, first at "
                f"character {first.start():,}: {quote(_around(text, first.start()))}. "
                + ("This tokenizer drops it." if evidence is None else "It changes the tokens."),
                remedy,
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
                    replace_in_texts(
                        exam,
                        "If that is not meant, make it a plain space.",
                        {_ODD_SPACE.pattern: " "},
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
                'unicodedata.normalize("NFC", text)',
                compose,
                "unicodedata",
            ),
            evidence or [],
        )
