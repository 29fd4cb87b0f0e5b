"""From a click to the page's last change, charts drawn, once warm."""

import argparse
import statistics

from playwright.sync_api import Locator

from benchmarks.harness import browsing, open_tab, row, serving

_WATCH = """(quiet) => {
  window.timing = new Promise((resolve) => {
    const app = document.querySelector('[data-testid="stApp"]');
    let start, last;
    addEventListener("pointerup", (event) => (start = last = event.timeStamp), { once: true });
    const observer = new MutationObserver(() => (last = performance.now()));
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
_QUIET_MS = 500
_ROUNDS = 5
# A choice on each page that changes its result, and the choice that brings the first one back.
_CONTROLS = {
    "Batch": ("Causal", "Bidirectional"),
    "Compare": ("Context window", "Length"),
    "Languages": ("Words to bytes", "Premiums"),
    "Explain": ("Pipeline", "Steps"),
    "Build": ("Add tokens", "Word vocabulary"),
    "Doctor": ("Pasted IDs", "Findings"),
    "Tokens": ("Decode", "Text"),
}


def run(arguments: argparse.Namespace) -> None:
    times: dict[str, list[list[float]]] = {title: [] for title in _CONTROLS}
    with serving() as (url, _), browsing() as browser:
        page = open_tab(browser, url, '[data-testid="token"]')

        def timed(target: Locator) -> float:
            target.hover()
            page.wait_for_timeout(200)
            page.evaluate(_WATCH, _QUIET_MS)
            target.click()
            return float(page.evaluate("window.timing"))

        for _ in range(1 + _ROUNDS):
            for title, choices in _CONTROLS.items():
                link = page.get_by_test_id("stTopNavLink").filter(has_text=title)
                radios = (page.get_by_role("radio", name=each, exact=True) for each in choices)
                times[title].append([timed(each) for each in (link, *radios)])
    row("ms", "page change", "a control, and back", is_heading=True)
    for title, rounds in times.items():
        change, there, back = map(statistics.median, zip(*rounds[1:], strict=True))
        row(title, f"{change:.0f}", f"{there:.0f}, {back:.0f}")
