"""The server's memory while visitors come, paste 1 MB, open every page and leave."""

import argparse
import time

import psutil

from benchmarks.harness import COUNT, GPT2, browsing, open_tab, row, sample, serving
from tokenizer_lib import load
from tokenizer_lib.ui.navigation import TITLES

_ROUNDS, _VISITORS_A_ROUND = 6, 5
_KEPT_SECONDS = 2


def run(arguments: argparse.Namespace) -> None:
    row("visitors so far", "server, MB", is_heading=True)
    with serving(kept_seconds=_KEPT_SECONDS) as (url, process_id), browsing() as browser:
        for number in range(1, _ROUNDS * _VISITORS_A_ROUND + 1):
            text = sample("prose", 10**6 + number, arguments)
            page = open_tab(browser, url, '[data-testid="token"]')
            page.evaluate("text => navigator.clipboard.writeText(text)", text)
            page.locator("textarea").press("Control+a")
            page.keyboard.press("Control+v")
            page.locator(COUNT).filter(has_text=f"{len(load(GPT2).encode(text)):,}").wait_for()
            for title in list(TITLES.values())[1:]:
                page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
                page.wait_for_timeout(300)
                page.wait_for_selector('[data-test-script-state="notRunning"]')
            page.close()
            if not number % _VISITORS_A_ROUND:
                time.sleep(3 * _KEPT_SECONDS)
                row(number, f"{psutil.Process(process_id).memory_info().rss / 1e6:,.0f}")
