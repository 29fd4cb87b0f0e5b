"""The small pieces of HTML that steps are drawn with.

All of a trace's steps are drawn at once, and `explain-steps.js` shows one by `data-` attributes.
"""

from collections.abc import Iterable, Sequence

import regex

from tokenizer_lib.drawing.cells import COLOURS
from tokenizer_lib.drawing.text import line_html
from tokenizer_lib.explain.records import Piece
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui.notices import escape

_STRAY_BYTES = regex.compile("([\udc80-\udcff]+)")
_LONGEST_LABEL = 200


def inline(text: str) -> str:
    return line_html(text, _LONGEST_LABEL)


def quoted(text: str) -> str:
    return f'<bdi class="tokens">{inline(text)}</bdi>'


def label(tokenizer: Tokenizer, piece: Piece) -> str:
    """The raw piece, unless byte-level spelling garbles it: then its text, and stray bytes."""
    is_byte_level = tokenizer.card.is_byte_level
    if piece.id is None or not is_byte_level or tokenizer.piece_bytes(piece.id).isascii():
        return inline(piece.piece)
    runs = _STRAY_BYTES.split(tokenizer.piece_bytes(piece.id).decode(errors="surrogateescape"))
    return "".join(
        f"<small>{run.encode(errors='surrogateescape').hex(' ').upper()}</small>"
        if index % 2
        else inline(run)
        for index, run in enumerate(runs)
    )


def chip(tokenizer: Tokenizer, piece: Piece, hue: int | None = None, when: str = "") -> str:
    """With no `hue` it is grey. `when` holds attributes from `during`."""
    kind = "" if piece.id is None else tokenizer.kinds.get(piece.id, "")
    colour = "plain" if hue is None else f"c{hue % COLOURS}"
    identity = "" if piece.id is None else f' data-id="{piece.id}"'
    title = escape(piece.piece[:80]) + ("" if piece.id is None else f" · ID {piece.id}")
    return (
        f'<span class="t chip {kind} {colour}" title="{title}"{identity}{when}>'
        f"{label(tokenizer, piece)}</span>"
    )


def chips(tokenizer: Tokenizer, pieces: Iterable[Piece], *, with_ids: bool = False) -> str:
    cells = "".join(chip(tokenizer, piece, hue) for hue, piece in enumerate(pieces))
    return f'<span class="tokens row{" with-ids" * with_ids}">{cells}</span>'


def mention(tokenizer: Tokenizer, piece: Piece) -> str:
    """A piece within a sentence."""
    return f'<span class="tokens">{chip(tokenizer, piece)}</span>'


def during(first: int, stop: int | None = None) -> str:
    """Attributes for an element that exists from step `first`, and only until `stop`."""
    return f' data-from="{first}"' + ("" if stop is None else f' data-until="{stop}"')


def lit(*steps: int) -> str:
    """Attributes for an element that is highlighted at these steps."""
    return f' data-lit="{" ".join(map(str, steps))}"'


def stepper(sentences: Sequence[str], picture: str) -> str:
    """A slider with a sentence for each step from 0 on, above the picture that they tell of."""
    told = "".join(f"<p{during(n, n + 1)}>{each}</p>" for n, each in enumerate(sentences))
    controls = (
        '<div class="bar stepping">'
        '<button type="button" data-move="-Infinity">Start</button>'
        '<button type="button" data-move="-1">Back</button>'
        '<button type="button" data-move="1">Forward</button>'
        f'<input type="range" min="0" max="{len(sentences) - 1}" aria-label="Step">'
        '<output data-testid="step"></output></div>'
    )
    return f'{controls}<div class="told" role="status" data-testid="told">{told}</div>{picture}'


def table(name: str, heads: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]]) -> str:
    """Each row is its attributes and its cells' HTML."""
    head = "".join(f"<th>{each}</th>" for each in heads)
    body = "".join(f"<tr{when}><td>{'</td><td>'.join(cells)}</td></tr>" for when, cells in rows)
    return scrolling(
        name, f'<table class="facts"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )


def scrolling(name: str, content: str) -> str:
    return f'<div class="scrolling" tabindex="0" role="group" aria-label="{name}">{content}</div>'


def note(message: str, tone: str = "note") -> str:
    return f'<div class="notice {tone}">{escape(message)}</div>'
