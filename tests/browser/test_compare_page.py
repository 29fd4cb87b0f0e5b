import pytest
from browser.charting import bars, chart, csv_rows, show_view, spoilt_words, upload
from browser.driving import choose, downloaded, open_page, settle
from playwright.sync_api import expect
from support import BERT, GPT2, T5, reference


def open_compare(visit, text=None, **settings):
    state = {"settings": {f"compare.{name}": value for name, value in settings.items()}}
    page = visit("/compare", state=state | ({} if text is None else {"text": text}))
    settle(page)
    return page


def test_typing_redraws_the_rows_and_then_the_charts(visit):
    page = open_compare(visit)
    page.get_by_test_id("text-input").fill("unbelievable 語")
    tokens = len(reference(GPT2)("unbelievable 語").input_ids)
    counts = page.locator(".aligned .line").first.locator("b")
    expect(counts).to_have_text(["2", str(tokens), "14", "16"])
    expect(chart(page, "sequence-length")).to_contain_text("(16)")
    multiples = [2 / tokens, 1, 14 / tokens, 16 / tokens]
    assert bars(page, "sequence-length")["x"] == pytest.approx(multiples)
    assert bars(page, "attention-cost")["x"] == pytest.approx([each**2 for each in multiples])

    page.get_by_test_id("text-input").press("Home")
    page.keyboard.type("so very ")
    expect(page.locator(".aligned .cell.r0")).to_have_text(["so", "very", "unbelievable", "語"])
    page.locator(".aligned .cell.r0").nth(2).hover()
    expect(page.locator(".aligned .lit.r1")).to_have_text(["unbelievable"])
    expect(page.locator(".aligned .readout")).to_contain_text("GPT-2 1 · Characters 12")

    buttons = page.locator(".st-key-sequence-length .chart-buttons button")
    assert downloaded(page, buttons.first).startswith(b"\x89PNG")
    assert b"Characters" in downloaded(page, buttons.last)


def test_a_short_name_in_the_address_opens_among_the_others(visit):
    page = visit("/compare", tokenizer="gpt2")
    expect(chart(page, "sequence-length")).to_contain_text("the length of GPT-2")


def test_three_libraries_in_one_click(visit):
    page = open_compare(visit)
    page.get_by_role("button", name="NLTK, spaCy and BERT").click()
    names = page.locator(".aligned .line").first.locator("span")
    expect(names).to_have_text(["NLTK", "spaCy English", "BERT uncased"], timeout=90_000)
    expect(page.locator(".aligned .disputed.r0").first).to_have_text("n't")


def test_lost_text_is_marked_in_every_view_and_a_failed_tokenizer_is_named(visit):
    text = "すべての人間は、生まれながらにして自由である。<b>$x$</b>"
    page = open_compare(visit, text, tokenizers=[T5, "spacy:zzz", GPT2], price=2.5, window=8)
    expect(page.locator(".notice.warning")).to_contain_text("spacy:zzz is left out")
    assert bars(page, "sequence-length")["marker"]["pattern"]["shape"] == ["/", ""]
    show_view(page, "Vocabulary")
    expect(chart(page, "vocabulary-size")).to_contain_text("GPT-2 is shortest")
    assert bars(page, "embedding-size")["x"][1] == pytest.approx(50257 * 768 / 1e6)
    show_view(page, "Context window")
    expect(chart(page, "context-window")).to_contain_text("⚠ loses")
    show_view(page, "Table")
    lossy, whole = csv_rows(page, "measures")
    assert float(lossy["Unknown or dropped"]) > 0.5
    assert float(whole["Cost"]) == pytest.approx(len(reference(GPT2)(text).input_ids) * 2.5e-6)
    show_view(page, "Which fits my text?")
    expect(page.locator(".ranking li")).to_contain_text(["1GPT-2", "T5 is not ranked"])


def test_a_long_text_is_paged(visit):
    page = open_compare(visit, "word " * 200 + "last", tokenizers=["whitespace", "bytes"])
    for shown in ("405 to 804", "805 to 1,004"):
        page.get_by_role("button", name="Later").click()
        expect(page.locator(".aligned .summary")).to_contain_text(shown)
    expect(page.locator(".aligned .cell.r0").last).to_have_text("last")


