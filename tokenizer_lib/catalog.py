"""The presets in `assets/catalog.toml`."""

import difflib
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from tokenizer_lib.paths import ASSETS

OWN = "own:"
"""The start of the spec of a tokenizer that a visitor uploaded or built."""
DEFAULT_SPEC = "openai-community/gpt2"
OFFLINE_SPEC = "builtin"
CHAT_SPEC = "HuggingFaceTB/SmolLM2-135M-Instruct"


@dataclass(frozen=True)
class Preset:
    spec: str
    label: str
    group: str
    also: str = ""
    """More words to find it by, such as the models that use it."""
    opening: bool = False


@cache
def presets() -> dict[str, Preset]:
    groups = tomllib.loads((ASSETS / "catalog.toml").read_text(encoding="utf-8"))
    return {
        entry["spec"]: Preset(group=group, **entry)
        for group, entries in groups.items()
        for entry in entries
    }


def opening_specs() -> list[str]:
    return [spec for spec, preset in presets().items() if preset.opening]


def label(spec: str) -> str:
    """A short name for charts and pickers."""
    preset = presets().get(spec)
    return preset.label if preset else spec.removeprefix(OWN)


def distinct_labels(specs: Sequence[str]) -> dict[str, str]:
    """Each spec's label. A tokenizer of one's own gives way where two would read alike.

    >>> list(distinct_labels(["google-t5/t5-small", "T5", "own:T5", "own:mine"]).values())
    ['T5', './T5', 'own:T5', 'mine']
    """
    uses = Counter(map(label, {*specs, *presets()}))

    def distinct(spec: str) -> str:
        if spec in presets() or uses[label(spec)] == 1:
            return label(spec)
        return spec if spec.startswith(OWN) else f"./{spec}"

    return {spec: distinct(spec) for spec in specs}


def suggestion(spec: str) -> str:
    """A sentence naming the preset that `spec` resembles, or nothing."""
    near = difflib.get_close_matches(spec, presets(), 1, 0.8)
    return f" Did you mean {near[0]}?" if near and near[0] != spec else ""
