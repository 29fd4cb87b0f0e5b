"""From a name, a Hub ID, a path or a setup to a tokenizer, each built once."""

import os
import threading
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from tokenizer_lib.backends.archives import unpacked
from tokenizer_lib.downloads import OnProgress
from tokenizer_lib.errors import LoadError, reported_as
from tokenizer_lib.isolation import is_worker
from tokenizer_lib.paths import ASSETS
from tokenizer_lib.recipes import Files, Recipe
from tokenizer_lib.setups import Setup
from tokenizer_lib.tokenizer import Tokenizer

# transformers announces on import that PyTorch is absent, which we never need.
os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")

# Backends by name, imported on first use: each library takes seconds to import.
_NAMED = {
    "bytes": ("units", "Bytes"),
    "chars": ("units", "Characters"),
    "graphemes": ("patterns", "graphemes"),
    "whitespace": ("patterns", "whitespace"),
    "regex": ("patterns", "regex_words"),
    "nltk": ("nltk_words", "NltkWords"),
    "jieba": ("jieba_words", "JiebaWords"),
}
_SIDES = ("padding_side", "truncation_side")

_alive: WeakValueDictionary[str, Tokenizer] = WeakValueDictionary()
_recent: LRUCache[str, Tokenizer] = LRUCache(16)
_building: WeakValueDictionary[str, Any] = WeakValueDictionary()
_lock = threading.Lock()


def load(spec: str | os.PathLike[str], **options: Any) -> Tokenizer:
    """Open a tokenizer by name, Hub ID or path. Options are as in `from_pretrained`.

    Names are `bytes`, `chars`, `graphemes`, `whitespace`, `regex`, `nltk`, `spacy:LANG`,
    `jieba`, `builtin` and `tiktoken:NAME`. A Hub ID may end in `@revision`.
    """
    if revision := options.pop("revision", None):
        spec = f"{spec}@{revision}"
    return open_tokenizer(replace(owner_recipe(spec), load=options))


def load_setup(setup: Setup) -> Tokenizer:
    """The setup's tokenizer. It may be a path, so this is not for a visitor's setup."""
    return open_tokenizer(owner_recipe(setup.tokenizer).configured(setup))


def owner_recipe(spec: str | os.PathLike[str]) -> Recipe:
    """The recipe for what this computer's owner named, which may be a path."""
    name = os.fspath(spec)
    is_path = not isinstance(spec, str) or name.startswith((".", "~")) or Path(name).is_absolute()
    if is_path or (not is_named(name) and name and os.path.exists(name)):  # noqa: PTH110
        return Recipe(name, Files.read(Path(name).expanduser().resolve()))
    return Recipe(name)


def is_named(spec: str) -> bool:
    return spec in _NAMED or spec == "builtin" or spec.startswith(("spacy:", "tiktoken:"))


def is_offline_ready(spec: str) -> bool:
    """Whether a name or Hub ID opens with no network."""
    if spec.startswith("tiktoken:"):
        from tokenizer_lib.backends.tiktoken_bpe import is_cached

        return is_cached(spec.removeprefix("tiktoken:"))
    if is_named(spec):
        return True
    from tokenizer_lib.hub import cached_snapshot

    return cached_snapshot(spec) is not None


def is_open(recipe: Recipe) -> bool:
    return recipe.key in _alive


def open_tokenizer(recipe: Recipe, on_progress: OnProgress | None = None) -> Tokenizer:
    """Build a tokenizer, or share the one that was built from an equal recipe."""
    with _lock:
        building = _building.setdefault(recipe.key, threading.RLock())
    with building:
        tokenizer = _alive.get(recipe.key)
        if tokenizer is None:
            with reported_as(LoadError, f"{recipe.spec} cannot be loaded"):
                tokenizer = _with_sides(recipe, on_progress) or _build(recipe, on_progress)
            tokenizer.recipe = recipe
            _alive[recipe.key] = tokenizer
    # An upload is held by its visitor alone, and goes when they do.
    if recipe.files is None or recipe.files.path or is_worker():
        with _lock:
            _recent[recipe.key] = tokenizer
    return tokenizer


def _with_sides(recipe: Recipe, on_progress: OnProgress | None) -> Tokenizer | None:
    """The sides matter only to batches, so changing one need not read a vocabulary again."""
    sides = {name: recipe.load[name] for name in _SIDES if name in recipe.load}
    if not sides:
        return None
    for name, side in sides.items():
        if side not in ("left", "right"):
            raise LoadError(f'{name} must be "left" or "right", not {side!r}.')
    rest = {name: value for name, value in recipe.load.items() if name not in sides}
    base = open_tokenizer(replace(recipe, load=rest), on_progress)
    variant: Tokenizer = object.__new__(type(base))
    vars(variant).update(vars(base), card=replace(base.card, **sides), _base=base)
    return variant


def _build(recipe: Recipe, on_progress: OnProgress | None) -> Tokenizer:
    if recipe.files:
        recipe = replace(recipe, files=unpacked(recipe.files))
    if recipe.spec == "builtin" and recipe.files is None:
        builtin = _build(replace(recipe, files=Files.read(ASSETS / "builtin")), None)
        note = "A small BPE that this project trained, for use with no network. No model uses it."
        builtin.card = replace(builtin.card, note=note)
        return builtin
    tokenizer = _build_other(recipe, on_progress)
    if tokenizer is None:
        from tokenizer_lib.backends.pretrained import open_pretrained

        return open_pretrained(recipe, on_progress)
    if recipe.add_tokens:
        raise LoadError(f"Tokens can be added to Hugging Face tokenizers only, not {recipe.spec}.")
    pad_id = recipe.load.get("pad_token_id", tokenizer.card.pad_id)
    if pad_id is not None and (type(pad_id) is not int or not 0 <= pad_id < 2**31):
        raise LoadError(f"pad_token_id must be a whole number from 0 up, not {pad_id!r}.")
    tokenizer.card = replace(tokenizer.card, pad_id=pad_id)
    return tokenizer


def _build_other(recipe: Recipe, on_progress: OnProgress | None) -> Tokenizer | None:
    """Any tokenizer that transformers does not run."""
    family, _, name = recipe.spec.partition(":")
    if recipe.files:
        contents = recipe.files.contents
        if len(contents) == 1 and ".model" in Path(next(iter(contents))).suffixes:
            from tokenizer_lib.backends.sentencepiece_model import SentencePieceModel

            return SentencePieceModel(*next(iter(contents.items())), recipe.load)
        if len(contents) == 1 and next(iter(contents)).endswith(".spacy"):
            from tokenizer_lib.backends.spacy_adapted import AdaptedSpacy

            return AdaptedSpacy(*next(iter(contents.items())))
    elif recipe.spec in _NAMED:
        module, factory = _NAMED[recipe.spec]
        built: Tokenizer = getattr(import_module(f"tokenizer_lib.backends.{module}"), factory)()
        return built
    elif family == "spacy":
        from tokenizer_lib.backends.spacy_words import SpacyWords, blank_pipeline

        return SpacyWords(blank_pipeline(name))
    elif family == "tiktoken":
        from tokenizer_lib.backends.tiktoken_bpe import TiktokenBpe

        return TiktokenBpe(name, on_progress)
    return None
