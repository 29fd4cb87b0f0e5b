"""Sequences that are cut, or that should have been."""

from collections.abc import Iterator
from typing import Any

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Evidence, Finding, Remedy, Severity, quote
from tokenizer_lib.doctor.remedies import set_options
from tokenizer_lib.phrases import counted


def truncates(exam: Exam) -> bool:
    """transformers also truncates when given `max_length` and nothing else."""
    strategy = exam.call.get("truncation")
    if strategy is None:
        return exam.call.get("max_length") is not None and not exam.call.get("padding")
    return strategy not in (False, "do_not_truncate")


def _inserted(exam: Exam) -> int:
    """How many special tokens the call adds to a row."""
    if exam.pairs and exam.adds_special and isinstance(exam.tokenizer, HuggingFaceTokenizer):
        return int(exam.tokenizer.pretrained.num_special_tokens_to_add(pair=True))
    return (len(exam.before) + len(exam.after)) * (2 if exam.pairs else 1)


def _full_lengths(exam: Exam) -> list[int]:
    pairs, inserted = exam.own_pairs or [[]] * len(exam.own), _inserted(exam)
    return [len(a) + len(b) + inserted for a, b in zip(exam.own, pairs, strict=True)]


def text_truncated(exam: Exam) -> Iterator[Finding]:
    output = exam.output
    if not truncates(exam) or output.sides is None or exam.call.get("return_overflowing_tokens"):
        return
    full = _full_lengths(exam)
    cut = [row for row, mask in enumerate(output.attention) if sum(mask) < full[row]]
    if not cut:
        return
    row, sides = cut[0], output.sides(cut[0])
    side = 0 if sides.count(0) < len(exam.own[row]) or not exam.pairs else 1
    ids, kept = (exam.own_pairs if side else exam.own)[row], sides.count(side)
    from_left = exam.card.truncation_side == "left"
    lost = range(len(ids) - kept) if from_left else range(kept, len(ids))
    words = exam.tokenizer.decode(ids[lost.start : min(lost.stop, lost.start + 40)])
    name = f"the pair of {exam.name(row)}" if side else exam.name(row)
    message = (
        f"Truncation cuts {len(lost):,} of the {counted(len(ids), 'token')} of {name}, from its "
        f"{'start' if from_left else 'end'}: {quote(words, 80)}."
    )
    if not from_left and not exam.after and exam.ends_in_eos(ids):
        message += " The closing EOS goes with them."
    if len(cut) > 1:
        message += f" {len(cut):,} of {len(full):,} rows are cut."
    yield Finding(
        "text-truncated",
        exam.on_own_text("warning"),
        "Truncation cuts the text",
        message,
        _keep_everything(exam, max(full)),
        [Evidence.around(f"{name}, uncut", exam.tokenizer, ids, lost)],
    )


def _keep_everything(exam: Exam, needed: int) -> Remedy:
    needed += -needed % (exam.call.get("pad_to_multiple_of") or 1)
    if needed <= (exam.limit or needed):
        advice = f"Raise max_length to {needed:,}, which keeps everything."
        return set_options(exam, advice, call={"max_length": needed})
    windows: dict[str, Any] = {"return_overflowing_tokens": True}
    advice = f"The model takes {exam.limit:,} tokens, so read the text in several windows."
    return set_options(exam, advice, call=windows)


def longer_than_asked(exam: Exam) -> Iterator[Finding]:
    """`max-length-not-enforced`, against `max_length`."""
    asked, output = exam.call.get("max_length"), exam.output
    for error in exam.failures:
        if error.code == "truncation-impossible":
            cut_both = {"truncation": "longest_first"}
            remedy = set_options(exam, "Let truncation cut either text.", call=cut_both)
            yield _not_enforced("error", "max_length cannot be reached", str(error), remedy, [])
    if asked is None or not output.ids:
        return
    row = max(range(len(output.ids)), key=lambda row: sum(output.attention[row]))
    length = sum(output.attention[row])
    if length <= asked:
        return
    if truncates(exam):
        cause = f"The special tokens alone take {_inserted(exam)}."
        needed = max(_full_lengths(exam))
        remedy = set_options(exam, "Leave room for the text.", call={"max_length": needed})
    else:
        cause = (
            "Once padding is set, max_length no longer switches truncation on."
            if exam.call.get("truncation") is None
            else "Truncation is off."
        )
        remedy = set_options(exam, "Ask for truncation.", call={"truncation": True})
    yield _not_enforced(
        "error",
        "Longer than max_length",
        f"max_length is {asked:,}, but {exam.name(output.samples[row])} comes out as "
        f"{counted(length, 'token')}. {cause}",
        remedy,
        [exam.show(row, range(asked, len(output.ids[row])))],
    )


