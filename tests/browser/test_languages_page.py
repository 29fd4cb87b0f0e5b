import io
from itertools import pairwise

import pytest
from browser.charting import bars, chart, csv_rows, saved_svg, show_view, spoilt_words, upload
from browser.driving import choose, drawn_ids, settle
from PIL import Image, ImageStat
from playwright.sync_api import expect
from support import BERT, GPT2, ROBERTA, T5, reference, shared

from tokenizer_lib.analysis.udhr import translations


def open_languages(visit, **settings):
    settings = {f"languages.{name}": value for name, value in settings.items()}
    page = visit("/languages", state={"settings": settings})
    settle(page)
    return page


def ids_of(code, article):
    return reference(GPT2)(translations()[code].articles[article - 1]).input_ids


def test_the_opening_view_and_a_click_on_a_bar_and_a_cell(visit):
    page = open_languages(visit)
    expect(chart(page, "language-premiums")).to_contain_text("GPT-2: Burmese takes")
    premiums = bars(page, "language-premiums")["x"]
    assert premiums == sorted(premiums, reverse=True)
    assert (len(premiums), len(bars(page, "language-heatmap")["x"])) == (25, 100)
    expect(page.get_by_text("about 10% at the median")).to_be_attached()

    chart(page, "language-premiums").locator(".barlayer .point path").first.click(force=True)
    expect(page.locator(".meaning")).to_contain_text(f"{1 / premiums[0]:.0%} as much fits")
    expect(page.locator(".meaning")).to_be_in_viewport()
    settle(page)
    assert drawn_ids(page) == ids_of("mya", 1) + ids_of("eng", 1)
    page.wait_for_timeout(600)
    chart(page, "language-heatmap").locator(".barlayer .point path").nth(7).click(force=True)
    expect(page.locator(".meaning")).to_contain_text("With XLM-R, Tamil")


def test_lost_text_is_marked_and_never_lowest(visit):
    page = open_languages(
        visit, tokenizers=[T5, BERT, GPT2], chosen=["jpn", "cmn_hans", "deu_1996"], language="jpn"
    )
    expect(chart(page, "language-premiums")).to_contain_text("T5: German takes")
    assert bars(page, "language-premiums")["marker"]["pattern"]["shape"] == ["", "", "/", "/"]
    cells = chart(page, "language-heatmap").locator(".words text").all_text_contents()[-12:]
    for t5, bert, gpt2 in (cells[6:9], cells[9:]):
        assert ("lost" in t5, "lost" in bert, "★" in gpt2) == (True, True, True)
    expect(page.locator(".st-key-passage .notice")).to_contain_text("T5 loses")

    show_view(page, "Words to bytes")
    expect(page.get_by_text("Whitespace cannot segment Japanese")).to_be_visible()
    counts = bars(page, "language-granularities")["y"]
    japanese = "".join(translations()["jpn"].articles)
    assert (counts[0], counts[-2:]) == (0, [len(japanese), len(japanese.encode())])
    choose(page, "Baseline", "German")
    expect(chart(page, "language-granularities")).to_contain_text("Japanese against German")


def test_a_tie_is_no_win_and_rows_stay_level_under_headings_of_unequal_length(visit):
    page = open_languages(visit, tokenizers=[GPT2, ROBERTA], baseline="cmn_hans")
    heatmap = chart(page, "language-heatmap")
    expect(heatmap).to_contain_text("GPT-2 and RoBERTa each have")
    expect(heatmap.locator(".words text", has_text="★")).to_have_count(48)
    for width in (900, 1100, 1280):
        page.set_viewport_size({"width": width, "height": 720})
        settle(page)
        left, right = (e.bounding_box()["y"] for e in page.locator(".plot .nsewdrag").all())
        assert left == pytest.approx(right, abs=1)


def test_all_languages_can_be_searched_scrolled_to_and_clicked(visit):
    page = open_languages(visit, tokenizers=["bytes"], all=True)
    premiums = chart(page, "language-premiums")
    expect(premiums).to_contain_text("CYRILLIC")
    assert len(bars(page, "language-premiums")["x"]) < 80
    english = len("".join(translations()["eng"].articles).encode())
    for code in ("ukr", "jpn", "mya"):
        language = translations()[code]
        name = premiums.get_by_text(language.name, exact=True)
        name.evaluate("name => name.scrollIntoView({ block: 'center' })")
        page.wait_for_timeout(400)
        box = name.bounding_box()
        x, y = box["x"] + box["width"] + 12, box["y"] + box["height"] / 2
        level = premiums.locator(f'.words text[y="{name.get_attribute("y")}"]')
        premium = len("".join(language.articles).encode()) / english
        expect(level).to_have_text([language.name, f"{premium:.2f}×"])
        page.mouse.click(x, y)
        expect(page.locator(".meaning")).to_contain_text(f"{language.name} takes {premium:.2f}×")
        expect(page.locator(".passage").first).to_be_in_viewport()
        settle(page)


