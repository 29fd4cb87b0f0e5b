"""A stretch of the user's text as HTML, with what cannot be seen made visible."""

import html
import unicodedata

import regex

from tokenizer_lib.phrases import shortened

_SHOWN_CHARACTERS = 1500
_UNSEEN = r"\p{Cc}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}"
# Joiners and variation selectors shape their neighbour, so after one they are left in place.
_SHAPING = r"(?<=[^\s\p{C}])[\u200c\u200d\ufe0e\ufe0f\U000e0020-\U000e007f]+"
_ALWAYS = regex.compile(rf"{_SHAPING}(*SKIP)(*FAIL)|[{_UNSEEN}--\t]", regex.V1)
_ON_REQUEST = regex.compile(rf"[{_UNSEEN}\p{{Zs}}]")
_ONLY_UNSEEN = regex.compile(rf"[{_UNSEEN}\s]*")
_NAMES = {"\r": "CR", "\ufeff": "BOM", "\u200b": "ZWSP", "\u200d": "ZWJ", "\xa0": "NBSP"}
_JOINS_NEXT = regex.compile(
    r"(?<=\p{Joining_Type=D}\p{Joining_Type=T}*)\p{Joining_Type=T}*[\p{Joining_Type=D}\p{Joining_Type=R}]"
)


def text_html(text: str, show_whitespace: bool = False) -> str:
    """Line breaks and characters with no glyph are always marked; spaces only on request."""
    if len(text) > _SHOWN_CHARACTERS:
        more = f"… {len(text) - _SHOWN_CHARACTERS:,} more characters"
        shown = text_html(text[:_SHOWN_CHARACTERS], show_whitespace)
        return f'{shown}<i class="unseen" data-name="{more}"></i>'
    escaped = html.escape(text, quote=False)
    if not show_whitespace and text.isascii() and text.isprintable():
        return escaped
    return (_ON_REQUEST if show_whitespace else _ALWAYS).sub(_mark, escaped)


def line_html(text: str, most: int) -> str:
    """The start of a text on one line, with its whitespace marked."""
    return text_html(shortened(text, most), show_whitespace=True).replace("\n", "")


def _mark(match: regex.Match[str]) -> str:
    character = match[0]
    if character == "\n":
        return '<i class="break" data-name="↵"></i>\n'
    if character in " \t":
        return f'<i class="{"space" if character == " " else "tab"}">{character}</i>'
    name = _NAMES.get(character, f"U+{ord(character):04X}")
    # HTML cannot hold the other control characters.
    kept = f"&#{ord(character)};" if character == "\r" or character > "\x9f" else ""
    return f'<i class="unseen" data-name="{name}"><b>{kept}</b></i>'


def is_unseen(text: str) -> bool:
    return bool(_ONLY_UNSEEN.fullmatch(text))


def direction_mark(text: str) -> str:
    """The mark that makes a box take part in bidirectional layout as its text would."""
    for character in text:
        if (category := unicodedata.bidirectional(character)) in ("L", "R", "AL"):
            return "\u200e" if category == "L" else "\u200f"
    return ""


def joiner_at(text: str, position: int) -> str:
    """A zero-width joiner where Arabic letters join at `position`, so that a box keeps them so."""
    return "\u200d" if _JOINS_NEXT.match(text, position) else ""
