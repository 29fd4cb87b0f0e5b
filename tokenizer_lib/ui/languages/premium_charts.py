"""The premiums as sorted bars and as a heatmap. A click on either picks a language."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import streamlit as st

from tokenizer_lib.analysis.languages import Premium
from tokenizer_lib.phrases import shortened
from tokenizer_lib.ui.charts import chart_text, show_chart
from tokenizer_lib.ui.compare.entries import Entry
from tokenizer_lib.ui.compare.plots import (
    GREY,
    MARKED,
    blank_figure,
    hatching,
    marked,
    percent,
    reach,
    times,
    wrapped,
)
from tokenizer_lib.ui.figure import Figure
from tokenizer_lib.ui.languages.survey import Survey
from tokenizer_lib.ui.notices import caption
from tokenizer_lib.ui.visitor import current

_ROW_PIXELS = 19
_ROWS_WITHOUT_SCROLLING = 40
_LONGEST_NAME = 27
_INK = "#11141b"
_DARK_FROM = 6.3
# In doublings of the premium, from a half to 16 times. The same premium always has one colour.
_SCALE = [
    [0, "#7db7e0"],
    [0.2, "#f4f1ea"],
    [0.4, "#fbc877"],
    [0.6, "#ee8346"],
    [0.8, "#b93a3e"],
    [1, "#5e1545"],
]


class _Line(NamedTuple):
    label: str
    language: str | None
    """None for the heading of a script."""


def show_premiums(survey: Survey, shown: Entry) -> None:
    is_long = len(survey.languages) > _ROWS_WITHOUT_SCROLLING
    if is_long:
        # The heatmap's own headings scroll away.
        caption(f"The heatmap's columns: {', '.join(entry.name for entry in survey.premiums)}.")
    frame = st.container(height=600 if is_long else "content", border=False)
    left, right = frame.columns([5, max(5, len(survey.premiums))])
    with left:
        _show_bars(survey, shown)
    with right:
        _show_heatmap(survey)


def _lines(survey: Survey, entry: Entry) -> list[_Line]:
    """Dearest first. Marked languages follow by name: they have no rank."""

    def order(language: str) -> tuple[bool, float, str]:
        each = survey.premiums[entry][language]
        return bool(each.caveat), 0 if each.caveat else -each.premium, survey.name(language)

    def line(language: str) -> _Line:
        name = survey.name(language)
        return _Line(chart_text(shortened(name, _LONGEST_NAME)), language)

    ranked = sorted(survey.languages, key=order)
    if not survey.source.by_script:
        return list(map(line, ranked))
    scripts = survey.source.text.scripts
    places = list(dict.fromkeys(scripts[language] for language in ranked))
    ranked.sort(key=lambda language: places.index(scripts[language]))
    return [
        each
        for script, group in groupby(ranked, scripts.__getitem__)
        for each in (_Line(f"<b>{script.upper()}</b>", None), *map(line, group))
    ]


def _figure(lines: Sequence[_Line], left_edge: float) -> Figure:
    figure = blank_figure(160 + _ROW_PIXELS * max(len(lines), 7), barmode="overlay", bargap=0.18)
    figure.update(margin={"t": 60, "b": 4})
    figure.axis("y", range=[len(lines) - 0.5, -0.5], showgrid=False, zeroline=False)
    places, labels = list(range(len(lines))), [line.label for line in lines]
    if len(lines) <= _ROWS_WITHOUT_SCROLLING:
        return figure.axis("y", tickvals=places, ticktext=labels)
    # Plotly takes many seconds over hundreds of ticks, and none over as many texts.
    figure.update(margin={"l": 8 * _LONGEST_NAME})
    figure.add(
        "scatter",
        x=[left_edge] * len(lines),
        y=places,
        text=[f"{label}\xa0" for label in labels],
        mode="text",
        textposition="middle left",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return figure.axis("y", showticklabels=False, tickvals=[])


def _hover(survey: Survey, entry: Entry, each: Premium) -> str:
    lines = [
        f"{survey.name(each.language)}, {entry.name}",
        f"{each.tokens:,} tokens" + (f", {times(each.plotted)}" if each.plotted else ""),
        f"⚠ {each.caveat}" if each.caveat else f"{percent(each.unknown_share)} unknown or dropped",
    ]
    return "<br>".join(map(chart_text, lines))


def _show_bars(survey: Survey, entry: Entry) -> None:
    lines = _lines(survey, entry)
    drawn = {at: survey.premiums[entry][e.language] for at, e in enumerate(lines) if e.language}
    found, base = list(drawn.values()), survey.name(survey.baseline)
    values, caveats = [each.plotted or 0 for each in found], [each.caveat for each in found]
    figure = _figure(lines, 0)
    figure.add(
        "bar",
        orientation="h",
        y=list(drawn),
        x=values,
        text=[
            (times(each.plotted) if each.plotted else "") + marked(each.caveat) for each in found
        ],
        textposition="outside",
        constraintext="none",
        cliponaxis=False,
        hovertext=[_hover(survey, entry, each) for each in found],
        hoverinfo="text",
        marker={
            "color": [GREY if each.language == survey.baseline else entry.colour for each in found],
            "pattern": hatching(caveats),
        },
    )
    figure.rule("x", 1, color=GREY, width=1, dash="dot")
    span = [0, reach(values, caveats, 1.18)]
    figure.axis("x", chart_text(f"Tokens, × {base}"), range=span, ticksuffix="×", side="top")
    figure.update(xaxis={"title": {"standoff": 2}})
    fair = [each for each in found if not each.caveat and each.language != survey.baseline]
    title, subtitle = f"{entry.name} gives no fair premium for these languages", ""
    if fair:
        top = max(fair, key=lambda each: each.premium)
        name = survey.name(top.language)
        title = f"{entry.name}: {name} takes {times(top.premium)} the tokens of {base}"
        subtitle = f"The median is {times(statistics.median(each.premium for each in fair))}. "
    subtitle += survey.source.credit + f" {MARKED}" * any(caveats)
    targets = [(entry, each.language) for each in found]
    _show_clickable(figure, title, subtitle, "language-premiums", targets)


def _show_heatmap(survey: Survey) -> None:
    entries = list(survey.premiums)
    lines = _lines(survey, entries[0])
    grid = [[survey.premiums[e].get(line.language or "") for e in entries] for line in lines]
    lowest = {language: survey.lowest(language) for language in survey.languages}
    figure = _figure(lines, -0.5)
    figure.least_width = 150 + min(80 * len(entries), 310)
    figure.add(
        "heatmap",
        z=[[math.log2(e.premium) if e and not e.caveat else None for e in row] for row in grid],
        colorscale=_SCALE,
        zmin=-1,
        zmax=4,
        xgap=2,
        ygap=2,
        showscale=False,
        hoverinfo="skip",
    )
    # A heatmap can be neither clicked nor hatched, so a clear bar lies on each cell.
    cells = [(x, y, each) for y, row in enumerate(grid) for x, each in enumerate(row) if each]
    caveats = [each.caveat for _, _, each in cells]
    texts = [_cell_text(each, lowest[each.language] == entries[x]) for x, _, each in cells]
    figure.add(
        "bar",
        orientation="h",
        base=[x - 0.5 for x, _, _ in cells],
        x=[1] * len(cells),
        y=[y for _, y, _ in cells],
        width=0.9,
        text=texts
        if len(entries) < 6
        else [f'<span style="font-size:78%">{each}</span>' for each in texts],
        textposition="inside",
        insidetextanchor="middle",
        insidetextfont={"color": _INK},
        constraintext="none",
        textangle=0,
        hovertext=[_hover(survey, entries[x], each) for x, _, each in cells],
        hoverinfo="text",
        marker={
            "color": "rgba(0,0,0,0)",
            "pattern": hatching(caveats) | {"fgcolor": "#cfd3dd", "bgcolor": "#eceef3"},
        },
    )
    figure.axis(
        "x",
        tickvals=list(range(len(entries))),
        ticktext=[wrapped(entry.name, 13) for entry in entries],
        autotickangles=[0, -30],
        side="top",
        range=[-0.5, len(entries) - 0.5],
    )
    title = "The premium by language and tokenizer"
    if wins := Counter(filter(None, lowest.values())).most_common(1):
        others = len(survey.languages) - 1
        title = f"{wins[0][0].name} has the lowest premium in {wins[0][1]} of {others} languages"
    subtitle = f"Tokens, × the same tokenizer's for {survey.name(survey.baseline)}."
    subtitle += " ★ Lowest." * bool(wins)
    subtitle += f" {MARKED}" * any(caveats)
    targets = [(entries[x], each.language) for x, _, each in cells]
    _show_clickable(figure, title, subtitle, "language-heatmap", targets)


def _cell_text(each: Premium, is_lowest: bool) -> str:
    if not each.caveat:
        text = f"<b>★ {times(each.premium)}</b>" if is_lowest else times(each.premium)
        return f'<span style="color:#fff">{text}</span>' if each.premium > _DARK_FROM else text
    if each.plotted is None:
        return "⚠ no words"
    is_inherited = each.caveat.endswith("baseline")
    return "⚠ baseline" if is_inherited else chart_text(f"⚠ {each.unknown_share:.0%} lost")


def _show_clickable(
    figure: Figure, title: str, subtitle: str, key: str, targets: Sequence[tuple[Entry, str]]
) -> None:
    """`targets` says what each bar of the figure stands for."""
    settings = current().settings

    def pick(index: int) -> None:
        entry, language = targets[min(index, len(targets) - 1)]
        settings.update({"languages.shown": entry.spec, "languages.language": language})
        st.session_state["language-clicks"] = st.session_state.get("language-clicks", 0) + 1

    show_chart(figure, title, key, subtitle=subtitle, on_click=pick)
