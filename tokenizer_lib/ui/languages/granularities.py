"""Where a language's blowup comes from: its words, characters, bytes or the vocabulary."""

from typing import NamedTuple

from tokenizer_lib.analysis.segmenting import count_words
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.charts import chart_text, show_chart
from tokenizer_lib.ui.compare.entries import Entry, open_entries
from tokenizer_lib.ui.compare.plots import GREY, MARKED, blank_figure, hatching, times, wrapped
from tokenizer_lib.ui.languages.passage import pick_language
from tokenizer_lib.ui.languages.survey import Survey
from tokenizer_lib.ui.notices import notice
from tokenizer_lib.ui.picker import pick_one
from tokenizer_lib.ui.visitor import current

# Above more bars, the reasons for their marks would collide.
_MOST_EXPLAINED = 7


class _Level(NamedTuple):
    entry: Entry
    units: int | None
    """None where a word tokenizer finds no words."""
    base: int | None
    caveat: str

    @property
    def multiple(self) -> float | None:
        return self.units / self.base if self.units and self.base else None


def show_granularities(survey: Survey, shown: Entry) -> None:
    with controls.tucked("granularities", horizontal=True, vertical_alignment="bottom"):
        language = pick_language(survey)
        word_spec = pick_one("Words by", "languages.words", "whitespace", width=320)
    subwords = [entry.spec for entry in survey.premiums if entry.granularity == "subword"]
    entries = open_entries(list(dict.fromkeys([word_spec, *subwords, "chars", "bytes"])))
    levels = [_level(survey, entry, language) for entry in entries]
    name, base = survey.name(language), survey.name(survey.baseline)
    advice = " Choose jieba under “Words by”." * ("Chinese" in name + base)
    for level in levels:
        if level.units is None or level.base is None:
            notice(
                f"{level.entry.name} cannot segment {base if level.units else name} into words, "
                f"so that count is not plotted.{advice}",
                "warning",
            )
    figure = blank_figure(440, barmode="group")
    figure.least_width = 100 + 110 * len(levels)
    x = list(range(len(levels)))
    is_roomy = len(levels) <= _MOST_EXPLAINED
    names = [wrapped(each.entry.name, 18 if is_roomy else 12) for each in levels]
    ticks = [
        f"<b>{e.entry.granularity.upper()}</b><br>{n}" for e, n in zip(levels, names, strict=True)
    ]
    common = {"x": x, "textposition": "outside", "constraintext": "none", "cliponaxis": False}
    figure.add(
        "bar",
        y=[each.base for each in levels],
        text=[f"{each.base:,}" if each.base else "" for each in levels],
        marker={"color": GREY, "opacity": 0.6},
        hovertemplate=f"{chart_text(base)}: %{{y:,}}<extra></extra>",
        **common,
    )
    figure.add(
        "bar",
        y=[each.units or 0 for each in levels],
        text=[_label(each, is_roomy) for each in levels],
        hovertext=[_label(each, True) for each in levels],
        marker={
            "color": [each.entry.colour for each in levels],
            "pattern": hatching([each.caveat for each in levels]),
        },
        hovertemplate=f"{chart_text(name)}: %{{hovertext}}<extra></extra>",
        **common,
    )
    most = max(max(each.units or 0, each.base or 0) for each in levels)
    figure.axis("x", tickvals=x, ticktext=ticks, tickangle=0)
    figure.axis("y", title="Units in the whole text", range=[0, 1.35 * most])
    units = {"word": "words", "character": "characters", "byte": "bytes"}
    parts = [
        f"{times(each.multiple)} the {units.get(each.entry.granularity, f'{shown.name} tokens')}"
        for each in sorted(levels, key=lambda each: each.entry.granularity == "subword")
        if each.multiple and not each.caveat
        if each.entry.granularity in units or each.entry.spec == shown.spec
    ]
    subtitle = f"Grey is {base}; colour is {name}. Punctuation is not counted as words. "
    subtitle += survey.source.credit + f" {MARKED}" * any(e.caveat and e.units for e in levels)
    title = f"{name} against {base}: {', '.join(parts)}"
    show_chart(figure, title, "language-granularities", subtitle=subtitle)


def _level(survey: Survey, entry: Entry, language: str) -> _Level:
    text, tokenizer = survey.source.text, entry.tokenizer

    def count(each: str, slot: str) -> int | None:
        tally = text.tally(tokenizer, each)
        if entry.granularity != "word":
            return tally.tokens
        if tally.unsegmented:
            return None
        key = (text, tokenizer, each)
        return current().remember(slot, key, lambda: count_words(tokenizer, text.rows[each]))

    (found,) = text.premiums(tokenizer, [language], survey.baseline)
    return _Level(
        entry, count(language, "words"), count(survey.baseline, "base-words"), found.caveat
    )


def _label(level: _Level, with_reason: bool) -> str:
    lines = [
        f"<b>{times(level.multiple)}</b>" if level.multiple else "",
        f"{level.units:,}" if level.units else "",
        "⚠" + f" {wrapped(level.caveat, 14)}" * with_reason if level.caveat else "",
    ]
    return "<br>".join(filter(None, lines))