def test_a_corpus_from_excel_and_a_click_to_the_first_page(visit):
    rows = ["NA", "null", "007", "=1+1 檒 <img src=x> antidisestablishmentarianism"]
    sheet = "My corpus;\r\n;\r\nid;text\r\n" + "".join(f"1;{row}\r\n" for row in rows)
    page = open_compare(visit, mode="A corpus", tokenizers=[BERT, "bytes"], max_length=4)
    upload(page, {"sheet.csv": sheet.encode("utf-16")})
    expect(page.get_by_text("sheet.csv: 4 rows")).to_be_visible()
    settle(page)
    lengths = [len(ids) for ids in reference(BERT)(rows).input_ids]
    expect(chart(page, "row-lengths")).to_contain_text("max_length 4")
    expect(chart(page, "rows-cut")).to_contain_text("cut at 4 tokens")
    bert = csv_rows(page, "corpus-lengths")[0]
    assert (int(bert["Tokens"]), int(bert["p99"])) == (sum(lengths), max(lengths))
    assert float(bert["Rows cut"]) == sum(each > 4 for each in lengths) / 4

    show_view(page, "Longest rows")
    assert csv_rows(page, "longest-rows")[0]["Text"] == "'" + rows[3]
    page.locator(".st-key-most-often-unknown").get_by_role("button", name="檒").click()
    expect(page.get_by_test_id("text-input")).to_have_value("檒")
    expect(page.locator('[data-testid="token"].unknown').first).to_be_visible()
    open_page(page, "Compare")
    expect(page.get_by_text("sheet.csv: 4 rows")).to_be_visible()
    choose(page, "Column", "id")
    expect(page.get_by_text("None with BERT uncased.").first).to_be_visible()


def test_a_corpus_run_can_be_cancelled(visit):
    page = open_compare(visit, mode="A corpus", tokenizers=["nltk", "bytes"])
    upload(page, {"long.txt": b"Everyone has the right to rest, and to leisure.\n" * 150_000})
    expect(page.get_by_text("of 150,000")).to_be_visible()
    page.get_by_role("button", name="Cancel", exact=True).click()
    expect(page.get_by_text("Cancelled before NLTK, Bytes.")).to_be_visible()
    expect(page.get_by_role("button", name="Go on")).to_be_visible()


def test_tokenizers_shown_together_differ_in_colour_after_a_long_visit(visit):
    seen = ["bytes", *(f"earlier {number}" for number in range(11)), "chars"]
    settings = {"compare.tokenizers": ["bytes", "chars"], "stage.coloured": seen}
    page = visit("/compare", state={"settings": settings})
    assert len(set(bars(page, "sequence-length")["marker"]["color"])) == 2


def test_a_tokenizer_keeps_its_colour_through_a_reload(visit):
    page = open_compare(visit, tokenizers=["chars", BERT, "bytes"])
    colours = bars(page, "sequence-length")["marker"]["color"]
    page.get_by_role("button", name="Remove Characters").click()
    settle(page)
    page.reload()
    settle(page)
    assert bars(page, "sequence-length")["marker"]["color"] == [colours[0], colours[2]]


def test_the_start_of_a_hub_name_picks_its_preset(visit):
    page = open_compare(visit, tokenizers=["bytes", "xlm-roberta"])
    expect(chart(page, "sequence-length")).to_contain_text("XLM-R")


def test_a_chart_follows_the_theme_and_its_file_has_all_words_inside(visit):
    page = open_compare(visit, view="Context window")
    plot = chart(page, "context-window")
    page.emulate_media(color_scheme="dark")
    expect(plot.locator(".main-svg").first).to_have_css("background-color", "rgb(17, 20, 27)")
    svg = downloaded(page, page.get_by_role("button", name="Download the chart as SVG"))
    page.set_content(svg.decode())
    frame = page.locator("svg").first.bounding_box()
    for text in page.locator("text:visible").all():
        box = text.bounding_box()
        assert frame["x"] <= box["x"] <= box["x"] + box["width"] <= frame["x"] + frame["width"]


def test_on_a_phone_the_legend_is_under_its_chart_and_whole(visit):
    state = {"settings": {"compare.view": "Context window"}}
    page = visit("/compare", state=state, viewport={"width": 390, "height": 760})
    plot = chart(page, "context-window")
    expect(plot.locator(".legendtext")).to_have_count(4)
    axis = plot.locator(".xtitle").bounding_box()
    for box in (entry.bounding_box() for entry in plot.locator(".legendtext").all()):
        assert box["y"] >= axis["y"] + axis["height"]
        assert 0 <= box["x"] < box["x"] + box["width"] <= 390


@pytest.mark.parametrize(("width", "size"), [(1280, 200), (390, None)])
def test_no_bar_loses_the_end_of_its_label(visit, width, size):
    state = {"settings": {"stage.present": True, "stage.size": size} if size else {}}
    viewport = {"width": width, "height": 768}
    page = visit("/compare", state=state | {"text": "wordy " * 3000}, viewport=viewport)
    settle(page)
    assert spoilt_words(chart(page, "sequence-length")) == []
