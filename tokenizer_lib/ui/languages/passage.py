"""One article in a language beside the baseline, and what the premium means."""

from functools import partial

import streamlit as st

from tokenizer_lib.analysis.languages import Premium
from tokenizer_lib.drawing.pictures import encoding_html
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.compare.entries import Entry
from tokenizer_lib.ui.compare.plots import times
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.languages.survey import Survey
from tokenizer_lib.ui.notices import escape, notice
from tokenizer_lib.ui.visitor import current

_SHOWN_TOKENS = 1024


def pick_language(survey: Survey) -> str:
    """The language under study: the last one clicked, or else one with a high premium."""
    first = next(iter(survey.premiums.values()))
    others = [each for each in survey.languages if each != survey.baseline] or survey.languages
    dearest = max(others, key=lambda each: 0 if first[each].caveat else first[each].premium)
    return controls.select(
        "Language",
        "languages.language",
        sorted(survey.languages, key=survey.name),
        "hin" if "hin" in others else dearest,
        format_func=survey.name,
        width=240,
    )


def show_passage(survey: Survey, entry: Entry) -> None:
    rows, noun = survey.source.text.rows, survey.source.row_noun
    with st.container(key="passage"):
        with controls.tucked("passage", horizontal=True, vertical_alignment="bottom"):
            language = pick_language(survey)
            number = controls.number(noun, "languages.row", 1, 1, len(rows[language]), width=140)
            window = controls.number(
                "Context window, tokens", "languages.window", 8192, 1, 10**8, step=1024, width=190
            )
        _show_meaning(survey, entry, survey.premiums[entry][language], window)
        where, sides = f"{noun.lower()} {number:,}", []
        for side, each in enumerate((language, survey.baseline)):
            shown = (entry.tokenizer, survey.name(each), rows[each][number - 1], where)
            sides.append(current().remember(f"passage{side}", shown, partial(_drawn, *shown)))
        clicks = st.session_state.get("language-clicks", 0)
        mount("passage", "passages", {"sides": sides, "clicks": clicks})


def _drawn(tokenizer: Tokenizer, language: str, text: str, where: str) -> str:
    (encoding,) = tokenizer.encode_each([text])
    heading = f"<b><bdi>{escape(language)}</bdi>: {len(encoding):,} tokens</b> in {where}"
    return f'<p class="passage">{heading}</p>{encoding_html(encoding, limit=_SHOWN_TOKENS)}'


def _show_meaning(survey: Survey, entry: Entry, found: Premium, window: int) -> None:
    name, base = survey.name(found.language), survey.name(survey.baseline)
    if found.caveat:
        message = f"{entry.name} {found.caveat}, so its {found.tokens:,} tokens for {name} say "
        return notice(message + "nothing about cost or room in a context window.", "warning")
    left = 1 / found.premium
    verdict = f"only {left:.0%} as much fits" if left < 1 else f"{left - 1:.0%} more fits"
    name, base = (f"<bdi>{escape(each)}</bdi>" for each in (name, base))
    st.html(
        f'<p class="meaning">With {escape(entry.name)}, {name} takes <b>{times(found.premium)}</b> '
        f"the tokens of {base}. A window of {window:,} tokens holds what {window * left:,.0f} "
        f'hold in {base}: <b>{verdict}</b>.</p><div class="window-left">'
        f'<div style="width:{min(left, 1):.1%};background:{entry.colour}"></div></div>'
    )
    return None
