"""Everything that belongs to one visitor. Nothing here is shared, logged or written to disk."""

import copy
import secrets
import tomllib
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import LRUCache

from tokenizer_lib import catalog
from tokenizer_lib.downloads import OnProgress
from tokenizer_lib.errors import LoadError, PlaygroundError
from tokenizer_lib.limits import MAX_OWN_TOKENIZERS, check_limit
from tokenizer_lib.links import TOKENIZER_FIELDS, State
from tokenizer_lib.loading import open_tokenizer
from tokenizer_lib.paths import ASSETS
from tokenizer_lib.recipes import Files, Recipe
from tokenizer_lib.setups import Row, Setup
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import launch

T = TypeVar("T")
LiveView = Callable[[str, dict[str, Any], dict[str, Any]], dict[str, Any]]
"""Answers the live route: (text, request, this view's memory) to a reply. Never calls Streamlit."""

_BLANK_DRAFTS = {
    "text": Setup(""),
    "batch": Setup(
        "",
        call={"padding": True},
        texts=[
            "Hello!",
            "Short rows are padded to match.",
            "The mask tells the model which positions hold real tokens.",
        ],
    ),
    "chat": Setup(
        "",
        call={"add_special_tokens": False},
        chat={"add_generation_prompt": True},
        messages=[
            {"role": "system", "content": "You answer in one sentence."},
            {"role": "user", "content": "What is a token?"},
        ],
    ),
}

by_handle: "WeakValueDictionary[str, Visitor]" = WeakValueDictionary()


@cache
def samples() -> dict[str, str]:
    return tomllib.loads((ASSETS / "samples.toml").read_text(encoding="utf-8"))


