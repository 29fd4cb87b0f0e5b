"""The pad token, and the side that it goes on."""

from collections.abc import Iterator
from dataclasses import replace

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Finding, Remedy, quote
from tokenizer_lib.doctor.remedies import set_options
from tokenizer_lib.encoding import Kind


def pad_missing(exam: Exam) -> Iterator[Finding]:
    if not any(error.code == "pad-missing" for error in exam.failures):
        return
    lent = exam.card.special("eos") or next(iter(exam.card.special_tokens), None)
    if not isinstance(exam.tokenizer, HuggingFaceTokenizer):
        pad_id = lent.id if lent else 0
        advice = f"Pad with ID {pad_id}, which the attention mask then hides."
        remedy = set_options(exam, advice, load={"pad_token_id": pad_id})
    elif lent:
        advice = f"Pad with {quote(lent.piece)}, which the model already has an embedding for."
        remedy = set_options(exam, advice, load={"pad_token": lent.piece})
    else:
        advice = "Add a pad token. A model trained without it needs its embeddings resized."
        remedy = set_options(exam, advice, load={"pad_token": "[PAD]"})
    yield Finding(
        "pad-missing",
        "error",
        "No token to pad with",
        f"padding={exam.call['padding']!r} is asked for, but this tokenizer has no pad token, so "
        "the call raises an error.",
        remedy,
        [exam.show(row, []) for row in range(min(2, len(exam.output.ids)))],
    )


def pad_is_eos(exam: Exam) -> Iterator[Finding]:
    eos, output = exam.card.special("eos"), exam.output
    if eos is None or exam.card.pad_id != eos.id:
        return
    # A prompt that is padded for generation loses nothing; a finished example does.
    is_prompt = bool(exam.chat) and exam.setup.messages[-1]["role"] != "assistant"
    rows = range(len(output.ids) if exam.pads and not is_prompt else 0)
    row = next((row for row in rows if exam.ends_in_eos(output.unpadded(row))), None)
    evidence = []
    if row is not None:
        evidence = [exam.show(row, [i for i, each in enumerate(output.ids[row]) if each == eos.id])]
    yield Finding(
        "pad-is-eos",
        "note" if row is None else "warning",
        "The pad token is the EOS token",
        f"Padding and EOS are both {quote(eos.piece)}, ID {eos.id}. That is fine for generation. "
        "In training, a collator that masks labels by the pad ID hides the real EOS too, and the "
        "model never learns to stop.",
        _distinct_pad(exam, eos.id),
        evidence,
    )


def _distinct_pad(exam: Exam, eos_id: int) -> Remedy:
    by_mask = (
        "labels = [\n"
        "    [token if real else -100 for token, real in zip(ids, mask)]\n"
        '    for ids, mask in zip(batch["input_ids"], batch["attention_mask"])\n'
        "]"
    )
    used = {eos_id, *exam.model.stop_ids, *(each for ids in exam.output.ids for each in ids)}
    spare = [
        token
        for token in exam.card.special_tokens
        if token.id not in used
        and token.id < (exam.model.vocabulary_size or token.id + 1)
        and exam.tokenizer.kinds.get(token.id) is Kind.SPECIAL
        and ("pad" in token.piece.lower() or "reserved" in token.piece or token.roles == ("unk",))
    ]
    if not spare or not isinstance(exam.tokenizer, HuggingFaceTokenizer):
        return Remedy("Mask the labels by attention_mask, and not by the pad ID.", by_mask)
    advice = f"Pad with {quote(spare[0].piece)}, or mask the labels by attention_mask."
    return set_options(exam, advice, load={"pad_token": spare[0].piece})


def pad_side(exam: Exam) -> Iterator[Finding]:
    if not exam.pads:
        return
    output = exam.output
    side = exam.call.get("padding_side") or exam.card.padding_side
    row = next((row for row, mask in enumerate(output.attention) if 0 in mask), None)
    home = "call" if exam.call.get("padding_side") else "load"
    other = {home: {"padding_side": "left" if side == "right" else "right"}}
    first = exam.card.special("cls")
    if side == "right" and exam.model.is_decoder_only:
        is_training = all(exam.ends_in_eos(output.unpadded(n)) for n in range(len(output.ids)))
        if exam.chat:
            is_training = exam.setup.messages[-1]["role"] == "assistant"
        finding = Finding(
            "pad-side",
            "note" if row is None or is_training else "warning",
            "A decoder-only model is padded on the right",
            "config.json describes a decoder-only model, which continues from the last position. "
            "In a row padded on the right that is a pad token, so batched generation goes wrong. "
            "For training, the right is fine.",
            set_options(exam, "For generation, pad on the left.", **other),
        )
    elif side == "left" and first and first.id in exam.before and not exam.model.is_decoder_only:
        finding = Finding(
            "pad-side",
            "note" if row is None else "warning",
            "An encoder is padded on the left",
            f"Padding on the left moves {quote(first.piece)} away from position 0, where a "
            "classifier reads it.",
            set_options(exam, "Pad on the right.", **other),
        )
    else:
        return
    evidence = [] if row is None else [exam.show(row, output.padded_places(row))]
    yield replace(finding, evidence=evidence)
