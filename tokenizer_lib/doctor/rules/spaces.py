"""Words whose IDs depend on the space before them."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import regex

from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Evidence, Finding, Remedy, Severity, quote, side_by_side
from tokenizer_lib.doctor.passages import Passage
from tokenizer_lib.doctor.remedies import rewrite_texts, set_options

_COMPARED_TEXTS = 24
_COMPARED_CHARACTERS = 2_000
_WORD = regex.compile(r"(?<!\S)\p{L}{2,}(?![\p{L}\p{M}\p{N}'’])")
_BY_OFFSETS = Remedy(
    "Find words by their characters, and not by searching for their IDs.",
    "first = tokenizer(text).char_to_token(text.index(words))",
)


def leading_space(exam: Exam) -> Iterator[Finding]:
    if not exam.tokenizer.has_ids or exam.card.granularity != "subword":
        return
    if exam.call.get("is_split_into_words"):
        found = _glued_words(exam)
    elif not exam.tokenizer.has_offsets:
        return
    else:
        some = exam.passages[:_COMPARED_TEXTS]
        found = _text_within_text(exam, some) or _word_by_position(exam, some) or _edge(exam, some)
    if found:
        yield found


def _finding(severity: Severity, message: str, remedy: Remedy, shown: list[Evidence]) -> Finding:
    title = "The same words get other IDs by position"
    return Finding("leading-space", severity, title, message, remedy, shown)


def _ids(exam: Exam, text: str) -> list[int]:
    return exam.tokenizer.encode(text, add_special_tokens=False).ids or []


def _holds(whole: Sequence[int], part: Sequence[int]) -> bool:
    def spell(ids: Sequence[int]) -> str:
        return "".join(f"{each}," for each in ids)

    return f",{spell(part)}" in f",{spell(whole)}"


def _prefix_space(exam: Exam) -> Remedy | None:
    if exam.card.load_options.get("add_prefix_space") is not False:
        return None
    advice = "Give a text's first word a space too, if the model was trained so."
    return set_options(exam, advice, load={"add_prefix_space": True})


def _glued_words(exam: Exam) -> Finding | None:
    for sample, (words, ids) in enumerate(zip(exam.texts, exam.own, strict=True)):
        if isinstance(words, str) or len(words) < 2:
            continue
        first, second = words[:2]
        if (
            " " not in second
            and " " not in exam.tokenizer.decode(_ids(exam, first) + _ids(exam, second)).strip()
        ):
            spaced = _ids(exam, " ".join(words[:20]))
            return _finding(
                "warning",
                "Each word is encoded as if no space came before it, so the words are glued "
                f"together: {quote(exam.tokenizer.decode(ids[:20]))}.",
                _prefix_space(exam)
                or rewrite_texts(exam, "Give each word its space.", '" " + text', " {}".format),
                side_by_side(
                    (exam.name(sample), exam.tokenizer, ids),
                    ("as a sentence", exam.tokenizer, spaced),
                ),
            )
    return None


def _text_within_text(exam: Exam, passages: list[Passage]) -> Finding | None:
    """One text is part of another, as a marker is of a prompt, and its IDs are not."""
    short = [each for each in passages if len(each.text) <= _COMPARED_CHARACTERS]
    for part, whole in permutations(short, 2):
        words = part.text.strip()
        if not words or words not in whole.text or part.text == whole.text:
            continue
        alone = (
            r"(?<!\w)" * words[0].isalnum() + regex.escape(words) + r"(?!\w)" * words[-1].isalnum()
        )
        found = regex.search(alone, whole.text)
        is_twin = words == whole.text.strip()
        if not found or _holds(whole.ids, part.ids) or (is_twin and part.text != words):
            continue
        if is_twin:
            remedy = rewrite_texts(exam, "Space the texts alike.", "text.strip()", str.strip)
        else:
            remedy = _BY_OFFSETS
        return _finding(
            "warning" if is_twin else "note",
            f"{quote(part.text)} has other IDs alone than in {quote(whole.text)}, because the "
            "space beside a word belongs to its token. A search for the one in the other fails.",
            (whole.text == f" {words}" and _prefix_space(exam)) or remedy,
            [part.show(range(len(part.ids))), whole.show(whole.covering(*found.span()))],
        )
    return None


def _word_by_position(exam: Exam, passages: list[Passage]) -> Finding | None:
    """A word that starts a line in one place, and follows a space in another."""
    opening: dict[str, tuple[Passage, tuple[int, int]]] = {}
    spaced: dict[str, tuple[Passage, tuple[int, int]]] = {}
    for passage in passages:
        for found in _WORD.finditer(passage.text, 0, _COMPARED_CHARACTERS):
            follows_space = passage.text[found.start() - 1 : found.start()] == " "
            (spaced if follows_space else opening).setdefault(found[0], (passage, found.span()))
    for word in [each for each in opening if each in spaced][:3]:
        places = [(p, p.covering(*span)) for p, span in (opening[word], spaced[word])]
        first, second = ([p.ids[index] for index in indices] for p, indices in places)
        if not _holds(second, first):
            return _finding(
                "note",
                f"{quote(word)} has other IDs at the start of a line than after a space, because "
                "the space belongs to its token.",
                _BY_OFFSETS,
                [passage.show(indices) for passage, indices in places],
            )
    return None


def _edge(exam: Exam, passages: list[Passage]) -> Finding | None:
    """A space at either end of a text."""
    for passage in passages:
        text = passage.text
        if passage.start or text == text.strip(" ") or len(text) > _COMPARED_CHARACTERS:
            continue
        bare = _ids(exam, text.strip(" "))
        if bare and bare != passage.ids:
            effect = (
                "starts with a space, which changes its first tokens"
                if text.startswith(" ")
                else "ends in a space, which would have belonged to the next word's token"
            )
            advice = "Strip the space, unless the text continues another."
            return _finding(
                "note",
                f"{passage.name.capitalize()} {effect}.",
                rewrite_texts(exam, advice, 'text.strip(" ")', lambda each: each.strip(" ")),
                side_by_side(
                    (passage.name, exam.tokenizer, passage.ids), ("stripped", exam.tokenizer, bare)
                ),
            )
    return None
