"""What the charts of Compare and Languages share, above all how an unfair count is marked."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from tokenizer_lib.ui.charts import chart_text
from tokenizer_lib.ui.compare.entries import Entry
from tokenizer_lib.ui.figure import Figure

GREY = "#8a90a0"
CHART_HEIGHT = 420
MARKED = "⚠ Not a fair count, so not ranked."
LETTER_PIXELS = 6
_GROUP_GAP = 0.8


def blank_figure(height: int, **layout: Any) -> Figure:
    return Figure(height, showlegend=False, margin={"r": 8, "t": 16}).update(**layout)


def hatching(caveats: Sequence[str]) -> dict[str, Any]:
    return {"shape": ["/" if each else "" for each in caveats], "solidity": 0.25, "size": 7}


def wrapped(text: str, width: int = 12) -> str:
    # A path may break after a slash.
    lines = textwrap.wrap(text.replace("/", "/ "), width, max_lines=3, placeholder="…")
    return "<br>".join(chart_text(line.replace("/ ", "/")) for line in lines)


def subject(entries: Sequence[Entry], singular: str, plural: str) -> str:
    """The start of a title: "GPT-2 has", "GPT-2 and RoBERTa have", "GPT-2 and 2 others have"."""
    first, *rest = entries
    if not rest:
        return f"{first.name} {singular}"
    return f"{first.name} and {rest[0].name if len(rest) == 1 else f'{len(rest)} others'} {plural}"


def times(multiple: float) -> str:
    """To three figures, or to the unit.

    >>> times(9.994), times(9.996), times(99.96)
    ('9.99×', '10.0×', '100×')
    """
    decimals = 2 if round(multiple, 2) < 10 else 1 if round(multiple, 1) < 100 else 0
    return f"{multiple:,.{decimals}f}×"


def percent(share: float) -> str:
    """Never 0% for some, nor 100% for not all."""
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}".replace(".0%", "%")


def tokenizer_bars(
    entries: Sequence[Entry],
    values: Sequence[float],
    labels: Sequence[str],
    caveats: Sequence[str],
    axis_title: str,
) -> Figure:
    """A bar a tokenizer, grouped by granularity. Labels are Plotly's markup."""
    granularities = [each.granularity for each in entries]
    groups = list(dict.fromkeys(granularities))
    places = [at + _GROUP_GAP * groups.index(each) for at, each in enumerate(granularities)]
    # On a narrow chart the longest bar's label reaches past the axis.
    overhang = LETTER_PIXELS * max(len(re.sub("</?b>", "", each)) for each in labels) - 64
    figure = blank_figure(CHART_HEIGHT, bargap=0.25, margin={"r": max(8, overhang)})
    figure.least_width = 340
    figure.add(
        "bar",
        orientation="h",
        x=list(values),
        y=places,
        text=[label + marked(caveat) for label, caveat in zip(labels, caveats, strict=True)],
        textposition="outside",
        cliponaxis=False,
        constraintext="none",
        hoverinfo="skip",
        marker={"color": [each.colour for each in entries], "pattern": hatching(caveats)},
    )
    headings = {
        places[granularities.index(group)] - _GROUP_GAP: f"<b>{group.upper()}</b>"
        for group in groups
    }
    ticks = headings | {p: wrapped(e.name, 24) for p, e in zip(places, entries, strict=True)}
    figure.axis(
        "y",
        tickvals=list(ticks),
        ticktext=list(ticks.values()),
        range=[places[-1] + 0.6, -_GROUP_GAP - 0.4],
        showgrid=False,
        zeroline=False,
    )
    return figure.axis("x", title=axis_title, range=[0, reach(values, caveats, 1.6)])


def marked(caveat: str) -> str:
    return chart_text(f" ⚠ {caveat}") if caveat else ""


def reach(values: Sequence[float], caveats: Sequence[str], room: float) -> float:
    """An axis long enough for the labels beyond the bars. A marked bar has more to say."""
    pairs = zip(values, caveats, strict=True)
    return max(value * room * (2 if caveat else 1) for value, caveat in pairs) or 1
