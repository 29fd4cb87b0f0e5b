"""From a click to the end of the rerun that answers it, once warm."""

import argparse
import statistics

from playwright.sync_api import Locator

from benchmarks.harness import browsing, open_tab, row, serving
from tokenizer_lib.ui.navigation import TITLES

_WATCH = """() => {
  window.timing = new Promise((resolve) => {
    const app = document.querySelector('[data-testid="stApp"]');
    let start;
    addEventListener("pointerdown", (event) => (start ??= event.timeStamp), true);
    const observer = new MutationObserver(() => {
      if (!start || app.dataset.testScriptState !== "notRunning") return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - start));
    });
    observer.observe(app, { attributeFilter: ["data-test-script-state"] });
  });
}"""
_ROUNDS = 5


def run(arguments: argparse.Namespace) -> None:
    changes: dict[str, list[float]] = {title: [] for title in TITLES.values()}
    controls: dict[str, list[float]] = {title: [] for title in TITLES.values()}
    with serving() as (url, _), browsing() as browser:
        page = open_tab(browser, url, '[data-testid="token"]')

        def timed(target: Locator) -> float:
            page.wait_for_timeout(700)
            page.evaluate(_WATCH)
            target.click()
            return float(page.evaluate("window.timing"))

        titles = list(changes)
        for _ in range(1 + _ROUNDS):
            for title in titles[1:] + titles[:1]:
                changes[title].append(
                    timed(page.get_by_test_id("stTopNavLink").filter(has_text=title))
                )
                # Opening a panel reruns the whole page, as any control does, and every page has it.
                controls[title].append(timed(page.get_by_role("button", name="Copy link")))
                page.keyboard.press("Escape")
    row("ms", "page change", "control", is_heading=True)
    for title in changes:
        row(title, *(f"{statistics.median(times[title][1:]):.0f}" for times in (changes, controls)))
