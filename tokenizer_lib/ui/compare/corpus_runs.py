"""The visitor's corpus, and running each tokenizer over it with progress and a way to cancel."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import streamlit as st

from tokenizer_lib.analysis.corpus import CorpusReport, WordSample, analyse_corpus, sample_words
from tokenizer_lib.analysis.udhr import WIDELY_SPOKEN, translations
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.lazy import cached_property
from tokenizer_lib.tables import Table, read_table
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.compare.entries import Entry
from tokenizer_lib.ui.compare.uploads import kept_uploads
from tokenizer_lib.ui.notices import caption, code_span, notice
from tokenizer_lib.ui.visitor import current

Reports = dict[Entry, CorpusReport]


@dataclass
class Corpus:
    rows: list[str]
    results: dict[Entry, CorpusReport | str] = field(default_factory=dict)
    """A report, or why there is none."""
    is_cancelled: bool = False

    @cached_property
    def words(self) -> WordSample:
        return sample_words(self.rows)


def choose_corpus() -> Corpus:
    """The upload's chosen column, or a sample until there is an upload."""
    visitor = current()
    with controls.tucked("corpus", horizontal=True, vertical_alignment="center"):
        uploads = kept_uploads("Corpus", "corpus-file")
        table, header = _sample(), True
        if uploads.files:
            ((name, data),) = uploads.files
            if name.lower().endswith((".csv", ".tsv")):
                header = controls.toggle("Header row", "compare.header", True)
            read = partial(_read, data, name, header)
            table = visitor.remember("corpus-table", (uploads.identity, header), read)
        column = table.wordiest
        if len(table.columns) > 1:
            options = {"format_func": "Column: {}".format, "label_visibility": "collapsed"}
            column = controls.select(
                "Column", "compare.column", list(table.columns), column, width=240, **options
            )
    corpus = visitor.remember(
        "corpus",
        (uploads.identity, header, column),
        lambda: Corpus(list(filter(str.strip, table.columns[column]))),
    )
    if not corpus.rows:
        raise PlaygroundError(f"The column {column} has no text. Choose another.")
    empty = len(table) - len(corpus.rows)
    left_out = f", and {empty:,} empty ones left out" if empty else ""
    caption(f"{table.name}: {len(corpus.rows):,} rows{left_out}. {table.note}.")
    return corpus


@cache
def _sample() -> Table:
    rows = [article for code in WIDELY_SPOKEN for article in translations()[code].articles]
    name = f"A sample, the Declaration of Human Rights in {len(WIDELY_SPOKEN)} languages"
    return Table(name, {"text": rows}, "Upload a file to measure your own")


def _read(data: bytes, name: str, header: bool) -> Table:
    with st.spinner("Reading the file"):
        table = read_table(data, name, header=header)
    return Table(table.name, table.columns, f"Read as {table.note}")


def run_corpus(corpus: Corpus, entries: Sequence[Entry]) -> Reports:
    """The reports that are finished. Each is kept, so a new tokenizer costs only its own run."""
    corpus.results = {entry: corpus.results[entry] for entry in entries if entry in corpus.results}
    waiting = [entry for entry in entries if entry not in corpus.results]
    place = st.empty()
    if waiting and corpus.is_cancelled:
        with place.container(horizontal=True, vertical_alignment="center"):
            notice(f"Cancelled before {', '.join(entry.name for entry in waiting)}.")
            st.button("Go on", on_click=setattr, args=(corpus, "is_cancelled", False))
    elif waiting:
        with place.container(key="counting", horizontal=True, vertical_alignment="center"):
            progress = st.progress(0.0, "Counting")
            st.button("Cancel", on_click=setattr, args=(corpus, "is_cancelled", True))

        def show(number: int, done: int) -> None:
            label = f"{code_span(waiting[number].name)} row {done:,} of {len(corpus.rows):,}"
            progress.progress((number + done / len(corpus.rows)) / len(waiting), label)

        for number, entry in enumerate(waiting):
            try:
                corpus.results[entry] = analyse_corpus(
                    entry.tokenizer, corpus.rows, corpus.words, partial(show, number)
                )
            except PlaygroundError as error:
                corpus.results[entry] = f"{entry.name} is left out. {error}"
        place.empty()
    reports = {}
    for entry in entries:
        if isinstance(result := corpus.results.get(entry), str):
            notice(result, "warning")
        elif result:
            reports[entry] = result
    return reports
