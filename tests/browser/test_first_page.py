import csv
import io
import json

import pytest
from browser.driving import choose, downloaded, drawn_ids, open_page, open_panel, settle
from playwright.sync_api import expect
from support import BERT, BERT_CHINESE, GPT2, MISTRAL, SMOL, reference, shared

from tokenizer_lib import load


def typed(page, text):
    settle(page)
    page.get_by_test_id("text-input").fill(text)
    settle(page)


def expect_tokens_of(page, text, spec=GPT2, **options):
    ids = reference(spec)(text, **options)["input_ids"]
    expect(page.get_by_test_id("token-count")).to_have_text(f"{len(ids):,}")
    settle(page)
    assert drawn_ids(page) == ids


def test_opens_on_a_tokenized_sample_with_no_scrolling(visit):
    page = visit()
    settle(page)
    expect_tokens_of(page, page.get_by_test_id("text-input").input_value())
    for part in ("text-input", "token-count", "inspector"):
        expect(page.get_by_test_id(part)).to_be_in_viewport(ratio=1)


def test_bert_sentence_key_by_key(visit):
    page = visit(tokenizer=BERT, text="")
    settle(page)
    page.get_by_test_id("text-input").press_sequentially("I'm learning tokenization. It's fun!")
    expect(page.get_by_test_id("token-count")).to_have_text("14")
    settle(page)
    ids = "101 1045 1005 1049 4083 19204 3989 1012 2009 1005 1055 4569 999 102"
    assert drawn_ids(page) == [int(each) for each in ids.split()]
    assert page.locator(".pane .ids").inner_text().split() == ids.split()


def test_split_characters_are_whole_and_markup_stays_text(visit):
    page = visit(text="Hi 😀 你好 語 👨‍👩‍👧 end")
    expect(page.get_by_test_id("token")).to_have_count(22)
    assert page.locator(".whole").all_text_contents() == [" 😀", "你", "好", " 語", " 👨‍👩‍👧"]
    text = "\ufeffa , <script>alert(1)</script> **bold** $x$"
    typed(page, text)
    expect_tokens_of(page, text)
    shown = page.locator(".pane .tokens").first
    assert shown.text_content().endswith(text[1:])
    expect(shown.locator('[data-name="BOM"]')).to_be_visible()


def test_caret_undo_and_input_methods(visit):
    page = visit(text="😀 one three")
    settle(page)
    box = page.get_by_test_id("text-input")
    box.click()
    box.evaluate("box => box.setSelectionRange(7, 7)")
    page.keyboard.type("two")
    page.wait_for_timeout(1200)
    page.keyboard.type(" ")
    expect_tokens_of(page, "😀 one two three")
    session = page.context.new_cdp_session(page)
    for spelt in ("n", "ni", "ni h"):
        session.send(
            "Input.imeSetComposition", {"text": spelt, "selectionStart": 1, "selectionEnd": 1}
        )
        page.wait_for_timeout(400 if spelt != "ni" else 1000)
    session.send("Input.insertText", {"text": "你好"})
    expect(box).to_have_value("😀 one two 你好three")
    expect_tokens_of(page, "😀 one two 你好three")
    page.keyboard.press("Control+z")
    assert "你好" not in box.input_value()
    expect_tokens_of(page, box.input_value())


def test_tokens_and_ids_are_linked_by_pointer_and_keyboard(visit):
    page = visit(text="I love tokens")
    page.get_by_test_id("token").nth(1).hover()
    expect(page.locator(".ids .hovered")).to_have_text("1842")
    inspector = page.get_by_test_id("inspector")
    expect(inspector).to_contain_text("Piece Ġlove Bytes 20 6C 6F 76 65 Offsets 1–6 Kind regular")
    page.locator(".pane").last.focus()
    page.keyboard.press("End")
    expect(page.locator('.selected[data-testid="token"]')).to_have_text(" tokens")
    page.get_by_role("button", name="Raw pieces").click()
    expect(page.get_by_test_id("token")).to_have_text(["I", "Ġlove", "Ġtokens"])
    page.get_by_role("button", name="Copy IDs").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "[40, 1842, 16326]"