class Visitor:
    def __init__(self) -> None:
        self.handle = secrets.token_urlsafe(24)
        self.text = samples()["Prose"]
        """Kept up to the last keystroke by the live route. Change it with `replace_text`."""
        self.text_revision = 0
        self.choice = Setup(launch.first_spec or catalog.DEFAULT_SPEC)
        """The tokenizer that follows the visitor, with its load options and added tokens."""
        self.has_chosen = launch.first_spec is not None
        self.drafts: dict[str, Setup] = {}
        self.settings: dict[str, Any] = {}
        """The bound controls, as JSON values. They travel in links."""
        self.own: dict[str, Recipe] = {}
        self.views: dict[str, LiveView] = {}
        self._templates: dict[str, str | None] = {}
        self._held: LRUCache[str, Tokenizer] = LRUCache(16)
        self._remembered: dict[str, tuple[Hashable, Any]] = {}
        by_handle[self.handle] = self

    def leave(self) -> None:
        """Drop everything now: widgets' callbacks can keep this object alive for long after."""
        del by_handle[self.handle]
        vars(self).clear()

    def replace_text(self, text: str) -> None:
        self.text = text
        self.text_revision += 1

    def choose(self, spec: str) -> None:
        """Options belong to the tokenizer they were set on, so they do not carry over."""
        if spec != self.choice.tokenizer:
            chat = self.draft("chat").chat
            self._templates[self.choice.tokenizer] = chat.pop("chat_template", None)
            self.choice = Setup(spec)
            if self._templates.get(spec) is not None:
                chat["chat_template"] = self._templates[spec]
        self.has_chosen = True

    def reset_options(self) -> None:
        self.choice = Setup(self.choice.tokenizer)

    def source(self, spec: str) -> Recipe:
        """A spec's recipe with no options. Only what the owner named is ever read from disk."""
        if spec in launch.tokenizer_paths:
            return Recipe(spec, Files.read(launch.tokenizer_paths[spec]))
        if spec.startswith(catalog.OWN) and spec not in self.own:
            raise LoadError(
                f"{catalog.label(spec)} was uploaded or built in another visit, and is not kept. "
                "Upload it again, or pick another tokenizer.",
                "not-found",
            )
        return self.own.get(spec) or Recipe(spec)

    def recipe(self, setup: Setup | None = None) -> Recipe:
        """The recipe of a setup's tokenizer; by default, of the visitor's choice."""
        setup = setup or self.choice
        return self.source(setup.tokenizer).configured(setup)

    def open(self, recipe: Recipe, on_progress: OnProgress | None = None) -> Tokenizer:
        tokenizer = self._held[recipe.key] = open_tokenizer(recipe, on_progress)
        return tokenizer

    def add_own(self, name: str, files: Files) -> str:
        """Put an upload or a built tokenizer in this visitor's pickers, and return its spec."""
        spec = catalog.OWN + name
        count = len({*self.own, spec})
        check_limit(count, MAX_OWN_TOKENIZERS, "This visit", "tokenizers of its own")
        recipe = Recipe(spec, files)
        self.open(recipe)
        self.own[spec] = recipe
        return spec

    def draft(self, kind: str) -> Setup:
        """The editable inputs of `text`, `batch` or `chat`: a setup less its tokenizer."""
        if kind not in self.drafts:
            self.drafts[kind] = copy.deepcopy(_BLANK_DRAFTS[kind])
        return self.drafts[kind]

    def setup(self, kind: str = "text") -> Setup:
        """A copy of the whole setup of the first page, the batch or the chat."""
        draft, choice = self.draft(kind), self.choice
        texts: list[Row] = [self.text] if kind == "text" else draft.texts
        return copy.deepcopy(replace(draft, texts=texts, **_tokenizer_fields(choice)))

    def apply(self, setup: Setup, kind: str | None = None) -> str:
        """Take over a setup, as the kind that it is, and return that kind."""
        kind = kind or kind_of(setup)
        setup = copy.deepcopy(setup)
        self.choice, self.has_chosen = Setup(**_tokenizer_fields(setup)), True
        draft = self.drafts[kind] = replace(setup, **_tokenizer_fields(Setup("")))
        if kind == "text":
            if draft.texts and draft.texts[0] != self.text:
                self.replace_text(str(draft.texts[0]))
            draft.texts = []
        return kind

    def state(self, *, with_text: bool = True) -> State:
        drafts = {k: draft for k, draft in self.drafts.items() if draft != _BLANK_DRAFTS[k]}
        choice = self.choice if self.has_chosen or with_text else None
        return State(choice, self.text if with_text else None, drafts, self.settings)

    def restore(self, state: State) -> None:
        state = copy.deepcopy(state)
        if state.choice:
            self.choice, self.has_chosen = state.choice, True
        if state.text is not None:
            self.replace_text(state.text)
        self.drafts, self.settings = state.drafts, state.settings

    def remember(self, slot: str, key: Hashable, compute: Callable[[], T]) -> T:
        """The last result of this slot, computed again only when `key` changes."""
        if slot not in self._remembered or self._remembered[slot][0] != key:
            self._remembered[slot] = (key, compute())
        result: T = self._remembered[slot][1]
        return result

    def remember_outcome(self, slot: str, key: Hashable, compute: Callable[[], T]) -> T:
        """As `remember`, but a refusal is kept too: finding one may have taken seconds."""

        def attempt() -> T | PlaygroundError:
            try:
                return compute()
            except PlaygroundError as error:
                return error

        if isinstance(result := self.remember(slot, key, attempt), PlaygroundError):
            raise result.with_traceback(None)
        return result


def kind_of(setup: Setup) -> str:
    if setup.messages:
        return "chat"
    is_plain = setup.call.keys() <= {"add_special_tokens", "split_special_tokens"}
    is_single = len(setup.texts) <= 1 and all(isinstance(text, str) for text in setup.texts)
    return "text" if is_plain and is_single and not setup.pairs else "batch"


def _tokenizer_fields(setup: Setup) -> dict[str, Any]:
    return {name: getattr(setup, name) for name in TOKENIZER_FIELDS}


def current() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    visitor: Visitor = st.session_state["visitor"]
    return visitor
