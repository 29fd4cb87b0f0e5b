"""/build, as a visitor uses it."""

import io
import re
import zipfile

import tokenizers
from browser.charting import chart
from browser.driving import choose, downloaded, drawn_ids, open_page, settle
from playwright.sync_api import expect
from support import shared


def building(visit, **settings):
    page = visit("/build", state={"settings": {f"build.{k}": v for k, v in settings.items()}})
    settle(page)
    return page


def upload(page, path):
    page.locator('input[type="file"]').set_input_files(path)
    settle(page)


def enter(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Tab")
    settle(page)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_the_verdict_in_three_steps(visit):
    texts = {
        "text": "Hello, do you like tea?",
        "second_text": "In the sunlit terraces of the palace.",
    }
    page = building(visit, source="Upload", **texts)
    upload(page, shared("the-verdict.txt"))
    expect(page.get_by_text("1,159 different words")).to_be_visible()
    ids = "1160 5 362 1155 642 1000 10 1159 57 1013 981 1009 738 1013 1160 7"
    expect(page.get_by_test_id("ids")).to_have_text(ids)
    page.get_by_text("1: words only").click()
    expect(page.locator("mark")).to_have_text(["Hello"])
    expect(page.get_by_role("alert")).to_contain_text("“Hello”, at character 0")
    open_page(page, "Explain")
    open_page(page, "Build")
    expect(page.get_by_text("1,159 different words")).to_be_visible()


def test_replay_download_and_privacy(visit):
    corpus = "low low low low low lower lower newest newest newest widest"
    settings = {"algorithm": "bpe-characters", "sample": "lowest", "step": 0}
    page = building(visit, mode="Train subwords", source="Paste", corpus=corpus, **settings)
    expect(page.get_by_text("The corpus is too small for 500 entries")).to_be_visible()
    symbols = page.get_by_test_id("symbols").locator(".chip:visible")
    expect(symbols).to_have_text(list("▁lowest"))
    page.get_by_role("slider", name="Step").press("End")
    expect(symbols).to_have_text(["▁low", "est"])

    archive = zipfile.ZipFile(io.BytesIO(downloaded(page, button(page, "Download"))))
    library = tokenizers.Tokenizer.from_buffer(archive.read("tokenizer.json"))
    button(page, "Use it").click()
    expect(page.get_by_test_id("token-count")).to_be_visible()
    page.get_by_test_id("text-input").fill("lowest newer")
    expect(page.get_by_test_id("token")).to_have_count(len(library.encode("lowest newer")))
    assert drawn_ids(page) == library.encode("lowest newer").ids

    stranger = visit("/explain", tokenizer="own:my-subwords")
    expect(stranger.get_by_role("alert")).to_contain_text("another visit")


def test_a_chinese_bpe_beats_gpt2_on_compare(visit):
    page = building(visit, mode="Train subwords", source="Upload", size=5000)
    upload(page, shared("flores/zho_Hans.txt"))
    button(page, "Compare").click()
    expect(page.get_by_text("One text")).to_be_visible()
    page.get_by_test_id("text-input").fill("今天天气很好，我们去公园散步吧。")
    expect(
        page.get_by_text(re.compile(r"GPT-2: 2\.\d+× the length of my-subwords"))
    ).to_be_visible()


def test_size_chart(visit):
    page = building(visit, mode="Train subwords", algorithm="unigram", view="Size chart")
    expect(chart(page, "length-by-size")).to_contain_text("fewer tokens")
    expect(chart(page, "unknown-by-size")).to_contain_text("with whole words")
    legend, area = (page.locator(part).first.bounding_box() for part in (".legend", ".nsewdrag"))
    assert legend["y"] < area["y"]
    assert area["width"] > 250


def test_training_waits_for_a_click_and_can_be_cancelled(visit):
    page = building(visit, mode="Train subwords", source="Upload", algorithm="unigram", size=8000)
    text = b"".join(file.read_bytes() for file in shared("flores").glob("*.txt"))
    upload(page, {"name": "all.txt", "mimeType": "text/plain", "buffer": text})
    button(page, "Train").click()
    button(page, "Cancel").click()
    expect(page.get_by_text("Training was cancelled.")).to_be_visible()
    expect(button(page, "Download")).to_have_count(0)


def test_added_token_before_and_after(visit):
    page = building(visit, mode="Add tokens")
    expect(page.locator(".st-key-build-before")).to_contain_text("4 tokens before")
    expect(page.locator(".st-key-build-after")).to_contain_text("1 token after")
    expect(page.get_by_text("resize_token_embeddings")).to_be_visible()
    choose(page, "Start from", "Bytes")
    expect(page.get_by_role("alert")).to_contain_text("Hugging Face tokenizers only")


def test_spacy_rules_and_a_runaway_pattern(visit):
    page = building(visit, mode="spaCy rules", spacy_text="$1.2B")
    expect(page.locator(".st-key-build-before").get_by_test_id("token")).to_have_text(["$", "1.2B"])
    expect(page.locator(".st-key-build-after").get_by_test_id("token")).to_have_text(["$1.2B"])
    enter(page, "Your own patterns, one a line", "(a+)+b")
    enter(page, "Text", "a" * 60)
    expect(page.get_by_role("alert")).to_contain_text("pattern may be running away")
