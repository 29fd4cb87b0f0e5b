"""Two tokenizers side by side: where their IDs part, and what differs in their make-up."""

from collections.abc import Sequence

import streamlit as st

from tokenizer_lib import catalog
from tokenizer_lib.doctor.comparison import Comparison, Difference, Entry, compare
from tokenizer_lib.doctor.findings import listed, quote, side_by_side, visible
from tokenizer_lib.doctor.passages import sources
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.exports import csv_bytes
from tokenizer_lib.phrases import counted, shortened
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.doctor.cards import evidence_html, piece_html, verdict_html
from tokenizer_lib.ui.doctor.subject import Subject
from tokenizer_lib.ui.export_panel import download
from tokenizer_lib.ui.notices import caption, escape, figures
from tokenizer_lib.ui.picker import open_with_progress, pick_one
from tokenizer_lib.ui.visitor import current

_MOST_ROWS = 100
_LONGEST_VALUE = 300


def show_other_tokenizer(subject: Subject) -> None:
    with controls.tucked("doctor-other", horizontal=True, vertical_alignment="bottom"):
        spec = pick_one("Compare with", "doctor.other", "FacebookAI/roberta-base")
        revision = controls.text(
            "At revision", "doctor.revision", placeholder="branch, tag or commit", width=220
        ).strip()
    label = catalog.label(spec)
    if revision:
        repository = spec.partition("@")[0]
        spec, label = f"{repository}@{revision}", f"{catalog.label(repository)} at {revision}"
    other = open_with_progress(current().source(spec))
    labels = catalog.label(subject.setup.tokenizer), label
    if labels[0] == labels[1]:
        labels = "with your options", "as published"
    show_comparison(subject, other, labels)


def show_comparison(subject: Subject, other: Tokenizer, labels: tuple[str, str]) -> None:
    def compute() -> Comparison:
        texts = [source.text for source, _ in zip(sources(subject.setup), range(200), strict=False)]
        with st.spinner("Comparing"):
            return compare(subject.tokenizer, other, texts)

    found = current().remember("doctor-comparison", (subject.key, other.recipe.key), compute)
    st.html(verdict_html(*_verdict(found)))
    changes = {"added": found.added, "removed": found.removed, "renumbered": found.renumbered}
    if any(changes.values()):
        figures(*((f"{len(entries):,}", f"entries {name}") for name, entries in changes.items()))
    if found.probes:
        probes = "".join(_probe_html(*pair, labels) for pair in found.probes)
        st.html(f'<div class="doctor-probes">{probes}</div>')
    parts = [
        _section("Settings", found.settings, labels),
        _section("Pipeline", found.pipeline, labels),
        _section("Special and added tokens", found.special_tokens, labels),
        _template_html(found.template, labels),
        *(_entries(f"Entries {name}", entries, labels) for name, entries in changes.items()),
    ]
    if any(parts):
        st.html(f'<div class="doctor-parts">{"".join(parts)}</div>')
    if any(changes.values()):
        download(
            "Download the entries that differ",
            lambda: csv_bytes(
                {"change": name, **entry._asdict()}
                for name, entries in changes.items()
                for entry in entries
            ),
            "entries.csv",
        )
    if not found.probes and not found.is_same:
        caption("Your texts, the built-in probes and the entries that differ were all tried.")


def _verdict(found: Comparison) -> tuple[str, str, str]:
    if found.is_same:
        return "No difference", "in settings, pipeline, tokens, template or entries", "healthy"
    if not found.probes:
        return "The same IDs", "on every text tried, though the files differ", "healthy"
    return "Other IDs", "The shortest texts that show it are below.", "warning"


def _probe_html(first: Encoding, second: Encoding, labels: tuple[str, str]) -> str:
    title = quote(first.text) if first.text else "An empty text, with special tokens"
    if first.ids is None or second.ids is None:
        spelt = (escape(listed(list(map(quote, each.tokens)), 12)) for each in (first, second))
        rows = "".join(
            f"<span>{escape(label)}</span><code>{next(spelt)}</code>" for label in labels
        )
        tokens = f'<div class="doctor-evidence">{rows}</div>'
    else:
        sides = (labels[0], first.tokenizer, first.ids), (labels[1], second.tokenizer, second.ids)
        tokens = evidence_html(side_by_side(*sides))
    return f"<div><b><bdi>{escape(title)}</bdi></b>{tokens}</div>"


def _folded(title: str, count: str, body: str, is_open: bool) -> str:
    summary = f"<summary><b>{title}</b> <span>{count}</span></summary>"
    return f"<details{' open' * is_open}>{summary}{body}</details>"


def _table(title: str, rows: list[list[str]], total: int, labels: tuple[str, str]) -> str:
    head = "".join(f'<th scope="col">{escape(each)}</th>' for each in ("name", *labels))
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    more = f'<p class="caption">The first {len(rows)} are shown.</p>' * (total > len(rows))
    table = f'<table class="facts tokens"><tr>{head}</tr>{body}</table>{more}'
    return _folded(title, f"{total:,}", table, total <= 12) if rows else ""


def _section(title: str, differences: Sequence[Difference], labels: tuple[str, str]) -> str:
    def cell(value: str | None) -> str:
        if value is None:
            return "—"
        return escape(visible(shortened(value, _LONGEST_VALUE)))

    rows = [list(map(cell, difference)) for difference in differences[:_MOST_ROWS]]
    return _table(title, rows, len(differences), labels)


def _entries(title: str, entries: Sequence[Entry], labels: tuple[str, str]) -> str:
    rows = [
        [piece_html(piece), *("—" if each is None else str(each) for each in ids)]
        for piece, *ids in entries[:_MOST_ROWS]
    ]
    return _table(title, rows, len(entries), labels)


def _template_html(lines: Sequence[str], labels: tuple[str, str]) -> str:
    if not lines:
        return ""
    tags = {"+": "ins", "-": "del"}
    shown = "".join(
        "<{0}>{1}</{0}>".format(tags.get(line[:1], "span"), escape(line[:1_000]))
        for line in [f"- {labels[0]}", f"+ {labels[1]}", *lines[:400]]
    )
    changed = counted(sum(line[:1] in tags for line in lines), "line")
    return _folded("Chat template", changed, f'<div class="doctor-diff">{shown}</div>', True)
