"""Edit the config files, see what that does, and take the result away."""

from dataclasses import replace
from functools import partial

import streamlit as st

from tokenizer_lib import catalog
from tokenizer_lib.backends.archives import packed
from tokenizer_lib.doctor.diagnosis import findings_of
from tokenizer_lib.doctor.editing import CONFIG, PIPELINE, editable_texts, edited_files
from tokenizer_lib.doctor.effects import Effect, effect_of
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Finding, listed
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.recipes import Files, Recipe
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.doctor.cards import effect_html
from tokenizer_lib.ui.doctor.comparison_view import show_comparison
from tokenizer_lib.ui.doctor.findings_view import findings_for, show_finding
from tokenizer_lib.ui.doctor.subject import Subject, take_over
from tokenizer_lib.ui.export_panel import download
from tokenizer_lib.ui.notices import caption, notice
from tokenizer_lib.ui.picker import open_with_progress
from tokenizer_lib.ui.visitor import current

_KEYS = {CONFIG: "doctor.config", PIPELINE: "doctor.pipeline"}
_OWNER = "doctor.edits_of"
_LABELS = {CONFIG: CONFIG, PIPELINE: f"{PIPELINE}, less its vocabulary"}


def show_editor(subject: Subject) -> None:
    visitor, tokenizer = current(), subject.tokenizer
    originals = visitor.remember(
        "doctor-originals", tokenizer.recipe.key, lambda: editable_texts(tokenizer)
    )
    # Edits belong to the tokenizer that they were made on.
    if visitor.settings.setdefault(_OWNER, tokenizer.spec) != tokenizer.spec:
        _discard()
    left, right = st.columns(2, gap="medium")
    with left, st.container(key="doctor-editor"):
        name = controls.segments(
            "File", "doctor.file", list(originals), label_visibility="collapsed"
        )
        controls.text(
            _LABELS[name],
            _KEYS[name],
            originals[name],
            lines=True,
            height=340,
            label_visibility="collapsed",
        )
    stored = {name: visitor.settings.get(_KEYS[name]) for name in originals}
    texts = originals | {
        name: str(text) for name, text in stored.items() if controls.is_showable(text)
    }
    with right:
        if overriding := [f"{k}={v!r:.40}" for k, v in subject.setup.load.items()]:
            caption(
                f"Your load options are not in these files, and win over them: "
                f"{listed(overriding)}. To keep one, write it into {CONFIG}."
            )
        if texts == originals:
            notice(
                "Edit a file, then press Ctrl+Enter or click outside it to see the effect. The "
                "vocabulary and merges of tokenizer.json are left out here, and kept as they are."
            )
            return
        try:
            key = (tokenizer.recipe.key, *texts.values())
            files = visitor.remember("doctor-files", key, lambda: edited_files(tokenizer, texts))
            name = f"{catalog.label(tokenizer.spec).removesuffix(' (edited)')} (edited)"
            edited = open_with_progress(Recipe(name, files).configured(subject.setup))
        except PlaygroundError as error:
            notice(str(error), "error")
            st.button("Discard the edits", on_click=_discard)
            return
        _show_effect(subject, edited)
    with left:
        _offer_files(name, files, [each for each in texts if texts[each] != originals[each]])
    show_comparison(subject, edited, ("before", "after"))


def _show_effect(subject: Subject, edited: Tokenizer) -> None:
    def compute() -> tuple[Effect, list[Finding]]:
        exam = Exam(subject.setup, edited)
        return effect_of(subject.exam(), exam), findings_of(exam)

    effect, after = current().remember("doctor-edit", (subject.key, edited.recipe.key), compute)
    with st.container(key="doctor-effect-edit"):
        st.html(effect_html("With the edited files", effect))
    before = findings_for(subject)
    old = {(each.code, each.severity) for each in before}
    if gone := sorted({each.code for each in before} - {each.code for each in after}):
        caption(f"No longer found: {listed(gone, 8)}.")
    for number, finding in enumerate(after):
        if (finding.code, finding.severity) not in old:
            run_file = partial(take_over, finding.remedy.applied_to(subject.setup), subject.kind)
            is_loader = "loader" in finding.remedy.changes
            show_finding(finding, f"edited-{number}", run_file if is_loader else None)


def _offer_files(name: str, files: Files, changed: list[str]) -> None:
    with st.container(horizontal=True):
        for each in changed:
            download(each, partial(files.contents.__getitem__, each), each)
        download("All files", partial(packed, files), "tokenizer.zip")
        if st.button("Use on every page"):
            visitor = current()
            visitor.choice = replace(visitor.choice, tokenizer=visitor.add_own(name, files))
            visitor.has_chosen = True
            _discard()
            st.rerun()
        st.button("Discard the edits", on_click=_discard)


def _discard() -> None:
    for key in (_OWNER, *_KEYS.values()):
        current().settings.pop(key, None)
