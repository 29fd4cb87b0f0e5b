"""The doctor's errors and warnings as one quiet line, for the pages where people type."""

import streamlit as st

from tokenizer_lib.doctor.diagnosis import examine
from tokenizer_lib.doctor.findings import tally
from tokenizer_lib.doctor.glance import abridged
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.loading import is_open
from tokenizer_lib.setups import Setup
from tokenizer_lib.ui import navigation
from tokenizer_lib.ui.doctor.subject import examine_next
from tokenizer_lib.ui.faults import report_fault
from tokenizer_lib.ui.visitor import current

_MOST_TITLES = 3


def show_doctor_line(setup: Setup) -> None:
    """Draws nothing for a healthy setup, nor where the page has its own refusal to show."""
    visitor = current()
    try:
        recipe, short = visitor.recipe(setup), abridged(setup)
        if not is_open(recipe):
            return
        label = visitor.remember("doctor-line", (recipe.key, repr(short)), lambda: _label(short))
    except PlaygroundError:
        return
    except Exception as error:
        report_fault(error)
        return
    if label:
        options = {"type": "tertiary", "icon": ":material/stethoscope:", "key": "doctor-line"}
        st.button(label, on_click=_open_doctor, args=(setup,), **options)  # type: ignore[arg-type]


def _label(setup: Setup) -> str:
    """Titles only: they hold no text of the visitor's, and no figure of the abridged setup."""
    visitor = current()
    findings = examine(setup, visitor.open(visitor.recipe(setup)))
    alarms = [finding for finding in findings if finding.severity != "note"]
    if not alarms:
        return ""
    titles = list(dict.fromkeys(finding.title for finding in alarms))
    shown = titles[:_MOST_TITLES] + ["…"] * (len(titles) > _MOST_TITLES)
    return f"**Doctor: {tally(alarms)}.** {' · '.join(shown)}"


def _open_doctor(setup: Setup) -> None:
    examine_next(setup)
    navigation.go_to("doctor")
