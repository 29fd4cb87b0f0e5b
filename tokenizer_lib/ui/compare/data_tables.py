"""Tables as HTML, which scales for a projector and reads no Markdown, each with its CSV."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from tokenizer_lib.drawing.text import text_html
from tokenizer_lib.exports import csv_bytes
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.export_panel import download
from tokenizer_lib.ui.navigation import HOME, go_to
from tokenizer_lib.ui.notices import escape
from tokenizer_lib.ui.visitor import current

Row = Mapping[str, Any]
Formats = Mapping[str, Callable[[Any], str]]
_SHOWN_CHARACTERS = 90


def show_table(rows: Sequence[Row], name: str, formats: Formats | None = None) -> None:
    """Rows whose `Caveat` is filled stand out. The CSV holds the values unrounded."""
    st.html(_table_html(rows, name, formats or {}))
    _download(rows, name)


def show_linked_table(rows: Sequence[Row], name: str, spec: str) -> None:
    """A click on the text in a row's first column opens it on the first page, with `spec`."""
    visitor = current()

    def open_row(index: object) -> None:
        if isinstance(index, int) and 0 <= index < len(rows):
            visitor.choose(spec)
            visitor.replace_text(next(iter(rows[index].values())))
            go_to(HOME)

    mount("compare-links", name, {"html": _table_html(rows, name, {}, linked=True)}, open=open_row)
    _download(rows, name)


def _download(rows: Sequence[Row], name: str) -> None:
    download("CSV", lambda: csv_bytes(rows), f"{name}.csv", key=f"{name}-csv")


def _table_html(rows: Sequence[Row], name: str, formats: Formats, linked: bool = False) -> str:
    columns = [each for each in rows[0] if each != "Caveat" or any(row[each] for row in rows)]
    kinds = {
        each: "words" if any(isinstance(row[each], str) for row in rows) else "number"
        for each in columns
    }

    def cell(index: int, column: str) -> str:
        value = rows[index][column]
        if linked and column == columns[0]:
            shown = text_html(re.sub("^ ", "␣", value[:_SHOWN_CHARACTERS])).replace("\n", "")
            body = f'<button value="{index}" dir="auto">{shown}</button>'
        elif value is None:
            body = "–"
        elif column in formats:
            body = escape(formats[column](value))
        elif column == "Caveat":
            body = value and f"<em>⚠ {escape(value)}</em>"
        else:
            body = escape(value) if isinstance(value, str) else f"{value:,}"
        return f'<td class="{kinds[column]}">{body}</td>'

    head = "".join(f'<th class="{kinds[each]}">{escape(each)}</th>' for each in columns)
    body = "".join(
        f"<tr>{''.join(cell(index, each) for each in columns)}</tr>" for index in range(len(rows))
    )
    return (
        f'<div class="data-table{" linked" * linked}" tabindex="0" role="region" '
        f'aria-label="{name.replace("-", " ")}"><table class="facts">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
