"""The stages of the subword libraries, and the words that each hands to its model."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise, starmap, zip_longest
from typing import Any, NamedTuple

import regex

from tokenizer_lib.backends import cuts
from tokenizer_lib.encoding import Encoding, Kind, Span
from tokenizer_lib.explain.models import model_of
from tokenizer_lib.explain.records import (
    Change,
    Explanation,
    Piece,
    Pieces,
    Reason,
    RuleTrace,
    Stage,
    Untraced,
    Word,
)
from tokenizer_lib.explain.unigram import locate

ADDED, NORMALIZER, PRE_TOKENIZER = "Added tokens", "Normalizer", "Pre-tokenizer"
_AS_ADDED = (Reason("Added token", "It is matched whole in the text, before the model runs."),)
# Runs of whitespace and graphemes: normalizers work within these.
_UNIT = regex.compile(r"\s+|\X")


class _Stretch(NamedTuple):
    """What the model is handed, and how many of the library's tokens come of it."""

    text: str
    size: int
    is_added: bool = False
    span: Span | None = None


def library_pieces(encoding: Encoding) -> Pieces:
    return tuple(starmap(Piece, zip_longest(encoding.tokens, encoding.ids or ())))


def explain_huggingface(tokenizer: Any, encoding: Encoding) -> Explanation:
    from tokenizer_lib.backends.splits import splits_by_stage

    backend, text = tokenizer.backend, encoding.text
    by_stage = splits_by_stage(tokenizer, text)
    normalized, last = by_stage[0], by_stage[-1]
    sizes = Counter(backend.encode(text, add_special_tokens=False).word_ids)
    stretches = [_Stretch(s.text, sizes[n], s.is_added, s.span) for n, s in enumerate(last)]
    raw = _around(text, [split.span for split in normalized if split.is_added])
    normalize = backend.normalizer.normalize_str if backend.normalizer else str
    stages = (
        _added_stage(len(backend.get_added_tokens_decoder()), raw),
        Stage(
            NORMALIZER,
            _names(backend.normalizer),
            tuple((split.text, split.is_added) for split in normalized),
            _changes([part for part, is_added in raw if not is_added], normalize),
        ),
        Stage(PRE_TOKENIZER, _names(backend.pre_tokenizer), _output(stretches)),
    )
    return replace(
        _traced(encoding, stages, stretches),
        post_processor=_names(backend.post_processor),
        decoder=_names(backend.decoder),
    )


def explain_tiktoken(tokenizer: Any, encoding: Encoding) -> Explanation:
    text, ids = encoding.text, encoding.ids or []
    special = [n for n, each in enumerate(ids) if each in tokenizer.kinds]
    raw = _around(text, [encoding.offsets[n] for n in special])
    words = [
        (word, is_added)
        for part, is_added in raw
        for word in ([part] if is_added else regex.findall(tokenizer.pattern, part))
    ]
    token_ends = accumulate(len(tokenizer.piece_bytes(each)) for each in ids)
    tokens_by = {0: 0} | {end: count for count, end in enumerate(token_ends, 1)}
    edges = [tokens_by.get(end, 0) for end in accumulate(len(word.encode()) for word, _ in words)]
    stretches = [
        _Stretch(word, max(0, end - start), is_added)
        for (word, is_added), (start, end) in zip(words, pairwise([0, *edges]), strict=True)
    ]
    stages = (
        _added_stage(len(tokenizer.kinds), raw),
        Stage(NORMALIZER),
        Stage(PRE_TOKENIZER, (f"Split(pattern={tokenizer.pattern})",), tuple(words)),
    )
    return replace(_traced(encoding, stages, stretches), decoder=("Join the bytes",))


def explain_sentencepiece(tokenizer: Any, encoding: Encoding) -> Explanation:
    text, rules = encoding.text, tokenizer.proto.normalizer_spec
    normalized = tokenizer.processor.normalize(text)
    body = range(encoding.inserted[0], len(encoding) - encoding.inserted[1])
    added = [encoding.offsets[n] for n in body if encoding.kind(n) is Kind.ADDED]
    switches = ("add_dummy_prefix", "remove_extra_whitespaces", "escape_whitespaces")
    stages = (
        _added_stage(Counter(tokenizer.kinds.values())[Kind.ADDED], _around(text, added)),
        Stage(
            NORMALIZER,
            (rules.name or "Own rules", *(name for name in switches if getattr(rules, name))),
            ((normalized, False),),
            _changes([text], tokenizer.processor.normalize),
        ),
        Stage(PRE_TOKENIZER),
    )
    stretches = [_Stretch(normalized, len(body))] if normalized else []
    return replace(
        _traced(encoding, stages, stretches),
        post_processor=tuple(name for name, is_on in tokenizer.card.load_options.items() if is_on),
        decoder=("Join the pieces, with ▁ as a space",),
    )


