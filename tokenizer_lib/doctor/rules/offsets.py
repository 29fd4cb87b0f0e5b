"""Offsets that point at other text than their token's."""

from collections.abc import Iterator
from functools import cache

import regex

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Finding, Remedy, quote
from tokenizer_lib.doctor.remedies import replace_in_texts
from tokenizer_lib.doctor.rules.fidelity import skeleton
from tokenizer_lib.doctor.rules.unicode import CONTROLS


def offsets_wrong(exam: Exam) -> Iterator[Finding]:
    tokenizer = exam.tokenizer
    if not isinstance(tokenizer, HuggingFaceTokenizer) or not tokenizer.backend:
        return
    normalizer = tokenizer.backend.normalizer

    @cache
    def misses(token_id: int, pointed_at: str) -> bool:
        # A token that holds part of a character is judged by its whole ones.
        piece = skeleton(tokenizer.piece_bytes(token_id).decode(errors="ignore"))
        if token_id in tokenizer.kinds or piece in skeleton(pointed_at):
            return False
        return not normalizer or piece not in skeleton(normalizer.normalize_str(pointed_at))

    for passage in exam.passages:
        text, offsets = passage.text, passage.encoding.offsets
        wrong = [
            index
            for index, (token_id, (start, end)) in enumerate(zip(passage.ids, offsets, strict=True))
            if misses(token_id, text[start:end])
        ]
        if not wrong:
            continue
        start, end = offsets[wrong[0]]
        message = (
            f"In {passage.name}, the token {quote(passage.encoding.piece(wrong[0]))} is reported "
            f"at {passage.start + start}–{passage.start + end}, where the text is "
            f"{quote(text[start:end])}."
        )
        true_start, true_end = passage.spans[wrong[0]]
        if not misses(passage.ids[wrong[0]], text[true_start:true_end]):
            message += f" It is at {passage.start + true_start}–{passage.start + true_end}."
        if regex.search(CONTROLS, text):
            message += " A character that the tokenizer drops shifts the offsets after it."
            remedy = replace_in_texts(exam, "Strip control characters first.", {CONTROLS: ""})
        else:
            remedy = Remedy(
                "Normalize the text yourself, and take the offsets on that.",
                "text = tokenizer.backend_tokenizer.normalizer.normalize_str(text)"
                if normalizer
                else "text = tokenizer.decode(tokenizer.encode(text, add_special_tokens=False))",
            )
        yield Finding(
            "offsets-wrong",
            exam.on_own_text("warning"),
            "Offsets miss their text",
            message + " Labels aligned by offsets land on the wrong characters.",
            remedy,
            [passage.show(wrong)],
        )
        return