def test_a_megabyte_scrolls_to_its_last_token(visit):
    text = shared("the-verdict.txt").read_text() * 50
    ids = reference(GPT2)(text, verbose=False)["input_ids"]
    page = visit()
    settle(page)
    page.get_by_test_id("text-input").evaluate(
        "(box, text) => { box.value = text; box.dispatchEvent(new Event('input')) }", text
    )
    expect(page.get_by_test_id("token-count")).to_have_text(f"{len(ids):,}")
    token = '[data-testid="token"][data-index="{}"]'.format
    expect(page.locator(token(0))).to_be_in_viewport()
    for share, index in ((0.5, len(ids) // 2), (1, len(ids) - 1)):
        page.locator(".pane").first.evaluate(
            "(pane, share) => pane.scrollTop = share * (pane.scrollHeight - pane.clientHeight)",
            share,
        )
        expect(page.locator(token(index))).to_be_in_viewport()
        expect(page.locator(token(index))).to_have_attribute("data-id", str(ids[index]))
        expect(page.locator(f'.ids [data-index="{index}"]')).to_be_in_viewport()
    assert page.get_by_test_id("token").count() < 3000


def test_an_opened_file_keeps_its_crlfs_through_edits(visit):
    page = visit()
    settle(page)
    file = {
        "name": "a.txt",
        "mimeType": "text/plain",
        "buffer": "one\r\n語\r\ntwo".encode("utf-16"),
    }
    page.get_by_label("Open a text file").set_input_files(file)
    expect(page.locator(".counts")).to_contain_text("2 CRLFs kept")
    page.get_by_test_id("text-input").press("Control+End")
    page.keyboard.type("!\nx")
    expect_tokens_of(page, "one\r\n語\r\ntwo!\r\nx")
    expect(page.locator('.pane [data-name="CR"]')).to_have_count(3)
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(page.get_by_test_id("token-count")).to_have_text("0")
    page.keyboard.press("Control+z")
    expect_tokens_of(page, "one\r\n語\r\ntwo!\r\nx")


def test_part_of_a_name_picks_its_preset(visit):
    page = visit(text="Hello")
    settle(page)
    page.get_by_role("combobox", name="Tokenizer").fill("bert")
    page.keyboard.press("Enter")
    expect_tokens_of(page, "Hello", BERT)


def test_options_card_and_downloads(visit):
    page = visit(tokenizer=BERT_CHINESE, text="=GPU [SEP]")
    settle(page)
    card = open_panel(page, "About")
    expect(card).to_contain_text("21,128 entries")
    expect(card.get_by_role("row", name="[MASK]")).to_contain_text("103")
    page.keyboard.press("Escape")
    options = open_panel(page, "Options")
    expect(options.get_by_text("add_prefix_space")).to_have_count(0)
    for name in ("do_lower_case", "add_special_tokens", "split_special_tokens"):
        options.get_by_text(name).first.click()
        settle(page)
    call = {"add_special_tokens": False, "split_special_tokens": True}
    ids = reference(BERT_CHINESE, do_lower_case=True)("=GPU [SEP]", **call)["input_ids"]
    assert drawn_ids(page) == ids
    expect(page.get_by_text("Counted with")).to_contain_text("add_special_tokens=False")
    page.keyboard.press("Escape")
    export = open_panel(page, "Export")
    printed = []
    exec(export.locator("code").inner_text(), {"print": printed.append})
    assert printed == [ids]
    assert json.loads(downloaded(page, export.get_by_role("button", name="JSON")))["ids"] == ids
    table = downloaded(page, export.get_by_role("button", name="CSV")).decode("utf-8-sig")
    assert next(csv.DictReader(io.StringIO(table)))["text"] == "'="
    setup = downloaded(page, export.get_by_role("button", name="Setup"))

    other = visit()
    settle(other)
    file = {"name": "setup.json", "mimeType": "application/json", "buffer": setup}
    open_panel(other, "Open").locator("input[type=file]").last.set_input_files(file)
    expect(other.get_by_test_id("text-input")).to_have_value("=GPU [SEP]")
    settle(other)
    assert drawn_ids(other) == ids


def test_an_upload_is_one_visitors_alone(visit):
    page = visit(text="Hello 😀")
    settle(page)
    open_panel(page, "Open").locator("input[type=file]").first.set_input_files(shared(MISTRAL))
    expect(page.get_by_role("combobox", name="Tokenizer")).to_have_value(f"own:{MISTRAL}")
    settle(page)
    assert drawn_ids(page) == load(shared(MISTRAL)).encode("Hello 😀").ids
    other = visit(tokenizer=f"own:{MISTRAL}")
    expect(other.get_by_role("alert")).to_contain_text("in another visit")


@pytest.mark.parametrize("spec", ["**bold** <b>", "/etc", "./assets/builtin"])
def test_a_bad_name_or_a_path_gets_a_message_and_the_text_stays(visit, spec):
    page = visit(tokenizer=spec, text="mine")
    expect(page.get_by_role("alert")).to_contain_text(f'"{spec}" is not a tokenizer')
    choose(page, "Tokenizer", "GPT-4o")
    assert drawn_ids(page) == load("tiktoken:o200k_base").encode("mine").ids
    choose(page, "Tokenizer", "NLTK")
    expect(page.get_by_text("no vocabulary, so there are no IDs")).to_be_visible()
    expect(page.get_by_text("punkt_tab")).to_be_visible()
    assert page.get_by_test_id("token").get_attribute("data-id") is None


def test_the_last_keys_follow_to_another_page_and_survive_a_reload(visit):
    page = visit(tokenizer=BERT, text="")
    settle(page)
    page.get_by_test_id("text-input").press_sequentially("quick")
    open_page(page, "Compare")
    expect(page.get_by_test_id("text-input")).to_have_value("quick")
    open_page(page, "Tokens")
    page.get_by_test_id("text-input").press("End")
    page.keyboard.type("er")
    page.reload()
    expect_tokens_of(page, "quicker", BERT)


def test_the_picker_names_the_tokenizer_in_use_on_every_page(visit):
    page = visit(tokenizer=BERT)
    settle(page)
    for title in ("Batch", "Explain", "Doctor", "Tokens", "Build", "Doctor", "Tokens", "Batch"):
        open_page(page, title)
        if title != "Build":
            assert BERT in page.get_by_role("combobox", name="Tokenizer").input_value(), title


def test_decode(visit):
    page = visit()
    page.get_by_role("radio", name="Decode").click()
    settle(page)
    page.get_by_role("textbox").fill("tensor([[15496, -100, 995, 999999]])")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_test_id("decoded")).to_have_text("Hello world")
    expect(page.locator(".with-ids .t")).to_have_text(["Hello", "ignored", " world", "no such ID"])


def test_chat(visit):
    page = visit()
    page.get_by_role("radio", name="Chat").click()
    expect(page.get_by_text("GPT-2 has no chat template")).to_be_visible()
    page.get_by_role("button", name="Try SmolLM2").click()
    expect(page.get_by_test_id("turns")).to_be_visible()
    page.get_by_role("textbox", name="Message 2").fill("Hi <b>")
    page.keyboard.press("Control+Enter")
    expect(page.locator('.content[data-testid="token"]').last).to_have_text(">")
    messages = [
        {"role": "system", "content": "You answer in one sentence."},
        {"role": "user", "content": "Hi <b>"},
    ]
    ids = reference(SMOL).apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
    assert drawn_ids(page) == ids
    totals = page.get_by_test_id("turns").locator("td:last-child").all_inner_texts()
    assert sum(map(int, totals)) == len(ids)

    page.get_by_text("Template", exact=True).click()
    template = page.get_by_role("textbox", name="Jinja")
    template.fill("ok\n{% if %}")
    template.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("on line 2")
    template.fill("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}")
    template.press("Control+Enter")
    expect_tokens_of(visit(text="still served"), "still served")
    expect(page.get_by_role("alert")).to_contain_text("stopped at the limit")


def test_the_box_turns_right_to_left_for_such_a_text(visit):
    page = visit(text="")
    settle(page)
    page.get_by_test_id("text-input").press_sequentially("שלום")
    expect(page.get_by_test_id("text-input")).to_have_css("direction", "rtl")
    opened = visit(text="مرحبا").get_by_test_id("text-input")
    expect(opened).to_have_css("direction", "rtl")


@pytest.mark.parametrize("name", ["GPT-2", f"https://huggingface.co/{GPT2}"])
def test_the_address_takes_any_name_that_the_picker_takes(visit, name):
    page = visit(tokenizer=name, text="Hello world")
    expect(page.locator(".pane .ids .t")).to_have_text(["15496", "995"])
