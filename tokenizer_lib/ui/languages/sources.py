"""Where the parallel text comes from: the declaration, the keyboard or an upload."""

from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tokenizer_lib.analysis.languages import ParallelText, declaration
from tokenizer_lib.analysis.parallel_files import likely_baseline, read_languages, text_columns
from tokenizer_lib.analysis.udhr import ENGLISH, WIDELY_SPOKEN
from tokenizer_lib.errors import InputError
from tokenizer_lib.limits import MAX_TYPED_LANGUAGES, MAX_UPLOADED_LANGUAGES, check_limit
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.compare.uploads import kept_uploads
from tokenizer_lib.ui.notices import notice
from tokenizer_lib.ui.visitor import current

_TYPED_EXAMPLES = (ENGLISH, "hin", "cmn_hans")


@dataclass(frozen=True)
class Source:
    text: ParallelText
    languages: list[str]
    """Those to chart."""
    usual_baseline: str
    row_noun: str = "Row"
    by_script: bool = False
    credit: str = "Your own parallel text."


def from_declaration(bar: DeltaGenerator) -> Source:
    text = declaration()
    codes = sorted(text.rows, key=text.name)
    with bar:
        with st.popover("Add languages"), st.container(width=560):
            chosen = controls.multiselect(
                "Languages",
                "languages.chosen",
                codes,
                WIDELY_SPOKEN,
                format_func=text.name,
                placeholder="Search by name",
                select_all=False,
            )
        shows_all = controls.toggle(f"All {len(codes)}, by script", "languages.all")
    credit = "Universal Declaration of Human Rights."
    return Source(text, codes if shows_all else chosen, ENGLISH, "Article", shows_all, credit)


def from_keyboard(bar: DeltaGenerator) -> Source | None:
    shipped = declaration()
    with bar:
        st.text("Languages")
        options = {"label_visibility": "collapsed", "width": 130}
        count = controls.number(
            "Languages", "languages.count", 3, 2, MAX_TYPED_LANGUAGES, **options
        )
    rows: dict[str, list[str]] = {}
    typed = []
    for index, column in enumerate(controls.tucked("typed").columns(count)):
        code, number = (*_TYPED_EXAMPLES[index:], None)[0], index + 1
        with column:
            name = controls.text(
                f"Name of language {number}",
                f"languages.name{number}",
                shipped.name(code) if code else "",
                placeholder=f"Language {number}",
                label_visibility="collapsed",
                max_chars=60,
            )
            text = controls.text(
                f"Text of language {number}",
                f"languages.text{number}",
                shipped.rows[code][2] if code else "",
                lines=True,
                placeholder="The same text, a sentence a line",
                label_visibility="collapsed",
            )
        typed.append((name.strip() or f"Language {number}", text))
    for name, text in typed:
        if name in rows:
            raise InputError(f"Two languages are named {name}. Give each its own name.")
        if text.strip():
            rows[name] = list(filter(str.strip, text.split("\n")))
    if len(rows) < 2:
        notice("Type the same text in at least two languages, then press Ctrl+Enter.")
        return None
    parallel = current().remember("typed-languages", tuple(typed), lambda: ParallelText(rows))
    return Source(parallel, list(rows), likely_baseline(rows))


def from_upload(bar: DeltaGenerator) -> Source | None:
    visitor = current()
    with controls.tucked("parallel-files"):
        uploads = kept_uploads("Parallel text", "parallel-files", several=True)
    if not uploads.files:
        notice(
            "Upload one table with a column a language, or one file a language with the same "
            "rows in each."
        )
        return None
    with st.spinner("Reading"):
        read = partial(read_languages, uploads.files)
        columns = visitor.remember("uploaded-columns", uploads.identity, read)
    with bar, st.popover("Choose languages"), st.container(width=560):
        usual = text_columns(columns)
        chosen = controls.multiselect("Languages", "languages.columns", list(columns), usual)
    if len(chosen) < 2:
        notice("Choose at least two languages.")
        return None
    check_limit(len(chosen), MAX_UPLOADED_LANGUAGES, "The upload", "languages")
    parallel = visitor.remember(
        "uploaded-languages",
        (uploads.identity, *chosen),
        lambda: ParallelText({name: columns[name] for name in chosen}),
    )
    return Source(parallel, chosen, likely_baseline(chosen))


SOURCES = {"Declaration": from_declaration, "Type": from_keyboard, "Upload": from_upload}
