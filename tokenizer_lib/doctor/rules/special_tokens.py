"""Special tokens that come twice, come from the user, or do not come."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Evidence, Finding, Remedy, listed, quote
from tokenizer_lib.doctor.passages import Passage, passages, sources
from tokenizer_lib.doctor.remedies import (
    DROP,
    EDIT_TEMPLATE,
    python_line,
    replace_in_texts,
    set_options,
)
from tokenizer_lib.doctor.rules.lengths import truncates
from tokenizer_lib.doctor.written import own_tokens
from tokenizer_lib.encoding import Kind

_ADD = {"add_special_tokens": True}


def special_doubled(exam: Exam) -> Iterator[Finding]:
    opening = {*exam.before, *_ids_of(exam, "bos", "cls")}
    closing = {*exam.after, *_ids_of(exam, "eos", "sep")}
    for side in (exam.own, exam.own_pairs):
        for sample, own in enumerate(side):
            before = exam.before if side is exam.own else ()
            ids = [*before, *own, *exam.after]
            solid = [
                index
                for index in sorted({*range(len(before) + 4), *range(len(ids) - 8, len(ids))})
                if 0 <= index < len(ids) and exam.tokenizer.piece_bytes(ids[index]).strip()
            ]
            for places, edge in ((solid[: len(before) + 2], opening), (solid[-2:], closing)):
                twins = [[a, b] for a, b in pairwise(places) if ids[a] == ids[b]]
                if own and (twin := next((t for t in twins if ids[t[0]] in edge), None)):
                    yield _doubled(exam, sample, own, ids, twin)
                    return


def _doubled(exam: Exam, sample: int, own: list[int], ids: list[int], twin: list[int]) -> Finding:
    piece = exam.tokenizer.piece(ids[twin[0]]) or ""
    is_end = twin[1] == exam.last_solid(ids) and twin[0] > 0
    is_added = ids[twin[0]] in (exam.after if is_end else exam.before)
    writer = "The chat template" if exam.chat else exam.name(sample).capitalize()
    cause = "writes one and the tokenizer adds another" if is_added else "writes it twice"
    advice = f"Take the extra {quote(piece)} out of the text."
    if exam.chat and _is_in_message(exam, piece, is_end):
        writer, cause = "A message", "holds one, and the chat template writes another"
        remedy = replace_in_texts(exam, advice, {_run_of([piece], is_end): ""})
    elif is_added and (exam.chat or _is_wrapped_already(exam)):
        advice = "The text has its special tokens already, so add none."
        remedy = set_options(exam, advice, call={"add_special_tokens": False})
    elif exam.chat:
        remedy = Remedy("Take one of the two out of the template.", EDIT_TEMPLATE)
    elif is_added:
        runs = {
            _run_of([exam.tokenizer.piece(each) or "" for each in added], at_end): ""
            for added, at_end in ((exam.before, False), (exam.after, True))
            if added
        }
        advice = "Take the special tokens out of the text, and let the tokenizer add them."
        remedy = replace_in_texts(exam, advice, runs)
    else:
        remedy = replace_in_texts(exam, advice, {_run_of([piece], is_end): piece})
    return Finding(
        "special-doubled",
        "error",
        f"The {'closing' if is_end else 'opening'} token comes twice",
        f"The sequence {'ends' if is_end else 'starts'} with {quote(piece)} twice. {writer} "
        f"{cause}. The model saw only one in training.",
        remedy,
        [Evidence.around(exam.name(sample), exam.tokenizer, ids, twin)],
    )


def _is_in_message(exam: Exam, piece: str, is_end: bool) -> bool:
    content = exam.setup.messages[-1 if is_end else 0].get("content")
    return isinstance(content, str) and bool(re.search(_run_of([piece], is_end), content))


def _is_wrapped_already(exam: Exam) -> bool:
    """Only the tokenizer knows what parts a pair, and keeps its closing token through a cut."""
    before, after = list(exam.before), list(exam.after)
    return not (exam.pairs or truncates(exam)) and all(
        row[: len(before)] == before and row[len(row) - len(after) :] == after for row in exam.own
    )


def _run_of(pieces: list[str], is_end: bool) -> str:
    """Bounded, since a search tries it at every place in the text."""
    spelt, times = "|".join(map(re.escape, pieces)), "{1,16}"
    return rf"(?:(?:{spelt})\s*){times}\Z" if is_end else rf"^(?:\s*(?:{spelt})){times}"


def special_in_text(exam: Exam) -> Iterator[Finding]:
    if exam.is_probing or (exam.chat and exam.setup.chat.get("sanitize_control_tokens")):
        return
    typed = exam.passages
    if exam.chat:
        split = exam.call.get("split_special_tokens")
        typed = passages(exam.tokenizer, list(sources(exam.mended)), split)
    hits = [
        (passage, index)
        for passage in typed
        for index in passage.places_of(Kind.SPECIAL, Kind.UNKNOWN)
        if passage.is_typed(index)
    ]
    if not hits:
        return
    meant = own_tokens(exam.tokenizer)
    stray = [hit for hit in hits if not _looks_meant(exam, *hit, meant)]
    passage, index = (stray or hits)[0]
    pieces = list(dict.fromkeys(quote(each.encoding.piece(i)) for each, i in stray or hits))
    if exam.chat:
        sanitized = exam.setup.chat | {"tokenize": True, "sanitize_control_tokens": True}
        remedy = Remedy(
            "Keep the messages' own words plain. split_special_tokens on the whole prompt would "
            "break the template's tokens too.",
            python_line(exam, replace(exam.setup, chat=sanitized), "chat"),
        )
    else:
        remedy = _as_plain_text(exam, sorted({each.encoding.piece(i) for each, i in hits}))
    effect = (
        "Whoever writes the text can end a turn or a sequence with it."
        if stray
        else "Here it looks meant."
    )
    yield Finding(
        "special-in-text",
        "warning" if stray else "note",
        "Typed text became a control token",
        f"In {passage.name}, what was typed is read as a control token and not as text: "
        f"{listed(pieces)}. {effect}",
        remedy,
        [passage.show([i for each, i in stray or hits if each is passage and i >= index])],
    )


def _as_plain_text(exam: Exam, pieces: list[str]) -> Remedy:
    split = exam.tokenizer.encode_each(pieces, split_special_tokens=True)
    if not any(exam.is_special(each) for encoding in split for each in encoding.ids or ()):
        advice = "If the text comes from users, read special tokens in it as plain text."
        return set_options(exam, advice, call={"split_special_tokens": True})
    return replace_in_texts(
        exam,
        "Take it out of the text. The model has it as a piece, so split_special_tokens fails too.",
        {"|".join(map(re.escape, pieces)): " "},
    )


def _looks_meant(exam: Exam, passage: Passage, index: int, own: set[str]) -> bool:
    """A mask, a sentinel, a hand-made prompt, or a BOS or EOS that nothing else would add."""
    token_id, piece = passage.ids[index], passage.encoding.piece(index)
    roles = next((each.roles for each in exam.card.special_tokens if each.id == token_id), ())
    if "mask" in roles or (not roles and (piece in own or exam.model.is_encoder_decoder)):
        return True
    if exam.chat:
        return False
    adds_none = not (exam.before or exam.after)
    if adds_none and exam.is_special(passage.ids[0]) and not passage.start:
        return True
    if index == 0 and {"bos", "cls"} & set(roles):
        return not exam.before
    is_last = index == exam.last_solid(passage.ids)
    return is_last and bool({"eos", "sep"} & set(roles)) and not exam.after


def eos_not_added(exam: Exam) -> Iterator[Finding]:
    eos, output = exam.card.special("eos") or exam.card.special("sep"), exam.output
    if eos is None or exam.chat or exam.after:
        return
    ends = ((row, output.unpadded(row)) for row in range(len(output.ids)))
    open_rows = (
        row
        for row, ids in ends
        if (last := exam.last_solid(ids)) is not None and ids[last] != eos.id
    )
    if (row := next(open_rows, None)) is None:
        return
    asked = exam.setup.load.get("add_eos_token")
    expects_one = exam.model.is_encoder_decoder or exam.card.special("cls") is not None
    overrides = {"add_bos_token", "add_eos_token"} & exam.setup.load.keys()
    switches = exam.card.load_options
    if exam.tokenizer.wrapping[1]:
        is_fault, cause = bool(asked), "add_special_tokens=False leaves it out."
        remedy = set_options(exam, "Let the tokenizer add it.", call=_ADD)
    elif expects_one and overrides and not asked:
        is_fault = asked is None
        cause = f"{min(overrides)} replaced the post-processor that added it."
        advice = "Leave the post-processor as it is."
        remedy = set_options(exam, advice, load=dict.fromkeys(overrides, DROP), call=_ADD)
    else:
        is_fault = expects_one and exam.adds_special
        cause = (
            "This kind of model is trained with one."
            if is_fault
            else "That suits a prompt, but a model trained on such rows never learns to stop."
        )
        if "add_eos_token" in switches:
            kept = {"add_bos_token": True} if switches.get("add_bos_token") else {}
            advice = "For training data, have the tokenizer add EOS."
            load = kept | {"add_eos_token": True}
            remedy = set_options(exam, advice, load=load, call={} if exam.adds_special else _ADD)
        else:
            remedy = Remedy("For training data, append it.", f"ids = [*ids, {eos.id}]")
    last = max(index for index, real in enumerate(output.attention[row]) if real)
    yield Finding(
        "eos-not-added",
        "warning" if is_fault else "note",
        "Nothing ends the sequence",
        f"The sequence does not end in {quote(eos.piece)}. {cause}",
        remedy,
        [exam.show(row, [last])],
    )


def _ids_of(exam: Exam, *roles: str) -> list[int]:
    return [token.id for role in roles if (token := exam.card.special(role))]
