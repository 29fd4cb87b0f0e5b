"""The findings, each with its fix, and what the last fix changed."""

import copy
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import streamlit as st

from tokenizer_lib.doctor.diagnosis import diagnose, findings_of
from tokenizer_lib.doctor.effects import effect_of
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Finding, tally
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.links import State
from tokenizer_lib.phrases import counted
from tokenizer_lib.setups import Setup
from tokenizer_lib.ui.doctor.cards import effect_html, finding_html, verdict_html
from tokenizer_lib.ui.doctor.subject import Subject, setup_of, take_over
from tokenizer_lib.ui.notices import caption
from tokenizer_lib.ui.visitor import current

_APPLIED = "doctor-applied"
_MOST_SHOWN = 40


@dataclass(frozen=True)
class _Applied:
    finding: Finding
    before: Exam
    after: Setup
    undone: State


def findings_for(subject: Subject) -> list[Finding]:
    return current().remember("doctor-findings", subject.key, lambda: findings_of(subject.exam()))


def show_findings(subject: Subject) -> None:
    findings = findings_for(subject)
    _show_verdict(findings)
    _show_last_fix(subject)
    for number, finding in enumerate(findings[:_MOST_SHOWN]):
        show_finding(finding, f"own-{number}", partial(_apply, subject, finding))
    if len(findings) > _MOST_SHOWN:
        caption(f"{counted(len(findings) - _MOST_SHOWN, 'more finding')} will show as these go.")


def show_load_failure() -> None:
    """The picker has said why the tokenizer does not load. One such reason is a finding."""
    visitor = current()
    with suppress(PlaygroundError):
        recipe = visitor.recipe()
        # Files are at hand, so that trying them again costs no wait on the network.
        for finding in diagnose(visitor.choice, recipe=recipe) if recipe.files else ():
            show_finding(finding, finding.code)


def _show_verdict(findings: Sequence[Finding]) -> None:
    alarms = [finding for finding in findings if finding.severity != "note"]
    notes = counted(len(findings) - len(alarms), "note")
    if alarms:
        detail = f"and {notes}" * (len(alarms) < len(findings))
        st.html(verdict_html(tally(alarms), detail, alarms[0].severity))
    else:
        detail = f"{notes} on what is so by design" if findings else "and nothing to note"
        st.html(verdict_html("No errors or warnings", detail, "healthy"))


def show_finding(finding: Finding, key: str, apply: Callable[[], None] | None = None) -> None:
    """With `apply`, a fix that one click can make gets its button."""
    with st.container(key=f"doctor-{finding.severity}-{key}", gap="xsmall"):
        st.html(finding_html(finding))
        with st.container(horizontal=True, vertical_alignment="center"):
            if apply and finding.remedy.changes:
                st.button(
                    "Apply the fix",
                    key=f"doctor-fix-{key}",
                    type="secondary" if finding.severity == "note" else "primary",
                    on_click=apply,
                )
            with st.popover("Fix in Python", key=f"doctor-python-{key}"):
                st.code(finding.fix, wrap_lines=True)
            caption(finding.remedy.advice)


def _apply(subject: Subject, finding: Finding) -> None:
    visitor = current()
    if setup_of(subject.kind) != subject.setup:
        # Keys were typed since this finding was drawn, and its fix would undo them.
        return
    undone, after = copy.deepcopy(visitor.state()), finding.remedy.applied_to(subject.setup)
    before = subject.exam()
    take_over(after, subject.kind)
    st.session_state[_APPLIED] = _Applied(finding, before, after, undone)


def _show_last_fix(subject: Subject) -> None:
    applied: _Applied | None = st.session_state.get(_APPLIED)
    if applied is None or applied.after != subject.setup:
        st.session_state.pop(_APPLIED, None)
        return
    with st.container(key="doctor-effect-fix", gap="xsmall"):
        heading = f"Applied: {applied.finding.remedy.advice}"
        st.html(effect_html(heading, effect_of(applied.before, subject.exam())))
        with st.container(horizontal=True):
            st.button("Undo", on_click=current().restore, args=(applied.undone,))
            with st.popover("Fix in Python", key="doctor-python-applied"):
                st.code(applied.finding.fix, wrap_lines=True)
