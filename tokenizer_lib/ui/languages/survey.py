"""Every chosen language under every chosen tokenizer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from tokenizer_lib.analysis.languages import Premium, lowest_premium
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.ui.compare.data_tables import show_table
from tokenizer_lib.ui.compare.entries import Entry
from tokenizer_lib.ui.compare.plots import percent
from tokenizer_lib.ui.languages.sources import Source
from tokenizer_lib.ui.notices import code_span, notice

_PROGRESS_STEPS = 20


@dataclass(frozen=True)
class Survey:
    source: Source
    baseline: str
    languages: list[str]
    """The chosen ones, and the baseline."""
    premiums: dict[Entry, dict[str, Premium]]

    def name(self, language: str) -> str:
        return self.source.text.name(language)

    def lowest(self, language: str) -> list[Entry]:
        found = {entry: premiums[language] for entry, premiums in self.premiums.items()}
        return [] if language == self.baseline or len(found) < 2 else lowest_premium(found)


def take_survey(source: Source, entries: Sequence[Entry], baseline: str) -> Survey:
    languages = list(dict.fromkeys([baseline, *source.languages]))
    place, steps = st.empty(), set()

    def show(number: int, share: float) -> None:
        if (step := (number, int(share * _PROGRESS_STEPS))) not in steps:
            steps.add(step)
            label = f"Counting with {code_span(entries[number].name)}"
            place.progress((number + share) / len(entries), label)

    premiums, failures = {}, []
    for number, entry in enumerate(entries):
        try:
            found = source.text.premiums(
                entry.tokenizer, languages, baseline, partial(show, number)
            )
            premiums[entry] = dict(zip(languages, found, strict=True))
        except PlaygroundError as error:
            failures.append(f"{entry.name} is left out. {error}")
    place.empty()
    if failures:
        with place:
            notice("\n".join(failures), "warning")
    return Survey(source, baseline, languages, premiums)


def show_survey_table(survey: Survey) -> None:
    scripts = survey.source.text.scripts
    rows = [
        {
            "Language": survey.name(language),
            **({"Script": scripts[language]} if scripts else {}),
            "Tokenizer": entry.name,
            "Tokens": (each := premiums[language]).tokens,
            "Premium": each.plotted,
            "Unknown or dropped": each.unknown_share,
            "Caveat": each.caveat,
        }
        for language in sorted(survey.languages, key=survey.name)
        for entry, premiums in survey.premiums.items()
    ]
    show_table(rows, "premium-table", {"Premium": "{:.2f}×".format, "Unknown or dropped": percent})
