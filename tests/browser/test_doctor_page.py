"""The doctor's page, and its line on the others, as a visitor uses them."""

import io
import json
import zipfile

from browser.driving import downloaded, settle
from playwright.sync_api import expect
from support import BERT, BERT_CASED, GPT2, SMOL, reference
from tokenizers import Tokenizer


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("radio", name=name)).first.click()
    settle(page)


def finding(page, code):
    return page.locator(f'.doctor-finding[data-code="{code}"]')


def ids_in(place):
    rows = place.locator(".doctor-evidence .tokens").all()
    return [row.locator(".t").evaluate_all("all => all.map(e => +e.dataset.id)") for row in rows]


def enter(box, text):
    box.fill(text)
    box.press("Control+Enter")
    settle(box.page)


def test_a_fix_shows_before_and_after_and_can_be_undone(visit):
    page = visit("/doctor")
    press(page, "Examples")
    page.get_by_text("max_length that does not cut").click()
    expect(page.get_by_test_id("verdict")).to_contain_text("1 error")
    press(page, "Apply the fix")
    expect(finding(page, "max-length-not-enforced")).to_have_count(0)
    text = "one two three four five six seven"
    expected = [reference(BERT)(text, **call).input_ids for call in ({}, {"max_length": 6})]
    assert ids_in(page.locator(".doctor-finding.effect")) == expected
    press(page, "Undo")
    expect(finding(page, "max-length-not-enforced")).to_be_visible()


def test_the_line_leads_to_the_findings_and_markup_stays_text(visit):
    page = visit(tokenizer=BERT, text="all is well")
    settle(page)
    line = page.get_by_role("button", name="Doctor:")
    expect(line).to_have_count(0)
    page.get_by_test_id("text-input").fill("<img src=x> **B** [SEP] :red[x]")
    expect(line).to_contain_text("1 warning")
    line.click()
    expect(finding(page, "special-in-text")).to_be_visible()
    expect(finding(page, "text-changed").first).to_contain_text("<img src=x> **B**")
    expect(page.locator(".doctor-finding img")).to_have_count(0)


def test_the_line_on_the_batch_page_leads_to_that_batch(visit):
    page = visit("/batch", state={"tokenizer": BERT, "batch_setup": {"texts": ["so 😀"]}})
    press(page, "Doctor:")
    expect(page.locator(".doctor-subject")).to_contain_text("so 😀")
    expect(finding(page, "unknown-token")).to_be_visible()


def test_the_loaders_can_be_switched_both_ways(visit):
    page = visit("/doctor", tokenizer=SMOL, text="Steps:\n\n1. Mix")
    warning = page.locator('.doctor-finding.warning[data-code="loaders-disagree"]')
    expect(warning).to_contain_text("Digits")
    press(page, "tokenizer.json as written")
    expect(warning).to_have_count(0)
    press(page, "AutoTokenizer")
    expect(warning).to_be_visible()


def test_edited_files_show_their_effect_and_download(visit):
    page = visit("/doctor", tokenizer=GPT2, text="Hello")
    press(page, "Edit files")
    box = page.locator(".st-key-doctor-editor textarea")
    enter(box, '{\n"model_max_length" 8}')
    expect(page.get_by_role("alert")).to_contain_text(
        "tokenizer_config.json is not valid JSON: line 2"
    )
    enter(box, '{"model_max_length": 8}')
    page.get_by_role("radio", name="tokenizer.json", exact=True).click()
    settle(page)
    enter(
        box, box.input_value().replace('"normalizer": null', '"normalizer": {"type": "Lowercase"}')
    )
    expect(finding(page, "loaders-disagree")).to_be_visible()
    press(page, "Apply the fix")
    lowered = reference(GPT2)("hello").input_ids
    assert ids_in(page.locator(".doctor-finding.effect"))[1] == lowered
    archive = zipfile.ZipFile(
        io.BytesIO(downloaded(page, page.get_by_role("button", name="All files")))
    )
    assert Tokenizer.from_buffer(archive.read("tokenizer.json")).encode("Hello").ids == lowered
    assert json.loads(archive.read("tokenizer_config.json")) == {"model_max_length": 8}
    press(page, "Use on every page")
    expect(page.get_by_role("combobox", name="Tokenizer")).to_have_value("own:GPT-2 (edited)")


def test_a_link_opens_a_diff_and_pasted_ids_get_their_reason(visit):
    settings = {"doctor.view": "Diff", "doctor.other": BERT_CASED}
    page = visit("/doctor", state={"tokenizer": BERT, "text": "a cat", "settings": settings})
    expect(page.locator(".doctor-parts")).to_contain_text("BertNormalizer.lowercase")
    table = downloaded(page, page.get_by_role("button", name="Download the entries"))
    assert f"added,Paris,,{reference(BERT_CASED).vocab['Paris']}" in table.decode()
    press(page, "Pasted IDs")
    enter(page.get_by_label("The IDs that another stack"), "tensor([[101, 1037, 4937]])")
    expect(page.get_by_test_id("verdict")).to_contain_text("index 3")
    expect(page.locator(".doctor-finding")).to_contain_text("puts nothing after the text")


def test_a_setup_is_edited_as_json_and_never_names_a_server_path(visit, tmp_path):
    page = visit("/doctor", state={"settings": {"doctor.options": True}})
    box = page.get_by_label("The setup, as JSON")
    enter(box, '{"version": 1,\n"tokenizer" 1}')
    expect(page.get_by_role("alert")).to_contain_text("line 2")
    expect(box).to_have_value('{"version": 1,\n"tokenizer" 1}')
    setup = {"version": 1, "tokenizer": BERT, "call": {"paddding": True}, "texts": ["hi\ud83d"]}
    enter(box, json.dumps(setup))
    expect(finding(page, "option-ignored")).to_contain_text("Did you mean padding?")
    expect(finding(page, "unicode-hazard")).to_contain_text("U+D83D")
    (tmp_path / "vocab.txt").write_text("[UNK]\nhi\n")
    enter(box, json.dumps({"version": 1, "tokenizer": str(tmp_path)}))
    expect(page.get_by_role("alert")).to_contain_text("is not a tokenizer's name")
