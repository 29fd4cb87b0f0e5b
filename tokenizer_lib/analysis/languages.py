"""The token premium: how many tokens a language needs for what the baseline says in one."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

from tokenizer_lib.analysis.ranking import least
from tokenizer_lib.analysis.tally import Tally, overlapped, tally
from tokenizer_lib.analysis.udhr import translations
from tokenizer_lib.errors import InputError
from tokenizer_lib.phrases import counted
from tokenizer_lib.tokenizer import Tokenizer

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


@dataclass(frozen=True)
class Premium:
    language: str
    tokens: int
    premium: float
    unknown_share: float
    """Of the characters other than whitespace, those that became unknown or were dropped."""
    caveat: str
    """Why this premium is no fair measure and must not be ranked, or nothing."""
    unsegmented: bool
    """A word tokenizer finds no words here or in the baseline."""

    @property
    def plotted(self) -> float | None:
        """The premium, unless it would pass off clauses or letters as words."""
        return None if self.unsegmented or math.isnan(self.premium) else self.premium


def lowest_premium(candidates: Mapping[T, Premium]) -> list[T]:
    """All that tie for it, but never one that is low because text was lost."""
    return least({key: each.premium for key, each in candidates.items() if not each.caveat})


@dataclass(eq=False)
class ParallelText:
    """The same rows in several languages. It remembers what it has counted."""

    rows: Mapping[str, Sequence[str]]
    names: Mapping[str, str] = field(default_factory=dict)
    scripts: Mapping[str, str] = field(default_factory=dict)
    _tallies: WeakKeyDictionary[Tokenizer, dict[str, Tally]] = field(
        default_factory=WeakKeyDictionary, repr=False
    )

    def __post_init__(self) -> None:
        _check_parallel(self.rows)

    def name(self, language: str) -> str:
        return self.names.get(language, language)

    def tally(self, tokenizer: Tokenizer, language: str) -> Tally:
        known = self._tallies.setdefault(tokenizer, {})
        if language not in known:
            known[language] = tally(tokenizer, self.rows[language])
        return known[language]

    def premiums(
        self,
        tokenizer: Tokenizer,
        languages: Sequence[str],
        baseline: str,
        on_progress: Callable[[float], None] | None = None,
    ) -> list[Premium]:
        if baseline not in self.rows:
            some = ", ".join(map(repr, list(self.rows)[:10]))
            raise InputError(f"The baseline {baseline!r} is not among the languages: {some}.")
        base = self.tally(tokenizer, baseline)
        found = []
        known = self._tallies[tokenizer]
        missing = [language for language in languages if language not in known]
        for done, _ in enumerate(overlapped(tokenizer, self.tally, missing), 1):
            if on_progress:
                on_progress(done / len(missing))
        for language in languages:
            own = known[language]
            inherited = base.caveat and f"{base.caveat} in the baseline"
            found.append(
                Premium(
                    language,
                    own.tokens,
                    own.tokens / base.tokens if base.tokens else float("nan"),
                    own.loss.share,
                    own.caveat or inherited,
                    own.unsegmented or base.unsegmented,
                )
            )
        return found


@cache
def declaration() -> ParallelText:
    """The shipped translations, an article a row, by code."""
    shipped = translations().values()
    return ParallelText(
        {each.code: each.articles for each in shipped},
        {each.code: each.name for each in shipped},
        {each.code: each.script for each in shipped},
    )


def compare_languages(
    tokenizer: Tokenizer, texts: Mapping[str, Sequence[str] | str], baseline: str | None = None
) -> "pd.DataFrame":
    """By language: `tokens`, `premium`, `unknown_share` and `caveat`, without special tokens.

    `texts` holds the same rows in each language. The baseline is the first unless named.
    """
    import pandas as pd

    rows = {name: [text] if isinstance(text, str) else list(text) for name, text in texts.items()}
    parallel = ParallelText(rows)
    found = parallel.premiums(
        tokenizer, list(rows), next(iter(rows)) if baseline is None else baseline
    )
    return pd.DataFrame(found).set_index("language").drop(columns="unsegmented")


def _check_parallel(rows: Mapping[str, Sequence[str]]) -> None:
    if not rows:
        raise InputError("There are no languages to compare.")
    filled = {}
    for language, texts in rows.items():
        for number, text in enumerate(texts, 1):
            if not isinstance(text, str):
                raise InputError(
                    f"Row {number:,} of {language} is {text!r:.40}, which is not text."
                )
        filled[language] = [bool(text) and not text.isspace() for text in texts]
        if not any(filled[language]):
            raise InputError(f"{language} has no text.")
    (first, expected), *others = filled.items()
    for language, found in others:
        if found == expected:
            continue
        remedy = "Parallel text needs the same rows in every language, in the same order."
        if len(found) != len(expected):
            count = counted(len(expected), "row")
            raise InputError(
                f"Unequal lengths: {first} has {count} and {language} has {len(found):,}. {remedy}"
            )
        gap = next(index for index, is_filled in enumerate(found) if is_filled != expected[index])
        has, lacks = (language, first) if found[gap] else (first, language)
        raise InputError(
            f"Unequal lengths: row {gap + 1:,} has text in {has} but is empty in {lacks}. {remedy}"
        )