def longer_than_model(exam: Exam) -> Iterator[Finding]:
    """`max-length-not-enforced`, against what the model takes."""
    limit, output, positions = exam.limit, exam.output, exam.model.positions
    if limit is None or not output.ids:
        return
    row = max(range(len(output.ids)), key=lambda row: len(output.ids[row]))
    length, asked = len(output.ids[row]), exam.call.get("max_length")
    source = "config.json" if limit == positions else "model_max_length"
    is_reported = asked is not None and asked < length and asked <= limit and not truncates(exam)
    if length > limit and not is_reported:
        cut: dict[str, Any] = {"max_length": limit}
        if not truncates(exam):
            cut["truncation"] = True
        if limit % (exam.call.get("pad_to_multiple_of") or 1):
            cut["pad_to_multiple_of"] = None
        yield _not_enforced(
            "error" if positions and length > positions else exam.on_own_text("warning"),
            "Longer than the model takes",
            f"{exam.name(output.samples[row]).capitalize()} comes out as "
            f"{counted(length, 'token')}, and {source} says that the model takes {limit:,}.",
            set_options(exam, f"Truncate to {limit:,} tokens, or split the text.", call=cut),
            [exam.show(row, range(limit, length))],
        )
    elif positions and (exam.card.max_length or 0) > positions and asked is None:
        yield _not_enforced(
            "note",
            "model_max_length is more than the model takes",
            f"model_max_length is {exam.card.max_length:,}, but config.json gives the model "
            f"{positions:,} positions, so truncation=True lets longer rows through.",
            set_options(exam, "Set it to the model's.", load={"model_max_length": positions}),
            [],
        )


def _not_enforced(
    severity: Severity, title: str, message: str, remedy: Remedy, evidence: list[Evidence]
) -> Finding:
    return Finding("max-length-not-enforced", severity, title, message, remedy, evidence)


def max_length_unset(exam: Exam) -> Iterator[Finding]:
    if exam.card.max_length is not None or exam.call.get("max_length") is not None or not exam.own:
        return
    idle = [f"truncation={exam.call['truncation']!r}"] if truncates(exam) else []
    idle += ["padding='max_length'"] * (exam.call.get("padding") == "max_length")
    is_pretrained = isinstance(exam.tokenizer, HuggingFaceTokenizer)
    positions = exam.model.positions
    if not idle and not positions:
        return
    message = (
        "model_max_length is the placeholder 1e30"
        if is_pretrained
        else "This tokenizer has no maximum length"
    )
    message += f", so {' and '.join(idle or ['truncation=True'])} alone does nothing."
    if positions:
        message += f" config.json gives the model {positions:,} positions."
        advice = "Tell the tokenizer how much the model takes."
        remedy = set_options(exam, advice, load={"model_max_length": positions})
    else:
        advice = "Pass the length that your model takes in place of 512."
        remedy = set_options(exam, advice, call={"max_length": 512})
    severity: Severity = "warning" if idle else "note"
    yield Finding("max-length-unset", severity, "No maximum length is set", message, remedy)


def stride_too_large(exam: Exam) -> Iterator[Finding]:
    stride, asked = exam.call.get("stride"), exam.call.get("max_length")
    longest = exam.card.max_length if asked is None else asked
    failed = any(error.code == "stride-too-large" for error in exam.failures)
    if not exam.own or not truncates(exam) or not (failed or (exam.output.ids and stride)):
        return
    if longest is None:
        return
    room = longest - _inserted(exam)
    whole = {"only_first": exam.own_pairs, "only_second": exam.own}.get(
        str(exam.call.get("truncation"))
    )
    beside = max(map(len, whole or ()), default=0)
    room = room // 2 if exam.pairs and whole is None else room - beside
    if not failed and (stride or 0) < room:
        return
    if room > 0 and stride:
        advice = f"Keep stride below {room:,}."
        remedy = set_options(exam, advice, call={"stride": room // 2})
    else:
        needed = max(_full_lengths(exam)) + 2 * (stride or 0) + 2
        remedy = set_options(exam, "Leave room for the text.", call={"max_length": needed})
    others = f" and {beside:,} for the other text" if beside else ""
    shared = ", shared between the two texts" if exam.pairs and whole is None else ""
    yield Finding(
        "stride-too-large",
        "error" if failed else "warning",
        "No room for the stride",
        f"stride is {stride or 0:,}, and it must be less than the {max(room, 0):,} that a window "
        f"has room for: max_length {longest:,}, less {_inserted(exam)} for special tokens"
        f"{others}{shared}. The library {'fails' if failed else 'will fail on a longer text'}.",
        remedy,
    )
