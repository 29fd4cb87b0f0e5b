"""Added tokens that take more of the text than their own word, or give back more."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import regex

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Finding, Remedy, quote
from tokenizer_lib.doctor.passages import Passage, Source, passages
from tokenizer_lib.doctor.remedies import set_added_token
from tokenizer_lib.doctor.rules.fidelity import SLICE_BY_OFFSETS, skeleton
from tokenizer_lib.doctor.written import own_tokens
from tokenizer_lib.encoding import Kind

_MOST_REPORTED = 5
_MOST_PROBED = 20
_MOST_MET = 100
# In scripts written without spaces, every word lies between letters.
_LETTER = r"[[\p{L}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}ー]]"
_JOINED = regex.compile(f"{_LETTER}{{2}}", regex.V1)


def added_token_effect(exam: Exam) -> Iterator[Finding]:
    tokenizer = exam.tokenizer
    if not isinstance(tokenizer, HuggingFaceTokenizer) or not tokenizer.backend:
        return
    added, own = None, own_tokens(tokenizer)
    met: Counter[int] = Counter()
    reported: set[tuple[int, str]] = set()
    for passage in _probes(tokenizer) if exam.is_probing else exam.passages:
        for index in passage.places_of(Kind.ADDED, Kind.SPECIAL):
            added = added or tokenizer.backend.get_added_tokens_decoder()
            token_id = passage.ids[index]
            met[token_id] += 1
            if token_id not in added or met[token_id] > _MOST_MET:
                continue
            token = added[token_id]
            # What a published tokenizer does with its own tokens, its model was trained on.
            is_new = token.content in own or (
                not token.special and token_id >= (exam.model.vocabulary_size or token_id + 1)
            )
            for title, effect, is_fault, remedy in _effects(exam, passage, index, token, is_new):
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


class _Effect(NamedTuple):
    title: str
    description: str
    is_unwanted: bool
    remedy: Remedy


def _effects(
    exam: Exam, passage: Passage, index: int, token: Any, is_new: bool
) -> Iterator[_Effect]:
    text, content = passage.text, token.content
    matched = passage.source(index).strip()
    if not matched:
        return
    start = text.index(matched, passage.spans[index][0])
    end = start + len(matched)
    whole_only = set_added_token(exam, "Match it as a whole word only.", content, single_word=True)
    is_inside = any(_JOINED.fullmatch(text[max(0, at - 1) : at + 1]) for at in (start, end))
    if is_inside:
        word = regex.split(r"\W", text[max(0, start - 30) : start])[-1] + matched
        word += regex.split(r"\W", text[end : end + 30])[0]
        yield _Effect(
            "matches inside words", f"cuts the word {quote(word)} apart", True, whole_only
        )
    if matched != content.strip() and skeleton(matched) == skeleton(content):
        yield _Effect(
            "matches in other case",
            f"also matches {quote(matched)}, as both are normalized first",
            not content.islower(),
            set_added_token(exam, "Match it before normalizing.", content, normalized=False),
        )
    if not (is_new or token.lstrip or token.rstrip):
        return
    decoded = exam.tokenizer.decode(passage.ids[max(0, index - 1) : index + 3])
    spelt = exam.tokenizer.decode([passage.ids[index]]).strip()
    before, found, after = decoded.partition(spelt or content)
    if not found:
        return
    sides = {
        "lstrip": (text[max(0, start - 1) : start], before[-1:]),
        "rstrip": (text[end : end + 1], after[:1]),
    }
    gives = f"so decoding gives {quote(decoded)}"
    if lost := [flag for flag, (was, now) in sides.items() if was.isspace() and not now.isspace()]:
        flags = {flag: False for flag in lost if getattr(token, flag)}
        keep = set_added_token(exam, "Leave the spaces in the text.", content, **flags)
        remedy = keep if flags else SLICE_BY_OFFSETS
        yield _Effect("eats spaces", f"loses the space beside it, {gives}", bool(flags), remedy)
    is_spaced_out = " " in spelt and " " not in content
    if is_spaced_out or any(was.strip() and now == " " for was, now in sides.values()):
        remedy = whole_only if is_inside else SLICE_BY_OFFSETS
        yield _Effect("adds a space", f"counts as a word of its own, {gives}", is_inside, remedy)
