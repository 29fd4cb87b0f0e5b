"""`nltk.word_tokenize`: sentences by Punkt, then words by the Treebank rules."""

import re

import regex
from nltk.tokenize import NLTKWordTokenizer
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer, PunktTokenizer

from tokenizer_lib.encoding import Encoding, Span
from tokenizer_lib.tokenizer import Card, Tokenizer

ABBREVIATIONS = (
    "mr mrs ms dr prof sr jr st mt gen col sen rep gov vs inc ltd co corp "
    "e.g i.e u.s u.k a.m p.m jan feb aug sept oct nov dec"
)
# NLTK rewrites double quotes, so these tokens are not always substrings.
_QUOTE = re.compile(r"""``|''|\"""")


class NltkWords(Tokenizer):
    def __init__(self) -> None:
        self._words = NLTKWordTokenizer()
        try:
            self._sentences = PunktTokenizer("english")
            self.has_punkt_tab = True
            note = "Sentences are found with NLTK's punkt_tab, as in `word_tokenize`."
        except LookupError:
            parameters = PunktParameters()
            parameters.abbrev_types = set(ABBREVIATIONS.split())
            self._sentences = PunktSentenceTokenizer(parameters)
            self.has_punkt_tab = False
            note = (
                "punkt_tab is not installed, so sentences are found by an untrained Punkt with "
                "common abbreviations, and a full stop may split otherwise than in "
                "`word_tokenize`. To match it, run `python -m nltk.downloader punkt_tab`."
            )
        self.card = Card("Punkt and Treebank rules", "NLTK", "word", note=note)
        self.cuts = _certain_sentence_ends(self._sentences._params)

    def _encode(self, text: str, add_special: bool, split_special: bool | None) -> Encoding:
        tokens = [
            token
            for sentence in self._sentences.tokenize(text)
            for token in self._words.tokenize(sentence)
        ]
        return Encoding(self, text, None, lambda: _align(text, tokens), tokens=tokens)


def _certain_sentence_ends(learned: PunktParameters) -> regex.Pattern[str]:
    """Punkt always ends a sentence at the full stop of a plain word that it has no entry for."""
    doubtful = {*learned.abbrev_types, *(first for first, _ in learned.collocations)}
    return regex.compile(
        r"(?=[ \n][A-Z][a-z])(?<=\.)(?<= [a-z]{3,30}\.)(?<! \L<doubtful>\.)", doubtful=doubtful
    )


def _align(text: str, tokens: list[str]) -> list[Span]:
    spans = []
    end = 0
    for token in tokens:
        if token in ("``", "''") and (quote := _QUOTE.search(text, end)):
            start, end = quote.span()
        elif (found := text.find(token, end)) >= 0:
            start, end = found, found + len(token)
        else:
            start = end
        spans.append((start, end))
    return spans
