"""See the tokens that your own code would get. Names load on first use, so importing is free."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tokenizer_lib.analysis.languages import compare_languages as compare_languages
    from tokenizer_lib.doctor import diagnose as diagnose
    from tokenizer_lib.errors import PlaygroundError as PlaygroundError
    from tokenizer_lib.loading import load as load
    from tokenizer_lib.setups import Setup as Setup
    from tokenizer_lib.training.words import build_word_vocabulary as build_word_vocabulary

_HOMES = {
    "PlaygroundError": "errors",
    "Setup": "setups",
    "build_word_vocabulary": "training.words",
    "compare_languages": "analysis.languages",
    "diagnose": "doctor",
    "load": "loading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
