"""Added tokens that take more of the text than their own word, or give back more."""

from collections.abc import Iterator
from typing import Any

import regex

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Finding, Remedy, quote
from tokenizer_lib.doctor.passages import Passage, Source, passages
from tokenizer_lib.doctor.remedies import set_added_token
from tokenizer_lib.doctor.written import own_tokens
from tokenizer_lib.encoding import Kind

_MOST_REPORTED = 5
_MOST_PROBED = 20
# In scripts written without spaces, every word lies between letters.
_LETTER = r"[[\p{L}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}ー]]"
_JOINED = regex.compile(f"{_LETTER}{{2}}", regex.V1)


def added_token_effect(exam: Exam) -> Iterator[Finding]:
    tokenizer = exam.tokenizer
    if not isinstance(tokenizer, HuggingFaceTokenizer) or not tokenizer.backend:
        return
    added, own = None, own_tokens(tokenizer)
    reported: set[tuple[int, str]] = set()
    for passage in _probes(tokenizer) if exam.is_probing else exam.passages:
        for index in passage.places_of(Kind.ADDED, Kind.SPECIAL):
            added = added or tokenizer.backend.get_added_tokens_decoder()
            token_id = passage.ids[index]
            if token_id not in added:
                continue
            token = added[token_id]
            # What a published tokenizer does with its own tokens, its model was trained on.
            is_new = token.content in own or (
                not token.special and token_id >= (exam.model.vocabulary_size or token_id + 1)
            )
            for title, effect, is_fault, remedy in _effects(exam, passage, index, token):
                if (token_id, title) in reported:
                    continue
                reported.add((token_id, title))
                yield Finding(
                    "added-token-effect",
                    exam.on_own_text("warning") if is_new and is_fault else "note",
                    f"An added token {title}",
                    f"In {passage.name}, the added token {quote(token.content)} {effect}.",
                    remedy,
                    [passage.show([index])],
                )
                if len(reported) == _MOST_REPORTED:
                    return


def _probes(tokenizer: HuggingFaceTokenizer) -> list[Passage]:
    added = [token_id for token_id, kind in tokenizer.kinds.items() if kind is Kind.ADDED]
    words = {tokenizer.piece(each) or "" for each in added[-_MOST_PROBED:]}
    words.update(token["content"] for token in tokenizer.recipe.add_tokens[:_MOST_PROBED])
    texts = [f"un{word}ing {word} or {word.swapcase()}" for word in sorted(words) if word.strip()]
    return passages(tokenizer, [Source(f"the probe {quote(text)}", text) for text in texts], None)


def _effects(
    exam: Exam, passage: Passage, index: int, token: Any
) -> Iterator[tuple[str, str, bool, Remedy]]:
    """A title, the effect in words, whether it is likely unwanted, and the remedy."""
    text, content = passage.text, token.content
    start, end = passage.spans[index]
    matched = text[start:end].strip()
    if not matched:
        return
    start = text.index(matched, start)
    end = start + len(matched)
    is_inside = any(_JOINED.fullmatch(text[max(0, at - 1) : at + 1]) for at in (start, end))
    if is_inside:
        word = regex.split(r"\W", text[max(0, start - 30) : start])[-1] + matched
        word += regex.split(r"\W", text[end : end + 30])[0]
        remedy = set_added_token(exam, "Match it as a whole word only.", content, single_word=True)
        yield "matches inside words", f"cuts the word {quote(word)} apart", True, remedy
    if matched != content.strip() and matched.casefold() == content.strip().casefold():
        advice = "Match it before the text is lowercased."
        remedy = set_added_token(exam, advice, content, normalized=False)
        effect = f"also matches {quote(matched)}, as both are normalized first"
        yield "matches in other case", effect, not content.islower(), remedy
    eaten = {
        flag: False
        for flag, beside in (
            ("lstrip", text[max(0, start - 1) : start]),
            ("rstrip", text[end : end + 1]),
        )
        if getattr(token, flag) and beside.isspace()
    }
    around = passage.ids[max(0, index - 1) : index + 3]
    if eaten:
        decoded = exam.tokenizer.decode(around)
        lost_before = "lstrip" in eaten and f"{text[start - 1]}{content}" not in decoded
        lost_after = "rstrip" in eaten and f"{content}{text[end]}" not in decoded
        if lost_before or lost_after:
            remedy = set_added_token(exam, "Leave the spaces in the text.", content, **eaten)
            effect = f"swallows the space beside it, so decoding gives {quote(decoded)}"
            yield "eats spaces", effect, True, remedy
    following = passage.encoding.piece_bytes(index + 1) if index + 1 < len(passage.ids) else b""
    if following.startswith(b" ") and text[end : end + 1].strip():
        remedy = Remedy(
            "Add whole words only, with a space after them. A piece of a word belongs in the "
            "vocabulary itself.",
            f"text = text.replace({content!r}, {content + ' '!r})",
        )
        if is_inside:
            remedy = set_added_token(
                exam, "Match it as a whole word only.", content, single_word=True
            )
        effect = (
            f"starts a new word after it, so decoding gives {quote(exam.tokenizer.decode(around))}"
        )
        yield "adds a space", effect, is_inside, remedy
