"""A real server and a real Chromium."""

from urllib.parse import urlsplit

import pytest
from browser.driving import Server, launch_chromium
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        if browser is None:
            pytest.skip("needs Chromium: put it on PATH, or run `playwright install chromium`")
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server(chromium):
    with Server() as running:
        yield running


@pytest.fixture
def new_page(chromium):
    """Opens a fresh browser profile, and fails the test on a script error or an outside request."""
    contexts, problems = [], []

    def watch(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1", "localhost"):
            problems.append(f"request to {request.url}")

    def open_page(url, **options):
        options = {"viewport": {"width": 1280, "height": 720}} | options
        context = chromium.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        contexts.append(context)
        page = context.new_page()
        page.on("request", watch)
        page.on("pageerror", lambda error: problems.append(str(error)))
        # How Plotly says that it could not read a figure.
        page.on("console", lambda note: note.type == "trace" and problems.append(note.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        if any(page.get_by_text("a fault of its own").count() for page in context.pages):
            problems.append("the page reported a fault")
        context.close()
    assert not problems


@pytest.fixture
def visit(server, new_page):
    """`visit("/batch", tokenizer=..., text=...)`; `state` is a link's, as a dict."""
    return lambda path="/", **options: new_page(*server.address(path, options), **options)