def _traced(encoding: Encoding, stages: tuple[Stage, ...], found: list[_Stretch]) -> Explanation:
    tokenizer, text = encoding.tokenizer, encoding.text
    model = model_of(tokenizer)
    pieces, spans = library_pieces(encoding), encoding.spans.tolist()
    first, stop = encoding.inserted[0], len(encoding) - encoding.inserted[1]
    before, after = pieces[:first], pieces[stop:]
    words = []
    if sum(stretch.size for stretch in found) != stop - first:
        # Only a model that is random, or a call that the class customises, comes to this.
        words.append(Word(text, (0, len(text)), Untraced(model.why_not, pieces[first:stop])))
        found = []
    trace = cache(model.trace)
    for whole in found:
        parts = [whole]
        if model.stand_ins is not None and not whole.is_added:
            parts = list(_parts(whole, pieces[first : first + whole.size], encoding))
        for part in parts:
            expected = pieces[first : first + part.size]
            span = (spans[first][0], spans[first + part.size - 1][1]) if expected else part.span
            is_added = part.is_added and len(expected) == 1
            steps = RuleTrace(_AS_ADDED, expected) if is_added else trace(part.text, expected)
            words.append(Word(part.text, span or (0, 0), steps, is_added))
            first += part.size
    return Explanation(
        text,
        stages,
        tokenizer.card.algorithm,
        tuple(words),
        before=before,
        after=after,
        decoded=tokenizer.decode(encoding.ids or []),
    )


def _parts(whole: _Stretch, tokens: Pieces, encoding: Encoding) -> Iterator[_Stretch]:
    """A model with no pre-tokenizer takes the text whole. Cut it into words, to read the steps.

    No merge and no best path crosses the end of a token, so the steps stay the same.
    """
    tokenizer = encoding.tokenizer
    # SentencePiece finds its added tokens within the model.
    own = tokenizer.kinds if tokenizer.card.library == "SentencePiece" else {}
    added = {n for n, token in enumerate(tokens) if own.get(token.id or 0) is Kind.ADDED}
    starts = {0: 0}
    for index, (start, end) in locate(
        whole.text, tokens, model_of(tokenizer).stand_ins or ()
    ).items():
        if index in added:
            starts |= {index: start, index + 1: end}
        elif index and whole.text[start] == "▁" and whole.text[start - 1] != "▁":
            starts[index] = start
    edges = [*(each for each in starts.items() if each[0] < len(tokens) or not each[0])]
    for (index, start), (later, end) in pairwise([*edges, (len(tokens), len(whole.text))]):
        yield _Stretch(whole.text[start:end], later - index, index in added, whole.span)


def _around(text: str, added: Sequence[Span]) -> list[tuple[str, bool]]:
    """The text in stretches, each with whether it is one of the `added` spans."""
    edges = [0, *(edge for span in added for edge in span), len(text)]
    return [(text[a:b], n % 2 == 1) for n, (a, b) in enumerate(pairwise(edges)) if a < b]


def _added_stage(count: int, output: list[tuple[str, bool]]) -> Stage:
    return Stage(ADDED, (f"{count:,} to look for",) if count else (), tuple(output))


def _output(stretches: list[_Stretch]) -> tuple[tuple[str, bool], ...]:
    return tuple((stretch.text, stretch.is_added) for stretch in stretches)


def _changes(parts: list[str], normalize: Callable[[str], str]) -> tuple[Change, ...]:
    """What each character becomes between two others, and what is done to the ends."""
    frame = normalize("0")
    lead, _, tail = frame.partition("0")
    changes = [Change("", added, len(parts)) for added in (lead, tail) if added and parts]
    for unit, count in Counter(unit for part in parts for unit in _UNIT.findall(part)).items():
        after = normalize(f"0{unit}0").removeprefix(lead + "0").removesuffix("0" + tail)
        if after != unit:
            changes.append(Change(unit, after, count))
    return tuple(changes)


def _names(component: Any) -> tuple[str, ...]:
    """Each part of a `tokenizers` component, with those of its settings that are short."""

    def name(settings: dict[str, Any]) -> str:
        kind = settings.pop("type")
        if pattern := settings.get("pattern"):
            settings["pattern"] = next(iter(pattern.values()))
        shown = [
            f"{key}={value!r}" if key != "pattern" else f"pattern={value}"
            for key, value in settings.items()
            if isinstance(value, bool | int | str) and key != "precompiled_charsmap"
        ]
        return f"{kind}({', '.join(shown)})" if shown else str(kind)

    return tuple(map(name, cuts.stages(component)))
