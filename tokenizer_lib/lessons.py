"""Decks of lessons. A step is the state of a page, with words whose figures are computed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from tokenizer_lib.errors import InputError
from tokenizer_lib.limits import MAX_DECK_BYTES, MAX_DECK_STEPS, check_limit
from tokenizer_lib.links import VERSION, State
from tokenizer_lib.paths import ASSETS, PAGE_NAMES
from tokenizer_lib.setups import Setup, check_version, readable_json
from tokenizer_lib.text_files import parse_json
from tokenizer_lib.tokenizer import Tokenizer

_FIGURE = re.compile(
    r"\{(tokens|unknown|characters|words|bytes|premium)(?: ([^\s{}]+))?(?: ([^\s{}]+))?\}"
)
_SPEC_SETTINGS = ("tokenizer", "tokenizers")


@dataclass(frozen=True)
class Step:
    title: str
    words: str
    page: str
    state: State

    def specs(self) -> list[str]:
        """The tokenizers that it names, in its state or in its figures."""
        named: list[Any] = [self.state.choice.tokenizer] if self.state.choice else []
        for key, value in self.state.settings.items():
            if key.rpartition(".")[2] in _SPEC_SETTINGS:
                named += value if isinstance(value, list) else [value]
        named += [figure[2] for figure in _FIGURE.finditer(self.words)]
        return [spec for spec in dict.fromkeys(named) if isinstance(spec, str)]


@dataclass(frozen=True)
class Deck:
    steps: tuple[Step, ...]

    @classmethod
    def from_json(cls, content: bytes, name: str = "The deck") -> Self:
        check_limit(len(content), MAX_DECK_BYTES, name, "bytes")
        steps = check_version(parse_json(content, name), "deck", VERSION).get("steps")
        if not isinstance(steps, list) or not steps:
            raise InputError(f'{name} is not a deck: it needs a list of "steps".')
        check_limit(len(steps), MAX_DECK_STEPS, name, "steps")
        return cls(tuple(_step(number, step) for number, step in enumerate(steps, 1)))

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.from_json(path.read_bytes(), path.name)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None

    def to_json(self) -> str:
        steps = [
            {"title": step.title, "words": step.words, "page": step.page} | step.state.to_dict()
            for step in self.steps
        ]
        for step in steps:
            del step["version"]
        return readable_json({"version": VERSION, "steps": steps})

    def specs(self) -> list[str]:
        return list(dict.fromkeys(spec for step in self.steps for spec in step.specs()))


@cache
def shipped_deck() -> Deck:
    return Deck.read(ASSETS / "lessons.json")


def _step(number: int, data: object) -> Step:
    if not isinstance(data, dict):
        raise InputError(f"Step {number} of the deck must be a JSON object.")
    title, words, page = (
        data.get("title", ""),
        data.get("words", ""),
        data.get("page", PAGE_NAMES[0]),
    )
    if not isinstance(title, str) or not isinstance(words, str) or page not in PAGE_NAMES:
        raise InputError(
            f'Step {number} of the deck needs text for "title" and "words", and a "page" among '
            f"{', '.join(PAGE_NAMES)}."
        )
    try:
        return Step(title, words, page, State.from_dict(data | {"version": VERSION}, "step"))
    except InputError as error:
        raise InputError(f"Step {number} of the deck: {error}") from None


def with_figures(words: str, setup: Setup, open_spec: Callable[[str | None], Tokenizer]) -> str:
    """Fill in `{tokens}`, `{tokens SPEC}`, `{premium SPEC LANGUAGE}` and the like.

    `open_spec(None)` gives the setup's own tokenizer, which counts the setup's text as the first
    page does. Counts for a named one leave out special tokens, as comparisons do.
    """

    def figure(match: re.Match[str]) -> str:
        name, spec, language = match.groups()
        if name == "premium":
            return f"{_premium(open_spec(spec), language):.1f}"
        from tokenizer_lib.document import Document

        options = {"add_special_tokens": False} if spec else setup.encode_options()
        counts = Document(open_spec(spec), str(setup.texts[0]), **options).counts
        return f"{getattr(counts, name):,}"

    return _FIGURE.sub(figure, words)


def _premium(tokenizer: Tokenizer, language: str | None) -> float:
    from tokenizer_lib.analysis import udhr
    from tokenizer_lib.analysis.languages import compare_languages

    translations = udhr.translations()
    if language not in translations:
        raise InputError(f"The declaration has no translation with the code {language}.")
    texts = {code: translations[code].articles for code in (udhr.ENGLISH, language)}
    return float(compare_languages(tokenizer, texts, baseline=udhr.ENGLISH)["premium"][language])
