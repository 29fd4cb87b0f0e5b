"""The picture holds every token once, in order, and reads as the text."""

import re
from html.parser import HTMLParser
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import BERT, EVERY, GPT2, SMOL, T5, hard_texts, open_spec

from tokenizer_lib import load
from tokenizer_lib.document import Document
from tokenizer_lib.drawing.cells import LABELS, Style
from tokenizer_lib.drawing.decoded import ids_html
from tokenizer_lib.drawing.pictures import encoding_html
from tokenizer_lib.drawing.window import draw_window

# Marks that the drawing adds for layout, and control characters that it shows by name.
NOT_COMPARED = re.compile("[\u200d-\u200f\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


class Picture(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tokens, self.text, self.tags, self._open = [], "", set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        if tag != "br":
            self._open.append(set(attributes.get("class", "").split()))
        if attributes.get("data-testid") == "token":
            self.tokens.append(attributes)

    def handle_endtag(self, tag):
        self._open.pop()

    def handle_data(self, data):
        if not any(classes & {"parts", "inserted"} for classes in self._open):
            self.text += data


@pytest.mark.parametrize("spec", EVERY)
@given(text=hard_texts, whitespace=st.booleans(), label=st.sampled_from(LABELS))
def test_every_token_is_drawn_once_and_the_text_is_whole(spec, text, whitespace, label):
    encoding = open_spec(spec).encode(text)
    picture = Picture(encoding_html(encoding, label=label, whitespace=whitespace))
    assert len(picture.tokens) == len(encoding)
    if encoding.ids:
        assert [int(token["data-id"]) for token in picture.tokens] == encoding.ids
    assert picture.tags <= {"div", "span", "i", "b", "del", "br"}
    if label == "text":
        assert NOT_COMPARED.sub("", picture.text) == NOT_COMPARED.sub("", text)


@pytest.mark.parametrize("spec", [GPT2, BERT, "nltk"])
@given(text=hard_texts, first=st.integers(0, 3000), size=st.integers(1, 600))
def test_a_window_covers_what_was_asked(spec, text, first, size):
    document = Document(load(spec), (text + "語👨‍👩‍👧") * 40)
    window = draw_window(document, first, size, Style())
    assert window.first <= max(0, min(first, len(document) - size))
    assert window.stop >= min(first + size, len(document))
    tokens = Picture("".join(window.cells)).tokens
    assert len(tokens) == window.stop - window.first
    if document.ids:
        assert [int(t["data-id"]) for t in tokens] == document.ids[window.first : window.stop]


def test_a_split_character_is_drawn_once_above_its_bytes():
    html = encoding_html(load(GPT2).encode("語"))
    assert html.count("語") == 1
    assert re.findall("<b>(.*?)</b>", html) == ["E8 AA", "45739", "9E", "252"]
    assert "\ufffd" not in html


@pytest.mark.parametrize(
    ("spec", "text", "mark"),
    [
        (BERT, "Café", 'class="t regular changed'),
        (BERT, "a \u200b b", "<del"),
        (SMOL, "x\x04", "<del"),
        (T5, "{", 'class="t unknown'),
        (GPT2, "a\r\nb", 'data-name="CR"'),
        (GPT2, "\ufeffa", 'data-name="BOM"'),
    ],
)
def test_what_happened_to_the_text_is_marked(spec, text, mark):
    assert mark in encoding_html(load(spec).encode(text))


def test_neighbours_differ_in_colour_and_keep_it_while_typing_elsewhere():
    def colours(text):
        tokens = Picture(encoding_html(load(GPT2).encode(text))).tokens
        return [token["class"].split()[-1] for token in tokens]

    tail = " the the the quick brown fox jumps over the lazy dog"
    assert all((int(a[1]) - int(b[1])) % 3 for a, b in pairwise(colours(tail)))
    assert colours("One" + tail)[-6:] == colours("One more thing" + tail)[-6:]


def test_ids_outside_the_vocabulary_are_marked_in_place():
    html = ids_html(load(GPT2), [15496, -100, 45739, 999999, 45739, 252])
    assert re.findall(r'data-id="(-?\d+)"', html) == [
        "15496",
        "-100",
        "45739",
        "999999",
        "45739",
        "252",
    ]
    assert all(part in html for part in ("ignored", "no such ID", "\\xe8\\xaa", "語"))


def test_a_notebook_shows_the_same_picture():
    encoding = load(GPT2).encode("<script>x</script>")
    assert encoding_html(encoding) in encoding._repr_html_()
    assert "<script" not in encoding._repr_html_()
