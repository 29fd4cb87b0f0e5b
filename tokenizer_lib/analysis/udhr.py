"""The shipped translations of the Universal Declaration of Human Rights."""

import gzip
import json
from dataclasses import dataclass
from functools import cache

from tokenizer_lib.paths import ASSETS

ENGLISH = "eng"
WIDELY_SPOKEN = (
    *(ENGLISH, "cmn_hans", "hin", "spa", "arb", "fra", "ben", "por_BR", "rus", "ind", "urd"),
    *("deu_1996", "jpn", "tel", "tur", "tam", "vie", "kor", "pes_1", "swh", "tha2", "amh"),
    *("mya", "ell_monotonic", "heb"),
)


@dataclass(frozen=True)
class Translation:
    code: str
    """The package's own, such as `eng` and `cmn_hans`."""
    name: str
    tag: str
    """BCP 47, such as `en` and `pt-BR`."""
    script: str
    direction: str
    articles: tuple[str, ...]
    """All 30, in NFC, a paragraph a line, without headings."""


@cache
def translations() -> dict[str, Translation]:
    """By code."""
    entries = json.loads(gzip.decompress((ASSETS / "udhr" / "translations.json.gz").read_bytes()))
    return {e["code"]: Translation(**{**e, "articles": tuple(e["articles"])}) for e in entries}
