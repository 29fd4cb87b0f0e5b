"""From a key or a paste to the right count in the page, and to two frames after it."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

from playwright.sync_api import Page

_PATIENCE_MS = 60_000
# With no selector the page is a bare text box, and its own input event is the answer.
_WATCH = """([selector, expected, patience]) => {
  window.timing = new Promise((resolve) => {
    let start;
    const listening = new AbortController();
    const finish = () => {
      observer.disconnect();
      listening.abort();
      const inPage = performance.now() - start;
      const painted = () => resolve([inPage, performance.now() - start]);
      requestAnimationFrame(() => requestAnimationFrame(painted));
    };
    const check = () => {
      const shown = document.querySelector(selector)?.textContent.replace(/\\D/g, "");
      if (start && shown && Number(shown) === expected) finish();
    };
    const observer = new MutationObserver(check);
    const { signal } = listening;
    addEventListener("keydown", (event) => (start = event.timeStamp), { capture: true, signal });
    const everything = { subtree: true, childList: true, characterData: true };
    if (selector) observer.observe(document.body, everything);
    else addEventListener("input", finish, listening);
    setTimeout(() => resolve([Infinity, Infinity]), patience);
  });
}"""


@dataclass
class Typist:
    page: Page
    count_selector: str
    count: Callable[[str], int]

    def paste(self, text: str) -> float:
        """Milliseconds until painted, into an empty box."""
        box = self.page.locator("textarea").first
        box.fill("")
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.wait_for_timeout(1200)
        return self._timed("Control+v", text)[1]

    def keys(self, text: str, at: int, presses: int, gap_ms: int = 130) -> tuple[float, float]:
        """Median milliseconds until in the page and until painted. `text` is in the box already."""
        units = len(text[:at].encode("utf-16-le")) // 2
        self.page.locator("textarea").first.evaluate(
            "(e, at) => e.setSelectionRange(at, at)", units
        )
        self.page.wait_for_timeout(1200)
        texts = [text[:at] + ("7;" * presses)[:n] + text[at:] for n in range(presses + 1)]
        counts = list(map(self.count, texts))
        times = []
        for number in range(1, presses + 1):
            key = texts[number][at + number - 1]
            # A key that leaves the count as it was cannot be timed by it.
            if counts[number] == counts[number - 1]:
                self.page.keyboard.press(key)
            else:
                times.append(self._timed(key, counts[number]))
            self.page.wait_for_timeout(gap_ms)
        in_page, painted = map(statistics.median, zip(*times, strict=True))
        return in_page, painted

    def _timed(self, key: str, expected: str | int) -> tuple[float, float]:
        count = self.count(expected) if isinstance(expected, str) else expected
        self.page.evaluate(_WATCH, [self.count_selector, count, _PATIENCE_MS])
        self.page.keyboard.press(key)
        in_page, painted = self.page.evaluate("window.timing")
        return in_page, painted
