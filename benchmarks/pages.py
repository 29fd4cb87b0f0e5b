"""From a click to the frame that shows the page's last change, charts included, once warm."""

import argparse
import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

from benchmarks.harness import browsing, open_tab, row, serving

_WATCH = """(quiet) => {
  window.timing = new Promise((resolve) => {
    const app = document.querySelector('[data-testid="stApp"]');
    let start, last;
    addEventListener("pointerup", (event) => (start = last = event.timeStamp), { once: true });
    // A message that is posted in a frame arrives once the frame is laid out and painted.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => (last = performance.now());
    const observer = new MutationObserver(() => {
      last = performance.now();
      requestAnimationFrame(() => port2.postMessage(0));
    });
    const everything = { subtree: true, childList: true, characterData: true, attributes: true };
    observer.observe(document.querySelector('[data-testid="stMain"]'), everything);
    const polling = setInterval(() => {
      if (app.dataset.testScriptState !== "notRunning") return;
      if (!start || performance.now() - last < quiet) return;
      observer.disconnect();
      clearInterval(polling);
      resolve(last - start);
    }, 50);
  });
}"""
_QUIET_MS = 400
_ROUNDS = 3
_TARGET_MS = 150
_PAGES = ("Batch", "Compare", "Languages", "Explain", "Build", "Doctor", "Tokens")
# The first other tokenizer in the list may need a download or a licence.
_CHOICES = {"Tokenizer": "· google-bert/bert-base-uncased"}

Click = tuple[str, Locator]


def run(arguments: argparse.Namespace) -> None:
    times: dict[str, dict[str, list[float]]] = {title: defaultdict(list) for title in _PAGES}
    with serving() as (url, _), browsing() as browser:
        page = open_tab(browser, url, '[data-testid="token"]')
        for _ in range(1 + _ROUNDS):
            for title in _PAGES:
                link = page.get_by_test_id("stTopNavLink").filter(has_text=title)
                times[title][""].append(_timed(link))
                for name, target in _clicks(page):
                    times[title][name].append(_timed(target))
        bare = _bare_select_boxes(browser)
    row("ms", "page change", "clicks", "their median", f"over {_TARGET_MS}", is_heading=True)
    for title, rounds in times.items():
        warm = {name: statistics.median(each[1:]) for name, each in rounds.items()}
        change, median = warm.pop(""), statistics.median(warm.values())
        slow = [f"{name}: {ms:.0f}" for name, ms in warm.items() if ms > _TARGET_MS]
        row(title, f"{change:.0f}", len(warm), f"{median:.0f}", "; ".join(slow))
    for name, ms in bare.items():
        row(f"bare Streamlit, a select box and {name}", "", 2, f"{ms:.0f}", "")


def _bare_select_boxes(browser: Browser) -> dict[str, float]:
    times = {}
    with serving(Path(__file__).with_name("bare_page.py")) as (url, _):
        for name, query in {"a line of text": "", "two charts": "?charts=1"}.items():
            page = open_tab(browser, url + query, '[data-testid="stSelectbox"]')
            page.wait_for_timeout(3000)
            clicks = [_timed(target) for _ in range(1 + _ROUNDS) for _, target in _clicks(page)]
            times[name] = statistics.median(clicks[2:])
            page.close()
    return times


def _clicks(page: Page) -> Iterator[Click]:
    """Every segment, switch and select box that the page opens with, each there and back."""
    main = page.get_by_test_id("stMain")
    for group in main.get_by_role("radiogroup").all():
        first = group.get_by_role("radio", checked=True).inner_text()
        for other in group.get_by_role("radio", checked=False).all_inner_texts():
            yield other, group.get_by_role("radio", name=other, exact=True)
            yield f"back from {other}", group.get_by_role("radio", name=first, exact=True)
    for switch in main.get_by_test_id("stCheckbox").filter(visible=True).all():
        name = switch.inner_text()
        for state in ("on", "off"):
            yield f"{name} {state}", main.get_by_text(name, exact=True).first
    for box in main.get_by_test_id("stSelectbox").get_by_role("combobox").all():
        label, first = str(box.get_attribute("aria-label")), box.input_value()
        yield label, _option(box, _CHOICES.get(label, ""))
        yield f"{label} back", _option(box, first)


def _option(box: Locator, name: str) -> Locator:
    """The option of that name, or the first that is not chosen."""
    box.scroll_into_view_if_needed()
    box.page.wait_for_timeout(200)
    box.click()
    if name:
        box.page.keyboard.press("Control+a")
        box.page.keyboard.insert_text(name)
    return box.page.get_by_role("option", name=name, selected=False).first


def _timed(target: Locator) -> float:
    target.hover()
    target.page.wait_for_timeout(200)
    target.page.evaluate(_WATCH, _QUIET_MS)
    target.click()
    return float(target.page.evaluate("window.timing"))
