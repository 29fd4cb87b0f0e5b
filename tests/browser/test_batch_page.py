import json

from browser.charting import chart
from browser.driving import choose, downloaded, open_panel, settle
from playwright.sync_api import expect
from support import BERT, BERT_CHINESE, reference


def open_batch(visit, spec, texts, **call):
    page = visit("/batch", state={"tokenizer": spec, "batch_setup": {"texts": texts, "call": call}})
    settle(page)
    return page


def layer(page, row, name):
    return page.locator(f'.row[data-row="{row}"] .cell > .{name}')


def heatmap(page):
    return chart(page, "attention-mask").evaluate(
        "chart => chart._fullData[0].z.map(row => [...row].map(v => isNaN(v) ? null : v))"
    )


def test_gpt2_asks_how_to_pad_and_never_chooses(visit):
    page = visit("/batch")
    expect(page.get_by_text("has no pad token, so the rows below")).to_be_visible()
    expect(layer(page, 0, "input_ids")).to_have_text(["15496", "0"])
    page.get_by_role("button", name="Reuse EOS").click()
    expect(page.locator(".figures")).to_contain_text("(3, 11)")
    expect(layer(page, 0, "input_ids")).to_have_text(["15496", "0", "50256"])
    expect(layer(page, 0, "padding")).to_have_text("<|endoftext|> × 9")


def test_editing_rows_and_options_gives_the_librarys_grid(visit):
    page = open_batch(visit, BERT, ["a"], padding=True)
    page.get_by_text("Pairs", exact=True).click()
    page.get_by_role("textbox", name="Pair 0").fill("two\nlines of it")
    page.get_by_role("spinbutton", name="max_length").fill("6")
    choose(page, "truncation", "only_second")
    expected = reference(BERT)(["a"], ["two\nlines of it"], truncation="only_second", max_length=6)
    for name in ("input_ids", "attention_mask", "token_type_ids"):
        expect(layer(page, 0, name)).to_have_text([str(value) for value in expected[name][0]])
    expect(page.locator(".cut")).to_contain_text("2 cut from the pair’s end: of it")
    page.get_by_role("spinbutton", name="stride").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("stride=2 leaves no room")


def test_heatmap_blanks_padding(visit):
    page = open_batch(visit, BERT, ["", "a"], padding=True)
    expect(chart(page, "attention-mask")).to_contain_text("not learned attention")
    assert heatmap(page) == [[1, 1, None], [1, 1, None], [None] * 3]
    page.get_by_role("radio", name="Causal").click()
    expect(chart(page, "attention-mask")).to_contain_text("3 of 9 pairs")
    assert heatmap(page)[:2] == [[1, 0, None], [1, 1, None]]
    png = downloaded(page, page.get_by_role("button", name="Download the chart as PNG"))
    assert png.startswith(b"\x89PNG")


def test_a_typed_pad_is_said_to_be_attended_to(visit):
    page = open_batch(visit, BERT_CHINESE, ["一[PAD][PAD][PAD],檒檒"], add_special_tokens=False)
    expect(page.get_by_text("typed 3 times")).to_contain_text("still attended to")
    expect(layer(page, 0, "attention_mask")).to_have_text(["1"] * 7)


def test_windows_download_as_text_chunks(visit):
    page = open_batch(
        visit, BERT, ["A b c d e F"], max_length=6, stride=2, return_overflowing_tokens=True
    )
    expect(page.locator(".overlap > .t")).to_have_text(["c", "d"])
    lines = downloaded(page, page.get_by_role("button", name="JSONL")).splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["A b c d", " c d e F"]


def test_rows_from_a_file_at_256_by_512(visit):
    texts = [f"row {n}\n" + "word " * (2 * n) for n in range(256)]
    page = open_batch(visit, BERT, ["a"], padding="max_length", truncation=True, max_length=512)
    open_panel(page, "Open")
    table = "id;text\r\n" + "".join(f'{n};"{text}"\r\n' for n, text in enumerate(texts))
    file = {"name": "rows.csv", "mimeType": "text/csv", "buffer": table.encode("utf-8-sig")}
    page.locator(".st-key-batch-file input").set_input_files(file)
    page.get_by_role("button", name="Use 256 rows").click()
    expect(page.locator(".figures")).to_contain_text("(256, 512)")
    page.get_by_test_id("batch-grid").evaluate("grid => grid.scrollTo(1e9, 1e9)")
    last = page.locator('.row[data-row="255"] [data-position="511"]')
    expect(last.locator(".input_ids")).to_have_text("102")
    assert page.locator(".cell").count() < 1000


def test_switching_pairs_and_words_off_and_on_loses_no_text(visit):
    rows = {"texts": ["a", "b\n  c"], "pairs": ["of a", "of b"]}
    page = visit("/batch", state={"tokenizer": BERT, "batch_setup": rows})
    pairs = page.get_by_text("Pairs", exact=True)
    for control in (pairs, page.get_by_role("button", name="Remove row 0"), pairs):
        control.click()
        settle(page)
    words = open_panel(page, "More options").get_by_text("is_split_into_words")
    for shown in ("b c", "b\n  c"):
        words.click()
        expect(page.get_by_role("textbox", name="Row 0")).to_have_value(shown)
    expect(page.get_by_role("textbox", name="Pair 0")).to_have_value("of b")
