"""Whether the tokens still stand for the text: nothing unknown, changed or misplaced."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import regex

from tokenizer_lib.analysis.loss import lost_characters
from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import (
    Finding,
    Remedy,
    first_difference,
    listed,
    quote,
)
from tokenizer_lib.doctor.passages import Passage
from tokenizer_lib.doctor.remedies import any_of, replace_in_texts, set_options
from tokenizer_lib.encoding import Kind

_UNSEEN = regex.compile(r"[\s\p{M}\p{C}\p{Default_Ignorable_Code_Point}\ufffd▁]+")
SLICE_BY_OFFSETS = Remedy(
    "To show the original, slice it by offsets and do not decode.",
    'offsets = tokenizer(text, return_offsets_mapping=True)["offset_mapping"]\n'
    "pieces = [text[start:end] for start, end in offsets]",
)


def skeleton(text: str) -> str:
    """What is left when all that tokenizers change by design is taken away.

    >>> skeleton("Ｃafé  ﬁn")
    'cafefin'
    """
    return _UNSEEN.sub(
        "", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    )


def _unknown_places(passage: Passage) -> list[int]:
    return [index for index in passage.places_of(Kind.UNKNOWN) if not passage.is_typed(index)]


def unknown_token(exam: Exam) -> Iterator[Finding]:
    hits = [(passage, places) for passage in exam.passages if (places := _unknown_places(passage))]
    if not hits:
        return
    lost = list(dict.fromkeys(p.source(index).strip() for p, places in hits for index in places))
    passage, places = hits[0]
    if not exam.tokenizer.has_offsets:
        characters = exam.tokenizer.encode_each(sorted(set(passage.text)))
        lost = [each.text for each in characters if lost_characters(each).unknown]
    remedy = Remedy(
        "Use a tokenizer that knows these characters, or add them and train their embeddings.",
        f"tokenizer.add_tokens({[each[:40] for each in lost[:8]]!r})\n"
        "model.resize_token_embeddings(len(tokenizer))",
    )
    if exam.card.load_options.get("do_lower_case") is False and not _is_cased(exam):
        lowered = exam.tokenizer.encode_each([each.lower() for each in lost])
        if not any(e.kind(index) is Kind.UNKNOWN for e in lowered for index in range(len(e))):
            advice = "The vocabulary has these in lower case, so lowercase the text."
            remedy = set_options(exam, advice, load={"do_lower_case": True})
    yield Finding(
        "unknown-token",
        exam.on_own_text("warning"),
        "Text is lost to the unknown token",
        f"In {passage.name}{' and elsewhere' * (len(hits) > 1)}, the model sees only "
        f"{quote(passage.encoding.piece(places[0]))} in place of "
        f"{listed([quote(each, 16) for each in lost])}.",
        remedy,
        [passage.show(places)],
    )


def _is_cased(exam: Exam) -> bool:
    backend: Any = getattr(exam.tokenizer, "backend", None)
    spellings = ("The", "ĠThe", "▁The")
    return bool(backend) and any(backend.model.token_to_id(each) is not None for each in spellings)


@dataclass(frozen=True)
class _Change:
    stage: str
    is_fault: bool
    remedy: Remedy = SLICE_BY_OFFSETS
    remark: str = ""


def text_changed(exam: Exam) -> Iterator[Finding]:
    """One finding for each stage that changes something."""
    if not exam.tokenizer.has_ids:
        yield from _rewritten_words(exam)
        return
    reported = set()
    for passage in exam.passages:
        passage = _without_unknown(exam, passage)
        decoded = exam.tokenizer.decode(passage.ids, **exam.setup.decode)
        if decoded == passage.text or _unknown_places(passage):
            continue
        change = _stage(exam, passage, decoded)
        if (change.stage, change.is_fault) in reported:
            continue
        reported.add((change.stage, change.is_fault))
        place = first_difference(passage.text, decoded)
        start = max(0, place - 12)
        yield Finding(
            "text-changed",
            "warning" if change.is_fault else "note",
            f"The {change.stage} changes the text",
            f"Decoding does not restore {passage.name}: {quote(passage.text[start:])} comes back "
            f"as {quote(decoded[start:])}. {change.remark}".strip(),
            change.remedy,
            [passage.show(passage.covering(place, place + 2))],
        )


def _without_unknown(exam: Exam, passage: Passage) -> Passage:
    """What is lost to the unknown token has a finding of its own."""
    if not (places := _unknown_places(passage)) or not exam.tokenizer.has_offsets:
        return passage
    edges = [0, *(edge for index in places for edge in passage.spans[index]), len(passage.text)]
    kept = "".join(passage.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
    if "  " not in passage.text:
        kept = regex.sub(" +", " ", kept).strip(" ")
    return Passage(
        passage.name, passage.start, exam.tokenizer.encode(kept, add_special_tokens=False)
    )


def _stage(exam: Exam, passage: Passage, decoded: str) -> _Change:
    """The first stage of the pipeline after which the text cannot be restored."""
    tokenizer, text = exam.tokenizer, passage.text
    if exam.setup.decode.get("skip_special_tokens") and passage.places_of(
        Kind.SPECIAL, Kind.UNKNOWN
    ):
        return _Change("decoder", False, remark="skip_special_tokens drops the typed ones too.")
    backend: Any = tokenizer.backend if isinstance(tokenizer, HuggingFaceTokenizer) else None
    if not backend:
        return _Change("normalizer", False)
    normal = backend.normalizer.normalize_str(text) if backend.normalizer else text
    if dropped := _dropped(backend, normal):
        advice = "Take such characters out first, so that the loss is your choice."
        return _Change(
            "model",
            not exam.is_probing,
            replace_in_texts(exam, advice, {any_of(dropped): ""}),
            f"The vocabulary has no token for {listed(list(map(quote, dropped)))} and no unknown "
            "token, so it is dropped without a trace.",
        )
    if skeleton(decoded) not in (skeleton(normal), skeleton(text)):
        remedy = Remedy(
            "Give the tokenizer the decoder that undoes its pre-tokenizer.",
            "from tokenizers import decoders\n\n"
            f"tokenizer.backend_tokenizer.decoder = decoders.{_decoder_for(exam)}()",
        )
        return _Change("decoder", True, remedy, "It does not undo how the pieces are spelt.")
    if normal.split() != text.split() and normal.replace("▁", " ").split() != text.split():
        return _normalized(exam, text, normal)
    if regex.search(r"[^\S ]|  ", text) and not regex.search(r"[^\S ]|  ", decoded):
        stage = "pre-tokenizer" if regex.search(r"[^\S ]|  ", normal) else "normalizer"
        advice = "Where layout matters, as in code, use a byte-level tokenizer."
        remark = "Line breaks, tabs and runs of spaces never reach the model."
        return _Change(stage, False, Remedy(advice, SLICE_BY_OFFSETS.python), remark)
    return _Change("decoder", False, remark="The tokens do not record where the spaces were.")


def _normalized(exam: Exam, text: str, normal: str) -> _Change:
    lowercases = text != text.lower() and normal == normal.lower()
    if lowercases and exam.card.load_options.get("do_lower_case") and _is_cased(exam):
        remedy = set_options(exam, "Keep the case.", load={"do_lower_case": False})
        remark = "The text is lowercased, though the vocabulary is cased."
        return _Change("normalizer", True, remedy, remark)
    return _Change("normalizer", False, remark="The model never sees the difference.")


def _dropped(backend: Any, text: str) -> list[str]:
    """The characters, or those with a byte, for which the model gives no token at all."""
    splitter, model = backend.pre_tokenizer, backend.model
    if type(model).__name__ != "BPE" or model.unk_token or model.byte_fallback:
        return []

    def is_lost(character: str) -> bool:
        spelt = [w for w, _ in splitter.pre_tokenize_str(character)] if splitter else [character]
        return any(not model.tokenize(unit) for unit in "".join(spelt))

    return [each for each in sorted(set(text)) if is_lost(each)]


def _decoder_for(exam: Exam) -> str:
    if exam.card.is_byte_level:
        return "ByteLevel"
    return "WordPiece" if exam.card.algorithm == "WordPiece" else "Metaspace"


def _rewritten_words(exam: Exam) -> Iterator[Finding]:
    """A word tokenizer cannot decode, but its tokens should be the text's own."""
    for passage in exam.passages:
        for index, token in enumerate(passage.encoding.tokens):
            if token != passage.source(index):
                yield Finding(
                    "text-changed",
                    "note",
                    "The rules change the text",
                    f"In {passage.name}, {quote(passage.source(index))} becomes the token "
                    f"{quote(token)}, so the tokens are not all substrings of the text.",
                    Remedy(
                        "Slice the original by offsets.",
                        "pieces = [text[a:b] for a, b in tokenizer.encode(text).offsets]",
                    ),
                )
                return
