"""Reading charts and tables off a page."""

import csv
import io
import json
from xml.etree import ElementTree

import plotly.graph_objects as go
from browser.driving import downloaded, settle


def chart(page, key):
    """Also holds the chart to Plotly's schema, which the app does not stop to check."""
    found = page.locator(f".st-key-{key} .js-plotly-plot")
    found.locator(".main-svg").first.wait_for()
    drawn = json.loads(found.evaluate("({ data, layout }) => JSON.stringify({ data, layout })"))
    del drawn["layout"]["template"]
    go.Figure(drawn)
    return found


def bars(page, key):
    """The chart's last trace of bars, or else its last trace, as Plotly holds it."""
    last = "plot => plot.data.findLast(({ type }) => type === 'bar') ?? plot.data.at(-1)"
    return chart(page, key).evaluate(last)


def spoilt_words(plot):
    """The chart's words that cross its edge, or a neighbour on their line."""
    return plot.evaluate("""plot => {
      const frame = plot.getBoundingClientRect();
      const words = [...plot.querySelectorAll("text")].filter((each) => each.textContent);
      const boxes = words.map((each) => each.getBoundingClientRect());
      const cross = (a, b) => a !== b && Math.abs(a.bottom - b.bottom) < 3
        && a.left < b.right && b.left < a.right;
      const isSpoilt = (a) => a.left < frame.left || a.right > frame.right
        || boxes.some((b) => cross(a, b));
      return words.filter((_, at) => isSpoilt(boxes[at])).map((each) => each.textContent);
    }""")


def saved_svg(page, key):
    chart(page, key)
    return ElementTree.fromstring(downloaded(page, page.locator(f".st-key-{key} [value=svg]")))


def csv_rows(page, key):
    content = downloaded(page, page.locator(f".st-key-{key}-csv button").first)
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def show_view(page, name):
    page.get_by_role("radio", name=name).click()
    settle(page)


def upload(page, files):
    """`files` maps a name to its bytes."""
    given = [{"name": name, "mimeType": "text/plain", "buffer": files[name]} for name in files]
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(given)
