"""Messages, and the ways to show a user's text without Markdown taking it for markup."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from tokenizer_lib.errors import PlaygroundError

Tone = Literal["error", "warning", "note"]


def escape(text: str) -> str:
    """Any text, lone surrogates too, as HTML."""
    return html.escape(text.encode(errors="backslashreplace").decode())


def notice(message: str, tone: Tone = "note") -> None:
    """Plain text in a coloured box. Unlike `st.error`, it reads no Markdown."""
    role = "alert" if tone == "error" else "status"
    st.html(f'<div class="notice {tone}" role="{role}">{escape(message)}</div>')


def caption(message: str) -> None:
    """Plain, quiet text that keeps its contrast."""
    st.html(f'<p class="caption">{escape(message)}</p>')


def figures(*items: tuple[str, str]) -> None:
    """A row of headline figures, each a value and its label."""
    cells = "".join(f"<div><b>{escape(v)}</b> <span>{escape(k)}</span></div>" for v, k in items)
    st.html(f'<div class="figures">{cells}</div>')


def code_span(text: str) -> str:
    """The one way to put a user's text in a Streamlit label, which is always Markdown."""
    shown = "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
    fence = "`" * (1 + max(map(len, re.findall("`+", shown)), default=0))
    return f"{fence} {shown} {fence}"


@contextmanager
def errors_shown() -> Iterator[None]:
    """End the block with a message if it raises `PlaygroundError`, and go on with the page."""
    try:
        yield
    except PlaygroundError as error:
        notice(str(error), "error")
