"""The words of a text to choose from, and the chosen word's steps."""

from tokenizer_lib.drawing.text import direction_mark
from tokenizer_lib.explain import Explanation
from tokenizer_lib.explain.excerpts import Excerpt
from tokenizer_lib.explain.records import (
    BpeTrace,
    RuleTrace,
    UnigramTrace,
    Untraced,
    Word,
    WordPieceTrace,
)
from tokenizer_lib.limits import MAX_DRAWN_STEPS
from tokenizer_lib.phrases import counted, shortened
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui.explain import marks
from tokenizer_lib.ui.explain.lattice import unigram_html
from tokenizer_lib.ui.explain.merges import bpe_html
from tokenizer_lib.ui.explain.tries import wordpiece_html
from tokenizer_lib.ui.notices import escape

_MARKERS = {
    "Ġ": "Ġ stands for a space.",
    "Ċ": "Ċ stands for a line break.",
    "▁": "▁ stands for a space, or the start of the text.",
    "##": "## marks a piece that continues a word.",
}
_HEADLINE_TOKENS = 24
_HEADLINE_CHARACTERS = 40
# Unigram draws a best path for every character, which grows with the square.
_LONGEST_LATTICE = 300


def most_telling(explanation: Explanation) -> int:
    """The word to open on: one of a readable length that is split, if there is one."""

    def interest(index: int) -> tuple[bool, bool, int]:
        word = explanation.words[index]
        length = word.span[1] - word.span[0]
        return 3 < length < 20, len(word.trace.tokens) > 1, length

    return max(range(len(explanation.words)), key=interest)


def word_buttons(tokenizer: Tokenizer, explanation: Explanation, start: int, chosen: int) -> str:
    """`start` is where the explained text lies in the whole."""
    buttons = []
    prompt = '<span class="quiet">Choose a word</span>'
    hue = 0
    for index, word in enumerate(explanation.words):
        tokens = word.trace.tokens[:_HEADLINE_TOKENS]
        cells = "".join(marks.chip(tokenizer, each, hue + n) for n, each in enumerate(tokens))
        cells += "…" * (len(word.trace.tokens) > len(tokens))
        hue += len(tokens)
        state = 'aria-pressed="true"' if index == chosen else 'aria-pressed="false" tabindex="-1"'
        # The last character, since a word's first may be shared with the one before.
        at = start + max(word.span[0], word.span[1] - 1)
        source = explanation.text[slice(*word.span)]
        name = ' aria-label="Whitespace"' * source.isspace()
        buttons.append(
            f'<button type="button" dir="{_direction(source)}" data-at="{at}" {state}{name}>'
            f"{cells or f'<del>{marks.inline(word.text)}</del>'}</button>"
        )
    return (
        '<div class="tokens words" role="toolbar" aria-label="Choose a word to explain">'
        f"{prompt}{''.join(buttons)}</div>"
    )


def excerpt_bar(excerpt: Excerpt, length: int) -> str:
    """Where in a long text this is, and the way to the rest."""
    end = excerpt.start + len(excerpt.text)
    if len(excerpt.text) == length:
        return ""
    caveat = (
        "" if excerpt.is_exact else " They are encoded alone, so tokens at the ends may differ."
    )
    earlier = f'data-at="{excerpt.start - 1}"' if excerpt.start else "disabled"
    later = f'data-at="{end}"' if end < length else "disabled"
    return (
        f'<div class="bar"><button type="button" {earlier}>Earlier</button>'
        f'<button type="button" {later}>Later</button><span class="quiet">Characters '
        f"{excerpt.start + 1:,} to {end:,} of {length:,}.{caveat}</span></div>"
    )


def word_html(tokenizer: Tokenizer, explanation: Explanation, word: Word) -> str:
    source, tokens = explanation.text[slice(*word.span)] or word.text, word.trace.tokens
    source = shortened(source, _HEADLINE_CHARACTERS)
    result = marks.chips(tokenizer, tokens[:_HEADLINE_TOKENS], with_ids=tokenizer.has_ids)
    return (
        f'<div class="explain {_direction(source)}">'
        f'<div class="finding" data-testid="finding"><span>{marks.quoted(source)} becomes '
        f"<b>{counted(len(tokens), 'token')}</b>{_how(word)}</span>{result}"
        f"{'…' * (len(tokens) > _HEADLINE_TOKENS)}</div>{_steps_html(tokenizer, word)}"
        f"{_legend(tokenizer, word)}</div>"
    )


def _direction(text: str) -> str:
    return "rtl" if direction_mark(text) == "\u200f" else "ltr"


def _legend(tokenizer: Tokenizer, word: Word) -> str:
    """What the markers in this word's pieces mean."""
    ids = [each.id for each in word.trace.tokens if each.id is not None]
    spelling = "".join(tokenizer.piece(each) or "" for each in ids)
    source = b"".join(map(tokenizer.piece_bytes, ids)).decode(errors="replace")
    lines = [text for mark, text in _MARKERS.items() if mark in spelling and mark not in source]
    if tokenizer.card.is_byte_level and not source.isascii():
        lines.append("Pairs of hex digits are UTF-8 bytes that make up part of a character.")
    return f'<p class="quiet">{" ".join(lines)}</p>' if lines else ""


def _how(word: Word) -> str:
    match word.trace:
        case BpeTrace(is_looked_up=True):
            return " by one look-up"
        case BpeTrace(merges=merges):
            return f" after {counted(len(merges), 'merge')}"
        case WordPieceTrace(tries=tries) if tries:
            return f" after {counted(len(tries), 'look-up')}"
        case UnigramTrace(edges=edges):
            return f", the best path through {counted(len(edges), 'piece')}"
    return ""


def _steps_html(tokenizer: Tokenizer, word: Word) -> str:
    match trace := word.trace:
        case BpeTrace() if len(trace.symbols) <= MAX_DRAWN_STEPS:
            return bpe_html(tokenizer, trace)
        case WordPieceTrace() if len(trace.tries) <= MAX_DRAWN_STEPS:
            return wordpiece_html(tokenizer, word.text, trace)
        case UnigramTrace() if len(word.text) <= _LONGEST_LATTICE:
            return unigram_html(tokenizer, word.text, trace)
        case RuleTrace() if len(trace.tokens) <= MAX_DRAWN_STEPS:
            rows = (
                ("", [marks.mention(tokenizer, token), f"<b>{rule}</b>", escape(meaning)])
                for token, (rule, meaning) in zip(trace.tokens, trace.reasons, strict=True)
            )
            return marks.table("Rules", ["Token", "Rule", "Why"], rows)
        case Untraced():
            return marks.note(f"These steps cannot be traced. {trace.reason}")
    return marks.note("This word has too many steps to draw. Choose a shorter one.")
