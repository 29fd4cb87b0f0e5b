"""How a chat template spells its markers and ends a turn, and what it marks as the assistant's."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from tokenizer_lib.chat import Chat, chat_template
from tokenizer_lib.doctor import probes
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Evidence, Finding, Remedy, quote
from tokenizer_lib.doctor.remedies import EDIT_TEMPLATE, set_options
from tokenizer_lib.encoding import Kind

_MARKER = re.compile(r"<[|｜]\s?[\w▁-]{1,40}(?:\s?[|｜]>?|>)|<[\w▁-]{1,40}[|｜]>")


def turn_ending(exam: Exam) -> Iterator[Finding]:
    """`template-eos-mismatch`, or `eos-not-added` where nothing at all follows the answer."""
    eos, template = exam.card.special("eos"), chat_template(exam.tokenizer, exam.setup.chat)
    if eos is None or template is None or exam.setup.chat.get("continue_final_message"):
        return
    found = _last_answer(exam.chat, exam.setup.messages)
    if found is None:
        # Rendering starts a process, which a template that writes EOS need not cost.
        writes_eos = "eos_token" in template or eos.piece in template
        is_relevant = exam.chat or (exam.is_probing and not writes_eos)
        if not is_relevant or (exam.chat and eos.piece in exam.chat.prompt[1:]):
            return
        found = _last_answer(exam.render(probes.CHAT), probes.CHAT)
    if found is None:
        return
    answer, tail = found
    ids = exam.tokenizer.encode(answer + tail, add_special_tokens=False).ids or []
    tail_ids = exam.tokenizer.encode(tail, add_special_tokens=False).ids or []
    if eos.id in tail_ids:
        return
    kinds = exam.tokenizer.kinds
    ender = next((each for each in tail_ids if kinds.get(each) in (Kind.SPECIAL, Kind.ADDED)), None)
    places = [i for i, each in enumerate(ids) if each == ender][-1:] or [len(ids) - 1]
    evidence = [Evidence.around("the assistant's turn", exam.tokenizer, ids, places)]
    append_eos = Remedy("Write {{ eos_token }} after the assistant's content.", EDIT_TEMPLATE)
    if not tail.strip():
        if eos.id not in exam.after:
            yield Finding(
                "eos-not-added",
                "warning",
                "Nothing ends the assistant's turn",
                f"The template writes no {quote(eos.piece)} after the assistant's words, so a "
                "model trained on it never learns to stop.",
                append_eos,
                evidence,
            )
        return
    piece = tail.strip() if ender is None else exam.tokenizer.piece(ender) or ""
    is_handled = {ender, eos.id} <= exam.model.stop_ids
    if ender is None:
        effect, remedy = "It is plain text here, so no single ID can stop generation.", append_eos
    else:
        effect = (
            "generation_config.json stops at both, but code that stops only at EOS runs on."
            if is_handled
            else "Generation that waits for EOS runs on past the answer."
        )
        advice = f"Make {quote(piece)} the EOS token, or pass it to generate() as eos_token_id."
        remedy = set_options(exam, advice, load={"eos_token": piece})
    yield Finding(
        "template-eos-mismatch",
        "note" if is_handled else "warning",
        "Turns end in another token than EOS",
        f"The template ends the assistant's turn with {quote(piece)}, but eos_token is "
        f"{quote(eos.piece)}. {effect}",
        remedy,
        evidence,
    )


def _last_answer(chat: Chat | None, messages: Sequence[dict[str, Any]]) -> tuple[str, str] | None:
    """The end of the assistant's last words, and what the template wrote after them."""
    for number in reversed(range(len(messages))):
        message = messages[number]
        is_answer = message["role"] == "assistant" and not message.get("tool_calls")
        if chat and is_answer and (span := chat.contents[number]):
            words = chat.prompt[max(span[0], span[1] - 60) : span[1]]
            return words, chat.prompt[span[1] : chat.turn_ends[number]][:200]
    return None


def marker_misspelt(exam: Exam) -> Iterator[Finding]:
    """A marker with no like among the tokens is left alone: some templates use plain text."""
    template = chat_template(exam.tokenizer, exam.setup.chat)
    if template is None or not (exam.chat or exam.is_probing):
        return
    pieces = {exam.tokenizer.piece(each) or "" for each in exam.tokenizer.kinds}
    by_letters = {_letters(piece): piece for piece in sorted(pieces)}
    for written in dict.fromkeys(_MARKER.findall(template)):
        meant = by_letters.get(_letters(written))
        if meant is None or any(piece and piece in written for piece in pieces):
            continue
        ids = exam.tokenizer.encode(written, add_special_tokens=False).ids or []
        yield Finding(
            "template-marker-misspelt",
            "warning",
            "The template misspells a special token",
            f"The template writes {quote(written)}, which is plain text of {len(ids)} tokens. "
            f"The token is spelt {quote(meant)}.",
            _respelling(exam, template, written, meant),
            [Evidence.around("the marker", exam.tokenizer, ids, range(len(ids)))],
        )


def _respelling(exam: Exam, template: str, written: str, meant: str) -> Remedy:
    advice = f"Write {quote(meant)} in the template."
    mended = _MARKER.sub(lambda found: meant if found[0] == written else found[0], template)
    if "chat_template" in exam.setup.chat:
        return set_options(exam, advice, chat={"chat_template": mended})
    changes = {"chat": exam.setup.chat | {"chat_template": mended}} if exam.chat else {}
    return Remedy(advice, f"tokenizer.chat_template = {mended!r}", changes)


def _letters(marker: str) -> str:
    return "".join(filter(str.isalnum, marker)).lower()


def assistant_mask_empty(exam: Exam) -> Iterator[Finding]:
    chat = exam.chat
    if chat is None or not exam.setup.chat.get("return_assistant_tokens_mask"):
        return
    mask = chat.assistant_mask or []
    kept = len(exam.output.unpadded(0)) if exam.output.ids else len(mask)
    if any(mask[:kept] if exam.card.truncation_side == "right" else mask[-kept:]):
        return
    if chat.assistant_mask is None:
        cause = "The template has no {% generation %} block, which is what fills the mask."
        remedy = Remedy(
            "Put {% generation %} and {% endgeneration %} around the assistant's content and "
            "the token that ends it.",
            EDIT_TEMPLATE,
        )
    elif any(mask):
        cause = "Truncation cut off all of the assistant's tokens."
        advice = "Leave room for the answer, or drop the example."
        remedy = set_options(exam, advice, call={"max_length": len(chat.ids)})
    else:
        cause = "No words of the assistant fall inside the template's {% generation %} block."
        remedy = Remedy(
            "Check that the chat has an assistant turn, under the role that the template tests.",
            'assert any(message["role"] == "assistant" for message in messages)',
        )
    yield Finding(
        "assistant-mask-empty",
        "error",
        "The assistant mask is all zeros",
        f"No token is marked as the assistant's, so training on the mask learns nothing. {cause}",
        remedy,
        [Evidence.around("the prompt", exam.tokenizer, chat.ids, [len(chat.ids) - 1])],
    )