def test_a_long_charts_file_has_every_row_and_names_its_columns_in_each_screenful(visit):
    page = open_languages(visit, tokenizers=["bytes"], all=True)
    files = [saved_svg(page, key) for key in ("language-premiums", "language-heatmap")]
    for file in files:
        assert len(file.findall(".//{*}g[@class='point']")) == len(translations())
    texts = files[1].findall(".//{*}g[@class='words']/{*}text")
    assert sum(each.text.endswith("×") for each in texts) == len(translations())
    named = [each for each in files[1].iterfind(".//{*}text") if each.text == "Bytes"]
    tops = sorted(float(each.get("y")) for each in named)
    assert len(tops) > 20
    assert max(b - a for a, b in pairwise(tops)) < 600


@pytest.mark.parametrize("name", ["<b>$x$</b> %{y}", "R&D; &lt;i&gt; &#65;", "a\x01b"])
def test_a_typed_name_stays_text_in_a_charts_file(visit, name):
    page = open_languages(
        visit, tokenizers=["bytes"], source="Type", count=2, text1="ab", text2="語語", name2=name
    )
    written = "".join(saved_svg(page, "language-premiums").itertext())
    assert written.count(name.replace("\x01", "")) == 2


def test_a_chart_that_is_come_back_to_still_takes_clicks_and_shows_what_changed(visit):
    page = open_languages(visit, tokenizers=[GPT2, "bytes"])
    show_view(page, "Table")
    show_view(page, "Premiums")
    chart(page, "language-premiums").locator(".barlayer .point path").first.click(force=True)
    expect(page.locator(".meaning")).to_contain_text("With GPT-2, Burmese")
    show_view(page, "Table")
    choose(page, "Baseline", "German")
    show_view(page, "Premiums")
    expect(chart(page, "language-premiums")).to_contain_text("the tokens of German")


def test_typed_text_stays_text_and_unequal_lengths_get_a_message(visit):
    name = "<b>$x$</b> %{y}"
    page = open_languages(
        visit, tokenizers=["bytes"], source="Type", count=2, text1="ab", text2="語語", name2=name
    )
    expect(chart(page, "language-premiums")).to_contain_text(f"{name} takes 3.00×")
    box = page.get_by_label("Text of language 2")
    box.fill("語\n語")
    box.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text(f"English has 1 row and {name} has 2")
    expect(box).to_have_value("語\n語")


def test_uploading_flores(visit):
    files = {path.name: path.read_bytes() for path in shared("flores").glob("*.txt")}
    page = open_languages(visit, tokenizers=[GPT2], source="Upload", view="Table")
    upload(page, files)
    expect(page.locator(".data-table tbody tr")).to_have_count(7, timeout=90_000)
    settle(page)
    found = {row["Language"]: float(row["Premium"]) for row in csv_rows(page, "premium-table")}
    assert (found["eng_Latn"], found["mya_Mymr"]) == (1, pytest.approx(16.89, rel=0.02))


def test_a_marked_cell_can_be_read_in_the_dark(visit):
    page = visit("/languages", color_scheme="dark")
    lost = chart(page, "language-heatmap").get_by_text("100% lost")
    picture = Image.open(io.BytesIO(lost.screenshot())).convert("L")
    assert ImageStat.Stat(picture).median[0] > 150 > 60 > picture.getextrema()[0]


@pytest.mark.parametrize(("width", "size"), [(1024, 100), (1280, 200), (390, None)])
def test_a_charts_words_neither_overlap_nor_leave_it(visit, width, size):
    stage = {"stage.present": True, "stage.size": size} if size else {}
    wide = {"source": "Type", "name3": "中华人民共和国普通话简体中文书面语标准版本"}
    for settings in ({}, {f"languages.{name}": value for name, value in wide.items()}):
        viewport = {"width": width, "height": 768}
        page = visit("/languages", state={"settings": stage | settings}, viewport=viewport)
        settle(page)
        for key in ("language-premiums", "language-heatmap"):
            assert spoilt_words(chart(page, key)) == []


def test_a_taller_window_shows_more_rows_of_a_long_chart(visit):
    state = {"settings": {"languages.tokenizers": ["bytes"], "languages.all": True}}
    page = visit("/languages", state=state, viewport={"width": 1280, "height": 300})
    drawn = chart(page, "language-premiums").locator(".barlayer .point")
    settle(page)
    before = drawn.count()
    page.set_viewport_size({"width": 1280, "height": 1000})
    expect(drawn.nth(before + 15)).to_be_attached()
