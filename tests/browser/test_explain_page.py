"""/explain, as a visitor uses it."""

from browser.charting import chart
from browser.driving import settle
from playwright.sync_api import expect
from support import BERT, GPT2, T5

from tokenizer_lib import load


def explaining(visit, tokenizer, text, **settings):
    settings = {f"explain.{name}": value for name, value in settings.items()}
    page = visit("/explain", state={"tokenizer": tokenizer, "text": text, "settings": settings})
    settle(page)
    return page


def symbols(page):
    return page.get_by_test_id("symbols").locator(".chip:visible")


def told(page):
    return page.get_by_test_id("told").locator("p:visible")


def test_bpe_steps_go_forward_and_back_and_survive_a_reload(visit):
    page = explaining(visit, GPT2, "I love tokenization", at=9)
    expect(page.get_by_test_id("finding")).to_contain_text("2 tokens after 11 merges")
    expect(symbols(page)).to_have_text(load(GPT2).encode(" tokenization").tokens)
    page.get_by_role("button", name="Start").click()
    expect(symbols(page)).to_have_text(list("Ġtokenization"))
    for name in ("Forward", "Forward", "Back"):
        page.get_by_role("button", name=name).click()
    expect(told(page)).to_contain_text("Ġ + t → Ġt: of all neighbouring pairs, this has the lowest")
    page.wait_for_timeout(500)
    settle(page)
    page.reload()
    expect(page.get_by_test_id("step")).to_have_text("Step 1 of 11")

    page.get_by_role("button", name="Ġlove").click()
    expect(symbols(page)).to_have_text(["Ġlove"])
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(symbols(page)).to_have_text(["I"])


def test_wordpiece_follows_the_typing_and_keeps_markup_as_text(visit):
    page = explaining(visit, BERT, "tokenization", at=0, step=1)
    expect(told(page)).to_contain_text("tokenization is not in the vocabulary")
    page.get_by_test_id("text-input").fill("snow☃ <img src=x>")
    expect(page.get_by_text("No piece fits at “☃”")).to_be_visible()
    expect(page.locator(".explain img")).to_have_count(0)


def test_unigram_shows_the_best_path_and_runners_up(visit):
    page = explaining(visit, T5, "unbelievably")
    tokens = load(T5).encode("unbelievably", add_special_tokens=False).tokens
    paths = page.get_by_role("group", name="Best paths").locator("tbody tr")
    expect(paths).to_have_count(5)
    expect(paths.first.locator(".chip")).to_have_text(tokens)
    assert sorted(page.locator(".lattice .lit bdi").all_inner_texts()) == sorted(tokens)


def test_rules_and_what_cannot_be_traced(visit):
    page = explaining(visit, "spacy:en", "(don't)")
    rules = page.get_by_role("group", name="Rules").locator("td b")
    expect(rules).to_have_text(["Prefix", "Special case", "Special case", "Suffix"])
    expect(explaining(visit, "jieba", "你好").get_by_text("cannot be traced")).to_be_visible()


def test_pipeline_leads_to_the_steps(visit):
    page = explaining(visit, BERT, "Café [MASK] unbelievably", view="Pipeline")
    stages = page.get_by_test_id("stage")
    expect(stages).to_contain_text(
        ["Takes out 1 token", "é → e", "3 words", "WordPiece", "[CLS] before", "[CLS] cafe [MASK]"]
    )
    stages.get_by_role("button", name="cafe").click()
    expect(page.get_by_test_id("finding")).to_contain_text("Café becomes 1 token")


def test_a_long_text_opens_at_the_chosen_place(visit):
    text = "word " * 40_000 + "needlework " + "word " * 40_000
    page = explaining(visit, GPT2, text, at=200_003)
    expect(page.get_by_test_id("finding")).to_contain_text("needlework")
    page.get_by_role("button", name="Later").click()
    expect(page.get_by_text("Characters 200,401 to")).to_be_visible()


def test_a_token_on_the_first_page_leads_here(visit):
    page = visit("/", tokenizer=GPT2, text="I love tokenization a lot")
    page.get_by_test_id("token").nth(3).click()
    page.get_by_role("button", name="Why this token?").click()
    expect(page.get_by_test_id("finding")).to_contain_text("tokenization becomes 2 tokens")


def test_vocabulary_search(visit):
    page = explaining(visit, GPT2, "", view="Vocabulary", order="Longest first", page=3)
    expect(chart(page, "vocabulary-by-script")).to_contain_text("Latin makes up 94% of GPT-2")
    page.get_by_role("textbox", name="Search").fill("15496")
    page.keyboard.press("Enter")
    rows = page.get_by_role("group", name="Entries").locator("tbody tr")
    expect(rows).to_have_text(["15496HelloHellopieceLatin5"])
