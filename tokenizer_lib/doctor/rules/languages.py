"""A vocabulary that was not made for the text's language."""

from collections.abc import Iterator
from contextlib import suppress

import regex

from tokenizer_lib import catalog
from tokenizer_lib.analysis.loss import lost_characters
from tokenizer_lib.doctor.exam import SURROGATE, Exam
from tokenizer_lib.doctor.findings import Evidence, Finding, Remedy
from tokenizer_lib.doctor.passages import cut_at_space
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.loading import is_offline_ready, open_tokenizer
from tokenizer_lib.phrases import counted
from tokenizer_lib.recipes import Recipe
from tokenizer_lib.snippets import loading_lines

# Quickest to open first. They are only measured, so none is downloaded for it.
_CHINESE = "google-bert/bert-base-chinese"
_MULTILINGUAL = (
    "google-bert/bert-base-multilingual-cased",
    "tiktoken:o200k_base",
    "FacebookAI/xlm-roberta-base",
)
_FROM_THE_HUB = (
    "from transformers import AutoTokenizer\n\ntokenizer = AutoTokenizer.from_pretrained({!r})"
)
_SAMPLE_CHARACTERS = 2_000
_FEWEST_LETTERS = 4
_FEWEST_ASCII_WORDS = 8
_TELLING_LENGTH = 10
# Against a preset's count, or where none is at hand, by `_strain` alone.
_NOTE_RATIO, _WARNING_RATIO = 1.4, 1.8
_NOTE_STRAIN, _WARNING_STRAIN = 1.25, 1.6
# How much of a batch has to be in such a language.
_NOTE_SHARE, _WARNING_SHARE = 0.05, 0.25
_MOST_UNKNOWN = 0.3
_TOLERATED_LOSS = 0.1

_LETTERS = regex.compile(r"[\p{L}\p{M}]")
_LATIN = regex.compile(r"[\p{Latin} ]")
_FOREIGN = regex.compile(r"(?![A-Za-z])[\p{L}\p{M}]")
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_KANA_OR_HANGUL = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]")
_PROSE = regex.compile(r"[\p{L}\p{M} ,.'?!]|(?![ -~])\p{P}")


def length_blowup(exam: Exam) -> Iterator[Finding]:
    if exam.is_probing or exam.card.granularity != "subword":
        return
    # Layout is left out, since a tokenizer that drops it would look better for that.
    texts = [" ".join(_start(source.text).split()) for source in exam.sources[:200]]
    texts = [SURROGATE.sub("", text) for text in texts]
    if exam.call.get("is_split_into_words"):
        texts = [" ".join(texts)]
    strained = [each.text for each in exam.tokenizer.encode_each(texts) if _strain(each) > 1]
    # Any batch has a few rows of names or jargon.
    share = sum(map(len, strained)) / (sum(map(len, texts)) or 1)
    if share < _NOTE_SHARE:
        return
    sample = _start(" ".join(strained))
    ours = exam.tokenizer.encode(sample, add_special_tokens=False)
    lost = lost_characters(ours).share
    is_lost = lost > _MOST_UNKNOWN
    rivals = _rivals(exam, sample)
    best = _best_at_hand(rivals, sample)
    ratio = len(ours) / len(best) if best else 0
    if not is_lost and (ratio < _NOTE_RATIO if best else _strain(ours) < _NOTE_STRAIN):
        return
    message = f"{counted(len(sample), 'character')} become {counted(len(ours), 'token')}"
    if [sample] != [source.text for source in exam.sources]:
        message = f"In a sample with single spaces for all whitespace, {message}"
    if is_lost:
        message += f", and {lost:.0%} of the text is lost"
    evidence = [Evidence.around("this tokenizer", exam.tokenizer, ours.ids or [])]
    spec = best.tokenizer.spec if best else next(s for s in rivals if "/" in s)
    if best:
        message += f". {catalog.label(spec)} needs {len(best):,}."
        evidence.append(Evidence.around(catalog.label(spec), best.tokenizer, best.ids or []))
    else:
        message += f". {catalog.label(spec)} was made for such text."
    # In plain Latin letters, a text that splits finely may be jargon and not a language.
    is_foreign = len(_FOREIGN.findall(sample)) > 0.1 * len(sample)
    is_costly = is_foreign and (
        ratio >= _WARNING_RATIO if best else _strain(ours) >= _WARNING_STRAIN
    )
    is_grave = (is_lost or is_costly) and share >= _WARNING_SHARE and len(sample) >= _TELLING_LENGTH
    yield Finding(
        "length-blowup",
        "warning" if is_grave else "note",
        "The vocabulary does not suit the language",
        message,
        Remedy(
            f"A model keeps its tokenizer, so pick a model with one like {catalog.label(spec)}.",
            "\n".join(loading_lines(best.tokenizer)) if best else _FROM_THE_HUB.format(spec),
            {"tokenizer": spec, "load": {}, "add_tokens": [], "loader": "auto"}
            if best and not exam.chat
            else {},
        ),
        evidence,
    )


def _start(text: str) -> str:
    return text if len(text) <= _SAMPLE_CHARACTERS else cut_at_space(text, _SAMPLE_CHARACTERS)


def _strain(encoding: Encoding) -> float:
    """Tokens spent, over the most that a vocabulary which suits the script would spend."""
    text = encoding.text
    letters = len(_LETTERS.findall(text))
    if letters < _FEWEST_LETTERS or len(_PROSE.findall(text)) < 0.7 * len(text):
        return 0
    if text.isascii() and text.count(" ") < _FEWEST_ASCII_WORDS:
        return 0
    if lost_characters(encoding).share > _MOST_UNKNOWN:
        return 2
    dense, latin = len(_DENSE.findall(text)), len(_LATIN.findall(text))
    return len(encoding) / (1.1 * dense + 0.33 * latin + 0.55 * (len(text) - dense - latin))


def _rivals(exam: Exam, sample: str) -> list[str]:
    is_chinese = len(_DENSE.findall(sample)) > len(sample) / 2 and not _KANA_OR_HANGUL.search(
        sample
    )
    specs = [_CHINESE] * is_chinese + list(_MULTILINGUAL)
    return [spec for spec in specs if spec != exam.tokenizer.spec]


def _best_at_hand(specs: list[str], sample: str) -> Encoding | None:
    """The sample under the first preset that suits it, or else under the thriftiest."""
    tried = []
    for spec in specs:
        with suppress(PlaygroundError):
            if is_offline_ready(spec):
                found = open_tokenizer(Recipe(spec)).encode(sample, add_special_tokens=False)
                if lost_characters(found).share > _TOLERATED_LOSS:
                    continue
                if _strain(found) <= 1:
                    return found
                tried.append(found)
    return min(tried, key=len, default=None)
