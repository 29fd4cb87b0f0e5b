"""IDs that another stack produced, held against the setup's own."""

import streamlit as st

from tokenizer_lib.doctor.divergence import Divergence, diverge
from tokenizer_lib.id_lists import parse_id_rows
from tokenizer_lib.phrases import counted
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.doctor.cards import evidence_html, verdict_html
from tokenizer_lib.ui.doctor.subject import PROBES, Subject
from tokenizer_lib.ui.notices import caption, escape, notice
from tokenizer_lib.ui.visitor import current


def show_pasted_ids(subject: Subject) -> None:
    if subject.kind == PROBES:
        notice("Pick Text, Batch or Chat above, and give it what the other stack was given.")
        return
    pasted = controls.text(
        "The IDs that another stack gave for this input",
        "doctor.ids",
        lines=True,
        height=80,
        placeholder="[15496, 995], a tensor print-out, JSON, or plain numbers",
    )
    if not (rows := parse_id_rows(pasted)):
        caption(
            "Paste them from llama.cpp, vLLM, transformers.js or your own port, then press "
            "Ctrl+Enter, to see where they part from these and why."
        )
        return

    def compute() -> tuple[int, Divergence]:
        for row, ids in enumerate(rows):
            if (found := diverge(subject.exam(), ids, row)).position is not None:
                break
        return row, found

    row, found = current().remember("doctor-divergence", (subject.key, pasted), compute)
    if found.position is None:
        total = len(subject.exam().output.ids)
        detail = f"All {sum(map(len, rows)):,} match"
        detail += f", in the first {len(rows):,} of {total:,} rows." if len(rows) < total else "."
        st.html(verdict_html("The same IDs", detail, "healthy"))
    else:
        headline = f"They part at index {found.position:,}" + f" of row {row + 1}" * (len(rows) > 1)
        detail = f"{counted(len(found.ours), 'ID')} here, {len(rows[row]):,} pasted"
        st.html(verdict_html(headline, detail, "warning"))
    reasons = "".join(f"<p>{escape(reason)}</p>" for reason in found.reasons)
    with st.container(key="doctor-effect-ids"):
        st.html(
            f'<section class="doctor-finding">{reasons}{evidence_html(found.evidence)}</section>'
        )
