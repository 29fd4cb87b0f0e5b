"""The presets in `assets/catalog.toml`."""

import difflib
import tomllib
from dataclasses import dataclass
from functools import cache

from tokenizer_lib.paths import ASSETS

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
    return preset.label if preset else spec.removeprefix("own:")


def suggestion(spec: str) -> str:
    """A sentence naming the preset that `spec` resembles, or nothing."""
    near = difflib.get_close_matches(spec, presets(), 1, 0.8)
    return f" Did you mean {near[0]}?" if near and near[0] != spec else ""
