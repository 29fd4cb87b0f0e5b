"""Starting the app and a browser, and doing what a visitor does."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from urllib.parse import urlencode

from playwright.sync_api import Error, expect
from support import ROOT

from tokenizer_lib import links

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def launch_chromium(playwright):
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    try:
        return playwright.chromium.launch(executable_path=next(found, None), args=_QUIET)
    except Error:
        return None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_healthy(url, process):
    for _ in range(600):
        try:
            urllib.request.urlopen(f"{url}/_stcore/health", timeout=5).close()
            return True
        except OSError:
            if process.poll() is not None:
                break
            time.sleep(0.1)
    return False


class Server:
    """`streamlit run app.py`, or another `command` that reads Streamlit's variables."""

    def __init__(self, command=None, *, env=None, base="", cwd=ROOT):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{base}"
        self.command = command or [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
        self.env = (
            os.environ
            | {
                "STREAMLIT_SERVER_PORT": str(self.port),
                "STREAMLIT_SERVER_HEADLESS": "true",
            }
            | (env or {})
        )
        self.cwd = cwd

    def __enter__(self):
        self._log = tempfile.TemporaryFile()
        self.process = subprocess.Popen(
            self.command, env=self.env, cwd=self.cwd, stdout=self._log, stderr=self._log
        )
        assert wait_until_healthy(self.url, self.process), self.log
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        if "Traceback" in self.log or 'File "' in self.log:
            print(self.log)

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    def address(self, path, options):
        """Takes what belongs in the address out of `options`, and leaves the browser's."""
        query = {
            name: options.pop(name) for name in ("tokenizer", "text", "present") if name in options
        }
        url = self.url + path + (f"?{urlencode(query)}" if query else "")
        if state := options.pop("state", None):
            url += "#s=" + links.pack(links.State.from_dict({"version": 1, **state}))
        return (url,)


def settle(page):
    """Wait until the script has run and the live views have their answers."""
    expect(page.locator(".st-key-toolbar")).to_be_attached()
    for _ in range(2):
        page.wait_for_timeout(150)
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning", timeout=60_000
        )
        expect(
            page.locator('.token-view[aria-busy="true"], [data-testid="stSkeleton"]')
        ).to_have_count(0)


def choose(page, label, option, exact=False):
    """Pick an option of a select box, by typing part of it."""
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=exact).first.click()
    settle(page)


def open_page(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    settle(page)


def open_panel(page, name):
    page.get_by_test_id("stPopoverButton").filter(has_text=name).first.click()
    settle(page)
    return page.get_by_test_id("stPopoverBody").last


def drawn_ids(page):
    return page.get_by_test_id("token").evaluate_all("all => all.map(e => +e.dataset.id)")


def downloaded(page, button):
    with page.expect_download() as event:
        button.click()
    return event.value.path().read_bytes()
