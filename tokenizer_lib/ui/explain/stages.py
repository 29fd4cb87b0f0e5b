"""The pipeline, stage by stage."""

from collections.abc import Sequence

from tokenizer_lib.drawing.text import text_html
from tokenizer_lib.explain import Explanation
from tokenizer_lib.explain.records import Change, Piece, Pieces, Stage
from tokenizer_lib.phrases import counted
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui.explain import marks
from tokenizer_lib.ui.explain.marks import inline
from tokenizer_lib.ui.explain.words import word_buttons
from tokenizer_lib.ui.notices import escape

_LISTED_CHANGES = 40


def pipeline_html(tokenizer: Tokenizer, explanation: Explanation, start: int, chosen: int) -> str:
    rows = []
    if explanation.stages:
        added, normalizer, splitter = explanation.stages
        rows = [_added(added), _normalized(normalizer), _split(splitter)]
    count = sum(len(word.trace.tokens) for word in explanation.words)
    finding = f"Makes {counted(count, 'token')}."
    words = word_buttons(tokenizer, explanation, start, chosen)
    rows.append(_row("Model", [explanation.model], finding, words))
    if explanation.stages or explanation.before or explanation.after:
        rows.append(_post_processed(tokenizer, explanation))
    if explanation.decoded is not None:
        rows.append(_decoded(explanation, explanation.decoded))
    remark = "" if explanation.stages else marks.note("It has no stages that can be told apart.")
    return f'<ol class="stages">{"".join(rows)}</ol>{remark}'


def _row(name: str, parts: Sequence[str], finding: str, output: str = "") -> str:
    """`finding` and `output` are HTML. A part's settings fold away."""
    names = escape(", ".join(part.partition("(")[0] for part in parts))
    if any("(" in part for part in parts):
        settings = "".join(f"<code>{escape(part)}</code>" for part in parts)
        names = f"<details><summary>{names}</summary>{settings}</details>"
    return (
        f'<li data-testid="stage"><div><b>{name}</b><div class="quiet">{names}</div></div>'
        f"<div><p>{finding}</p>{output}</div></li>"
    )


def _stretches(stage: Stage) -> str:
    cells = "".join(
        f'<span class="t chip {"special" if is_added else "plain"}">{inline(text)}</span>'
        for text, is_added in stage.output
    )
    return marks.scrolling(stage.name, f'<div class="tokens">{cells}</div>')


def _text(name: str, stretches: Sequence[tuple[str, bool]]) -> str:
    cells = "".join(
        f'<span class="t special">{inline(text)}</span>' if is_added else text_html(text)
        for text, is_added in stretches
    )
    return marks.scrolling(name, f'<div class="tokens flowing">{cells}</div>')


def _added(stage: Stage) -> str:
    count = sum(is_added for _, is_added in stage.output)
    if not count:
        return _row(stage.name, stage.parts, "None is in this text.")
    finding = f"Takes out {counted(count, 'token')}, which the later stages leave alone."
    return _row(stage.name, stage.parts, finding, _text(stage.name, stage.output))


def _normalized(stage: Stage) -> str:
    if not stage.parts:
        return _row(stage.name, (), "There is none, so the text stays as it is.")
    listed = " ".join(map(_change, stage.changes[:_LISTED_CHANGES]))
    more = len(stage.changes) - _LISTED_CHANGES
    finding = f"Changes {listed}" if listed else "Changes no character within this text."
    finding += f" and {more:,} more" * (more > 0)
    return _row(stage.name, stage.parts, finding, _text(stage.name, stage.output))


def _change(change: Change) -> str:
    before = marks.quoted(change.before) if change.before else "adds"
    after = marks.quoted(change.after) if change.after else "nothing"
    times = f" ×{change.times}" * (change.times > 1)
    return f'<span class="change">{before} {"→ " * bool(change.before)}{after}{times}</span>'


def _split(stage: Stage) -> str:
    if not stage.parts:
        return _row(stage.name, (), "There is none, so the model takes the text whole.")
    finding = f"Cuts it into {counted(len(stage.output), 'word')}. No token spans two of them."
    return _row(stage.name, stage.parts, finding, _stretches(stage))


def _post_processed(tokenizer: Tokenizer, explanation: Explanation) -> str:
    def named(pieces: Pieces, place: str) -> list[str]:
        return [f"{_mentions(tokenizer, pieces)} {place}"] if pieces else []

    added = named(explanation.before, "before") + named(explanation.after, "after")
    finding = f"Adds {' and '.join(added)}." if added else "Adds no tokens."
    ids = ", ".join(str(piece.id) for piece in explanation.pieces)
    output = marks.scrolling("IDs", f'<div class="tokens flowing">[{ids}]</div>')
    return _row("Post-processor", explanation.post_processor, finding, output)


def _mentions(tokenizer: Tokenizer, pieces: Sequence[Piece]) -> str:
    return "".join(marks.mention(tokenizer, piece) for piece in pieces)


def _decoded(explanation: Explanation, decoded: str) -> str:
    if decoded == explanation.text:
        return _row("Decoder", explanation.decoder, "Turns the IDs back into exactly this text.")
    output = _text("Decoded text", [(decoded, False)])
    return _row("Decoder", explanation.decoder, "Turns the IDs into a text that differs.", output)
