"""A talk: lessons with no network, links, slides and the keyboard."""

import io
import json
import os
import re
import subprocess
import sys
from itertools import pairwise, product
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from browser.driving import Server, downloaded, drawn_ids, free_port, open_page, open_panel, settle
from PIL import Image
from playwright.sync_api import expect
from support import BERT, MISTRAL, ROOT, SMOL, shared

from tokenizer_lib.lessons import shipped_deck
from tokenizer_lib.ui.navigation import TITLES

COMMAND = [sys.executable, "-m", "tokenizer_lib"]
OURS = (
    ".text-box, .token-view, .batch-grid, .lesson-keys, .chart-buttons, .stHtml, .stBidiComponent"
)


def expect_no_problem(page):
    settle(page)
    expect(page.locator('[role="alert"]:visible, [data-testid="stException"]')).to_have_count(0)
    expect(page.get_by_text(re.compile("is left out|cannot be downloaded"))).to_have_count(0)


def test_after_prefetch_every_lesson_and_page_works_with_the_hub_gone(new_page, tmp_path):
    cache = {"HF_HUB_CACHE": str(tmp_path)}
    fetched = subprocess.run(
        [*COMMAND, "prefetch", "spacy:qq"],
        env=os.environ | cache,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert (fetched.returncode, fetched.stdout.splitlines()[-1]) == (1, "Could not get: spacy:qq")
    with Server(env=cache | {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}) as offline:
        page = new_page(
            f"{offline.url}/?present=1&text=mine", viewport={"width": 1024, "height": 768}
        )
        settle(page)
        open_panel(page, "Lessons").get_by_role("button", name="Start the tour").click()
        for number, step in enumerate(shipped_deck().steps):
            lesson = page.get_by_test_id("lesson")
            expect(lesson).to_contain_text(step.title)
            expect_no_problem(page)
            expect(lesson).not_to_contain_text("This step is on")
            assert "{" not in lesson.inner_text()
            if step.page == "tokens" and "{tokens}" in step.words:
                count = page.get_by_test_id("token-count").inner_text()
                expect(lesson.locator("p")).to_contain_text(re.compile(rf"\b{count}\b"))
            page.keyboard.press("ArrowRight" if number % 2 else "PageDown")
        page.reload()
        page.get_by_role("button", name="Leave the lessons").click()
        expect(page.get_by_test_id("text-input")).to_have_value("mine")
        page.set_viewport_size({"width": 1280, "height": 720})
        for title in list(TITLES.values())[1:]:
            open_page(page, title)
            expect_no_problem(page)


@pytest.mark.parametrize("gap_ms", [0, 100, 250])
def test_no_quick_press_is_lost_between_pages(visit, gap_ms):
    page = visit()
    settle(page)
    open_panel(page, "Lessons").get_by_role("button", name="Start the tour").click()
    expect(page.get_by_role("button", name="Next step")).to_be_visible()
    for start, reached in pairwise((1, 11, 4, 13, 3, 9, 1)):
        for _ in range(abs(reached - start)):
            page.keyboard.press("PageDown" if reached > start else "PageUp")
            page.wait_for_timeout(gap_ms)
        expect(page.get_by_test_id("lesson").locator("small")).to_have_text(
            re.compile(f"^{reached} of")
        )
        settle(page)
        expect(page.get_by_test_id("lesson")).not_to_contain_text("This step is on")


def test_presenter_mode_is_larger_hides_controls_and_stays_live(visit):
    def token_size():
        return page.get_by_test_id("token").first.bounding_box()["height"]

    page = visit(text="a")
    settle(page)
    usual = token_size()
    switch = page.get_by_text("Present", exact=True)
    place = switch.bounding_box()["x"]
    switch.click()
    expect(page.get_by_role("radio", name="Decode")).to_be_hidden()
    expect(page).to_have_url(re.compile("present=1"))
    assert token_size() > 1.5 * usual
    page.get_by_test_id("text-input").press_sequentially(" b c ")
    expect(page.get_by_test_id("token-count")).to_have_text("4")
    page.get_by_text("Controls", exact=True).click()
    expect(page.get_by_role("radio", name="Decode")).to_be_visible()
    assert switch.bounding_box()["x"] == pytest.approx(place, abs=10)
    page.set_viewport_size({"width": 2120, "height": 1200})
    expect(page.locator("html")).to_have_css("font-size", "32px")
    switch.click()
    expect(page.locator("html")).to_have_css("font-size", "16px")


def test_a_speaker_saves_a_step_and_opens_the_deck_again(visit, new_page, tmp_path):
    page = visit(tokenizer="bytes", text="é")
    settle(page)
    menu = open_panel(page, "Lessons")
    menu.get_by_text("Make your own deck").click()
    menu.get_by_role("textbox", name="Title").fill("<b>Mine</b>")
    menu.get_by_role("textbox", name="Words").fill("It takes {tokens} tokens.")
    menu.get_by_text("Start a new deck").click()
    menu.get_by_role("button", name="Save this page").click()
    expect(menu).to_contain_text("Saved as step 1 of 1")
    deck = tmp_path / "deck.json"
    deck.write_bytes(downloaded(page, menu.get_by_role("button", name="Download the deck")))
    assert json.loads(deck.read_text())["steps"][0]["text"] == "é"

    other = visit()
    settle(other)
    open_panel(other, "Lessons").locator("input[type=file]").set_input_files(deck)
    with Server([*COMMAND, "--deck", deck]) as started:
        for opened in (other, new_page(started.url)):
            expect(opened.get_by_test_id("lesson")).to_have_text(
                "<b>Mine</b> 1 of 1It takes 2 tokens."
            )
            opened.get_by_test_id("text-input").press_sequentially("x")
            expect(opened.get_by_test_id("lesson")).to_contain_text("It takes 3 tokens.")


LINKED = {
    "/": (
        {"tokenizer": BERT, "load": {"do_lower_case": False}, "text": "Hi 語\r\nx"},
        "1 CRLF kept",
    ),
    "/?chat": (
        {
            "tokenizer": SMOL,
            "chat_setup": {"messages": [{"role": "user", "content": "Linked"}]},
            "settings": {"tokens.mode": "Chat"},
        },
        "Linked",
    ),
    "/batch": (
        {
            "tokenizer": BERT,
            "batch_setup": {"texts": ["a"], "call": {"padding": "max_length", "max_length": 9}},
        },
        "(1, 9)",
    ),
    "/compare": (
        {"text": "x y", "settings": {"compare.tokenizers": ["nltk", "graphemes"]}},
        "Graphemes",
    ),
    "/languages": (
        {"settings": {"languages.tokenizers": ["bytes"], "languages.chosen": ["eng", "rus"]}},
        "Bytes: Russian",
    ),
    "/explain": (
        {"tokenizer": BERT, "text": "a tokenization", "settings": {"explain.at": 3}},
        "##ization",
    ),
    "/build": ({"settings": {"build.text": "Everyone zebra"}}, "Everyone <|unk|>"),
    "/doctor": ({"tokenizer": BERT, "text": "a 😀"}, "unknown-token"),
}


def copied_link(page):
    expect(open_panel(page, "Copy link")).to_contain_text("Link copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_links_from_every_page_open_in_a_fresh_browser_on_a_new_server(server, visit, new_page):
    with Server() as restarted:
        for path, (state, evidence) in LINKED.items():
            page = visit(path, state=state)
            expect(page.get_by_test_id("stMain")).to_contain_text(evidence)
            settle(page)
            assert "#" not in page.url
            link = copied_link(page).replace(server.url, restarted.url)
            other = new_page(link)
            expect(other.get_by_test_id("stMain")).to_contain_text(evidence)
            expect_no_problem(other)
            assert drawn_ids(other) == drawn_ids(page) or path not in ("/", "/?chat")
            assert copied_link(other) == link
            for each in (page, other):
                each.close()


def test_a_link_that_cannot_be_made_or_read_says_so(server, visit, new_page):
    page = visit()
    settle(page)
    page.get_by_test_id("text-input").fill(" ".join(map(str, range(9000))))
    panel = open_panel(page, "Copy link")
    expect(panel).to_contain_text("too long for a link")
    assert json.loads(downloaded(page, panel.get_by_role("button", name="Setup")))["version"] == 1
    page.keyboard.press("Escape")
    open_panel(page, "Open").locator("input[type=file]").first.set_input_files(shared(MISTRAL))
    expect(page.get_by_role("combobox", name="Tokenizer")).to_have_value(f"own:{MISTRAL}")
    page.keyboard.press("Escape")
    expect(open_panel(page, "Copy link")).to_contain_text("a tokenizer of your own")
    expect(new_page(f"{server.url}/#s=eNqrVipL").get_by_role("alert")).to_contain_text("damaged")
    named = visit(state={"tokenizer": str(ROOT / "assets" / "builtin")})
    expect(named.get_by_role("alert")).to_contain_text("is not a tokenizer's name")


@pytest.mark.parametrize("junk", [[{"a": None}], -7, "<b>\ud83d"])
def test_a_link_with_nonsense_for_every_setting_opens_every_page(visit, junk):
    sources = [*ROOT.glob("pages/*.py"), *ROOT.glob("tokenizer_lib/ui/**/*.py")]
    pattern = rf'"((?:{"|".join(TITLES)}|chat|decode|export|stage)\.[a-z_-]+)"'
    keys = {key for file in sources for key in re.findall(pattern, file.read_text())}
    page = visit(state={"tokenizer": BERT, "settings": dict.fromkeys(keys, junk)})
    settle(page)
    for title in TITLES.values():
        open_page(page, title)
        expect(page.get_by_text("a fault of its own")).to_have_count(0)


@pytest.mark.parametrize("path", ["/", "/batch"])
def test_slides_keep_every_script_as_text(visit, path):
    text = "你好 مرحبا 😀 <script>&"
    page = visit(
        path,
        state={
            "tokenizer": "graphemes" if path == "/" else "chars",
            "text": text,
            "batch_setup": {"texts": [text]},
        },
    )
    settle(page)
    export = open_panel(page, "Export")

    def picture(kind):
        return downloaded(page, export.get_by_role("button", name=kind, exact=True))

    svg = ElementTree.fromstring(picture("SVG"))
    assert {element.tag.rpartition("}")[2] for element in svg.iter()} <= {
        "svg",
        "rect",
        "text",
        "circle",
    }
    assert set(text.replace(" ", "")) <= set("".join(svg.itertext()))
    html = picture("HTML").decode()
    assert "😀" in html and "<script" not in html and "http" not in html
    light = Image.open(io.BytesIO(picture("PNG")))
    export.get_by_text("Dark").click()
    dark = Image.open(io.BytesIO(picture("PNG")))
    assert light.getpixel((4, 4))[0] > 240 > 40 > dark.getpixel((4, 4))[0]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault_in_our_components(visit, scheme):
    page = visit(
        tokenizer=BERT,
        text="Tokenization of Café [SEP] 😀 \u200b 한 and more words",
        color_scheme=scheme,
    )
    settle(page)
    faults = []
    for title in TITLES.values():
        open_page(page, title)
        found = Axe().run(page, context=OURS).response["violations"]
        faults += [
            (title, fault["id"], node["html"][:120], node["failureSummary"][-160:])
            for fault in found
            if fault["impact"] in ("serious", "critical")
            for node in fault["nodes"][:2]
        ]
    assert not faults, "\n".join(map(str, faults))


def test_the_address_follows_quick_clicks_on_present(visit):
    page = visit("/compare")
    settle(page)
    switch = page.get_by_role("switch", name="Present")
    box = page.get_by_text("Present", exact=True).bounding_box()
    for clicks, pause in product((2, 3), (0, 20, 40, 60, 80, 100)):
        for _ in range(clicks):
            page.mouse.click(box["x"] + 20, box["y"] + 8)
            page.wait_for_timeout(pause)
        settle(page)
        size = page.locator("html").evaluate("root => getComputedStyle(root).fontSize")
        assert ("present=1" in page.url) == (size != "16px") == switch.is_checked()
