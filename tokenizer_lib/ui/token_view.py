"""The text box and the token view, live or still."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import streamlit as st

from tokenizer_lib.document import Document
from tokenizer_lib.drawing.cells import LABELS, Style
from tokenizer_lib.drawing.pictures import encoding_html
from tokenizer_lib.drawing.text import line_html
from tokenizer_lib.drawing.window import draw_window
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.limits import MAX_TEXT_CHARACTERS
from tokenizer_lib.phrases import shortened
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.visitor import current, samples

_LARGEST_WINDOW = 8000
_DRAWN_WHOLE = 500
_CONTEXT_TOKENS = 40


def show_tokens(encoding: Encoding, **options: Any) -> None:
    """A still picture of a short encoding. Options are those of `encoding_html`."""
    st.html(encoding_html(encoding, **options))


def text_box(*, rows: int = 4) -> None:
    """The visitor's text. `visitor.text` follows every key; the page reruns after a pause."""
    data = {"rows": rows, "samples": samples(), "limit": MAX_TEXT_CHARACTERS}
    mount("text-box", "text-box", data, paused=lambda _: None)


def live_tokens(
    key: str, view: "TokenView", on_explain: Callable[[int], None] | None = None
) -> None:
    """Counts, tokens beside IDs, and the inspector. Only what is in view is drawn."""
    visitor = current()
    visitor.views[key] = view.answer
    card, settings = view.tokenizer.card, visitor.settings

    def restyle(style: dict[str, Any]) -> None:
        settings.update({f"tokens.{name}": style[name] for name in ("label", "whitespace")})

    data = {
        "view": key,
        "version": hash(
            (
                view.tokenizer.recipe.key,
                view.add_special,
                view.split_special,
                view.text,
                tuple(view.marks),
            )
        ),
        "followsText": view.text is None,
        "hasIds": view.tokenizer.has_ids,
        "maxLength": card.max_length,
        "canExplain": on_explain is not None,
        "style": asdict(chosen_style()),
    }
    mount("token-view", key, data, restyle=restyle, explain=on_explain or (lambda _: None))


def chosen_style() -> Style:
    settings = current().settings
    return _style(settings.get("tokens.label"), settings.get("tokens.whitespace"))


def _style(label: object, whitespace: object) -> Style:
    return Style(str(label) if label in LABELS else "text", whitespace is True)


@dataclass(frozen=True)
class TokenView:
    """Answers the token view's requests, on the visitor's text unless it is given its own."""

    tokenizer: Tokenizer
    add_special: bool = True
    split_special: bool | None = None
    text: str | None = None
    marks: Sequence[str] = ()

    def answer(self, text: str, request: dict[str, Any], memory: dict[str, Any]) -> dict[str, Any]:
        document = self._document(text if self.text is None else self.text, memory)
        if request["kind"] == "ids":
            ids = document.ids
            pieces = (token for piece in document.pieces for token in piece.encoding.tokens)
            return {"items": list(pieces) if ids is None else ids}
        if request["kind"] == "token":
            return {"token": _inspected(document, int(request["index"]))}
        return self._draw(document, request, memory)

    def _document(self, text: str, memory: dict[str, Any]) -> Document:
        source = (text, self)
        if memory.get("source") != source:
            # A text that was refused is not tried again for every scroll and hover.
            memory.update(source=source, refusal=None)
            try:
                memory["document"] = Document(
                    self.tokenizer,
                    text,
                    add_special_tokens=self.add_special,
                    split_special_tokens=self.split_special,
                    previous=None if self.marks else memory.get("document"),
                )
            except Exception as error:
                memory["refusal"] = error
        if memory["refusal"]:
            raise memory["refusal"]
        document: Document = memory["document"]
        return document

    def _draw(
        self, document: Document, request: dict[str, Any], memory: dict[str, Any]
    ) -> dict[str, Any]:
        first, size = int(request["first"]), min(int(request["size"]), _LARGEST_WINDOW)
        if len(document) <= _DRAWN_WHOLE:
            size = _DRAWN_WHOLE
        focus = None
        if request.get("caret") is not None:
            focus = document.token_at(int(request["caret"]))
            is_near_end = focus > first + size - _CONTEXT_TOKENS and first + size < len(document)
            if is_near_end or not first <= focus < first + size + _CONTEXT_TOKENS:
                first = focus - size // 2
        style = _style(request.get("label"), request.get("whitespace"))
        window = draw_window(document, first, size, style, self.marks)
        old = [] if request.get("fresh") else memory.get("cells", [])
        memory["cells"] = cells = window.cells
        front = _shared_run(old, cells)
        back = _shared_run(old[front:][::-1], cells[front:][::-1])
        return {
            "counts": vars(document.counts),
            "asked": max(0, min(first, len(document) - size)),
            "first": window.first,
            "focus": focus,
            "keep": [front, back],
            "html": "".join(cells[front : len(cells) - back]),
        }


def _shared_run(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))


def _inspected(document: Document, index: int) -> dict[str, Any] | None:
    if not 0 <= index < len(document):
        return None
    record = document.record(index)
    number, within = document.locate(index)
    encoding = document.pieces[number].encoding
    position = document.character_starts[number] + int(encoding.spans[within, 0])
    return record | {
        "piece": line_html(record["piece"], 80),
        "text": None,
        "bytes": shortened(record["bytes"], 47),
        "position": position,
        "inserted": encoding.is_inserted(within),
    }
