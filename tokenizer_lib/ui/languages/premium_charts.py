"""The premiums as sorted bars and as a heatmap. A click on either picks a language."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import streamlit as st

from tokenizer_lib.analysis.languages import Premium
from tokenizer_lib.analysis.ranking import least
from tokenizer_lib.phrases import breadth, counted, narrowed
from tokenizer_lib.ui.charts import chart_text, show_chart
from tokenizer_lib.ui.compare.entries import Entry
from tokenizer_lib.ui.compare.plots import (
    GREY,
    LETTER_PIXELS,
    MARKED,
    blank_figure,
    hatching,
    percent,
    reach,
    subject,
    times,
    wrapped,
)
from tokenizer_lib.ui.figure import Figure
from tokenizer_lib.ui.languages.survey import Survey
from tokenizer_lib.ui.visitor import current

_ROW_PIXELS = 19
_ROWS_WITHOUT_SCROLLING = 40
_ROWS_TO_A_HEADING = 25
_HEADING_LETTERS = 52
_COLUMNS_AT_FULL_SIZE = 5
_LONGEST_NAME = 27
_INK = "#11141b"
_DARK_FROM = 6.3
_BOLD, _SMALL = "font-weight:700;", "font-size:78%;"
# The same premium always has one colour.
_SCALE = {0.5: "#7db7e0", 1: "#f4f1ea", 2: "#fbc877", 4: "#ee8346", 8: "#b93a3e", 16: "#5e1545"}


class _Line(NamedTuple):
    label: str
    language: str | None
    """None for a heading."""


class _Cell(NamedTuple):
    column: int
    row: int
    found: Premium
    is_lowest: bool


def show_premiums(survey: Survey, shown: Entry) -> None:
    is_long = len(survey.languages) > _ROWS_WITHOUT_SCROLLING
    frame = st.container(height=600 if is_long else "content", border=False)
    left, right = frame.columns(2)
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
        return _Line(narrowed(name, _LONGEST_NAME), language)

    ranked = sorted(survey.languages, key=order)
    if len(ranked) <= _ROWS_WITHOUT_SCROLLING:
        return list(map(line, ranked))
    groups = defaultdict(list)
    for language in ranked:
        script = survey.source.text.scripts[language] if survey.source.by_script else ""
        groups[script].append(line(language))
    return [
        each
        for script, group in groups.items()
        for at in range(0, len(group), _ROWS_TO_A_HEADING)
        for each in (
            _Line(script.upper(), None),
            *group[at : at + _ROWS_TO_A_HEADING],
        )
    ]


def _figure(
    lines: Sequence[_Line], left_edge: float, plot_pixels: int, is_searchable: bool
) -> Figure:
    figure = blank_figure(160 + _ROW_PIXELS * max(len(lines), 7), barmode="overlay", bargap=0.18)
    figure.update(margin={"t": 60, "b": 4})
    figure.axis("y", range=[len(lines) - 0.5, -0.5], showgrid=False, zeroline=False)
    names = round(26 + LETTER_PIXELS * max(breadth(line.label) for line in lines))
    # The theme gives the names half of a chart at most.
    figure.least_width = names + max(names, plot_pixels)
    figure.is_long = len(lines) > _ROWS_WITHOUT_SCROLLING
    for y, line in enumerate(lines):
        style = "" if line.language else _BOLD
        figure.write(left_edge, y, line.label, "end", style, is_always_drawn=is_searchable)
    labels = [chart_text(e.label) if e.language else f"<b>{e.label}</b>" for e in lines]
    # No tick is drawn, but the theme makes the margin as wide as their words.
    return figure.axis("y", showticklabels=False, tickvals=[], ticktext=labels)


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
    figure = _figure(lines, 0, 150, is_searchable=True).update(margin={"r": 28})
    figure.add(
        "bar",
        orientation="h",
        y=list(drawn),
        x=values,
        hovertext=[_hover(survey, entry, each) for each in found],
        hoverinfo="text",
        marker={
            "color": [GREY if each.language == survey.baseline else entry.colour for each in found],
            "pattern": hatching(caveats),
        },
    )
    for y, each in drawn.items():
        label = times(each.plotted) if each.plotted else ""
        label += f" ⚠ {each.caveat}" if each.caveat else ""
        figure.write(each.plotted or 0, y, label, "start", "")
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
    lowest = {language: survey.lowest(language) for language in survey.languages}
    figure = _figure(lines, -0.5, 78 * len(entries), is_searchable=False)
    cells = [
        _Cell(x, y, survey.premiums[entry][line.language], entry in lowest[line.language])
        for y, line in enumerate(lines)
        if line.language
        for x, entry in enumerate(entries)
    ]
    size = _SMALL if len(entries) > _COLUMNS_AT_FULL_SIZE else ""
    _add_cells(figure, cells, [_hover(survey, entries[e.column], e.found) for e in cells], size)
    _name_columns_again(figure, lines, entries)
    figure.axis(
        "x",
        tickvals=list(range(len(entries))),
        ticktext=[_styled(wrapped(entry.name, 12), size) for entry in entries],
        tickangle=0,
        side="top",
        range=[-0.5, len(entries) - 0.5],
    )
    title = "The premium by language and tokenizer"
    if wins := Counter(entry for tied in lowest.values() for entry in tied):
        best = subject(least({entry: -count for entry, count in wins.items()}), "has", "each have")
        others = counted(len(survey.languages) - 1, "language")
        title = f"{best} the lowest premium in {max(wins.values())} of {others}"
    subtitle = f"Tokens, × the same tokenizer's for {survey.name(survey.baseline)}."
    subtitle += " ★ Lowest." * bool(wins)
    subtitle += f" {MARKED}" * any(each.found.caveat for each in cells)
    targets = [(entries[each.column], each.found.language) for each in cells]
    _show_clickable(figure, title, subtitle, "language-heatmap", targets)


def _name_columns_again(figure: Figure, lines: Sequence[_Line], entries: Sequence[Entry]) -> None:
    """The axis of a long list scrolls away, so one heading in each screenful stands in for it."""
    headings = [y for y, line in enumerate(lines) if not line.language]
    rows = [0]
    for heading, following in pairwise([*headings, len(lines)]):
        if following - rows[-1] > _ROWS_TO_A_HEADING + 1:
            rows.append(heading)
    for y, (x, entry) in product(rows[1:], enumerate(entries)):
        figure.write(x, y, narrowed(entry.name, _HEADING_LETTERS // len(entries)), "middle", "")


def _add_cells(figure: Figure, cells: Sequence[_Cell], hovers: Sequence[str], size: str) -> None:
    """Plotly's own heatmap cannot be hatched, and is a bitmap in an SVG, so each cell is a bar."""
    found = [each.found for each in cells]
    premiums = [1 if each.caveat else each.premium for each in found]
    stripes = {"fillmode": "overlay", "bgcolor": _SCALE[1], "fgopacity": 0.2}
    figure.add(
        "bar",
        orientation="h",
        base=[each.column - 0.49 for each in cells],
        x=[0.98] * len(cells),
        y=[each.row for each in cells],
        width=0.9,
        hovertext=hovers,
        hoverinfo="text",
        marker={
            # Given numbers and a scale, Plotly logs a stack trace for each bar.
            "color": _colours(premiums),
            "line": {"width": 0},
            "pattern": hatching([each.caveat for each in found]) | stripes,
        },
    )
    for cell, premium in zip(cells, premiums, strict=True):
        style = f"fill:{'#fff' if premium > _DARK_FROM else _INK};{_BOLD * cell.is_lowest}{size}"
        text = "★ " * cell.is_lowest + _cell_text(cell.found)
        figure.write(cell.column, cell.row, text, "middle", style)


def _colours(premiums: Sequence[float]) -> list[str]:
    stops = zip(*(bytes.fromhex(colour[1:]) for colour in _SCALE.values()), strict=True)
    channels = [np.interp(np.log2(premiums), np.log2(list(_SCALE)), each) for each in stops]
    return [f"#{bytes(each).hex()}" for each in np.rint(channels).astype(int).T.tolist()]


def _styled(markup: str, style: str) -> str:
    return f'<span style="{style}">{markup}</span>' if style else markup


def _cell_text(each: Premium) -> str:
    if not each.caveat:
        return times(each.premium)
    if each.plotted is None:
        return "⚠ no words"
    is_inherited = each.caveat.endswith("baseline")
    return "⚠ baseline" if is_inherited else f"⚠ {each.unknown_share:.0%} lost"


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
