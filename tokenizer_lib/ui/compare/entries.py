"""The tokenizers under comparison, with the name and colour that each has in every view."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from tokenizer_lib import catalog
from tokenizer_lib.tokenizer import Granularity, Tokenizer
from tokenizer_lib.ui.charts import tokenizer_colours
from tokenizer_lib.ui.picker import open_specs


@dataclass(frozen=True)
class Entry:
    spec: str
    name: str
    colour: str
    tokenizer: Tokenizer

    @property
    def granularity(self) -> Granularity:
        return self.tokenizer.card.granularity


def open_entries(specs: Sequence[str]) -> list[Entry]:
    """Those that load, from words down to bytes. Each of the others is named in a message."""
    names = catalog.distinct_labels(specs)
    opened = open_specs(specs)
    colours = tokenizer_colours(list(opened))
    entries = [Entry(spec, names[spec], colours[spec], each) for spec, each in opened.items()]
    return sorted(entries, key=lambda entry: get_args(Granularity).index(entry.granularity))
