"""The texts that stand in when none is given."""

SENTENCES = ["The kettle is on.", "The train to the coast leaves in the morning."]
"""What the call's options are tried on."""

EVERYDAY = [
    "Hello World, and hello world!",
    "It's 3.50 a day, or 1275 a year; I'LL pay (don't ask).",
    "Steps:\n\n1. Mix\n2. Bake",
    "def area(r):\n    return {'r': r ** 2}",
    "two  spaces\tand a tab",
    " a leading space",
]
"""Plain ASCII, as any user will type."""

UNUSUAL = [
    "Café naïve, Straße, résumé",
    "cafe\u0301",
    "ﬁ ① Ａ x² no\xa0break",
    "Доброе утро, мир",
    "今天天气很好，我用GPU。",
    "おはよう 좋은 아침",
    "नमस्ते दुनिया مرحبا",
    "Hi 😀 👨‍👩‍👧",
    "one\r\ntwo ",
    "\x10\x10blue \x04!? sky",
]

TEXTS = [*EVERYDAY, *UNUSUAL]

CHAT = [
    {"role": "user", "content": "Name a river."},
    {"role": "assistant", "content": "The Danube."},
]
