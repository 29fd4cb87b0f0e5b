"""Tokenizers that search no vocabulary: the rule behind each token, where it can be known."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from itertools import groupby
from typing import Any

import regex

from tokenizer_lib.encoding import Encoding, Span
from tokenizer_lib.explain.pipelines import library_pieces
from tokenizer_lib.explain.records import Explanation, Reason, RuleTrace, Trace, Untraced, Word

_WORD = regex.compile(r"\s*\S+|\s+")
_SPACY_RULES = {
    "TOKEN": Reason("Plain token", "What is left when no rule splits it further."),
    "PREFIX": Reason("Prefix", "A prefix pattern peeled it off the front."),
    "SUFFIX": Reason("Suffix", "A suffix pattern peeled it off the end."),
    "INFIX": Reason("Infix", "An infix pattern cut the word here."),
    "SPECIAL": Reason("Special case", "The list of exceptions spells out how this word splits."),
    "TOKEN_MATCH": Reason("Keep together", "It matches token_match, so it is never split."),
    "URL_MATCH": Reason("URL", "It matches url_match, so no infix splits it."),
}
_SPACE = Reason("Whitespace", "Whitespace other than one space after a token is a token itself.")
_WHY_NOT = {
    "NLTK": "NLTK rewrites the whole sentence with a chain of patterns, and does not report "
    "which of them made a token.",
    "rjieba": "jieba weighs dictionary words and guesses at the rest with a hidden Markov model, "
    "and reports neither the weights nor the guesses.",
    "spaCy": "spaCy has no rule to report here: this language uses a segmenter of its own, or "
    "spaCy's account of this word differs from its real tokens.",
    "transformers": "This tokenizer runs code of its own class, whose steps cannot be watched.",
}


def explain_by_rules(tokenizer: Any, encoding: Encoding) -> Explanation:
    text, library = encoding.text, tokenizer.card.library
    pieces, spans = library_pieces(encoding), encoding.spans.tolist()
    first, stop = encoding.inserted[0], len(encoding) - encoding.inserted[1]
    reason_for = _reasons(tokenizer, encoding)
    why_not = _WHY_NOT.get(library, f"{library} does not report its steps.")
    ends = [match.end() for match in _WORD.finditer(text)]
    words = []
    for _, group in groupby(range(first, stop), lambda n: bisect_right(ends, spans[n][0])):
        indices = list(group)
        tokens = pieces[indices[0] : indices[-1] + 1]
        reasons = tuple(filter(None, map(reason_for, indices)))
        is_known = len(reasons) == len(tokens)
        trace: Trace = RuleTrace(reasons, tokens) if is_known else Untraced(why_not, tokens)
        start, end = spans[indices[0]][0], spans[indices[-1]][1]
        if not tokenizer.has_offsets:
            start, end = 0, len(text)
        words.append(Word(text[start:end], (start, end), trace))
    return Explanation(
        text,
        (),
        tokenizer.card.algorithm,
        tuple(words),
        before=pieces[:first],
        after=pieces[stop:],
        decoded=None if encoding.ids is None else tokenizer.decode(encoding.ids),
    )


def _reasons(tokenizer: Any, encoding: Encoding) -> Callable[[int], Reason | None]:
    """From a token's index to its reason."""

    def source(index: int) -> str:
        return encoding.text[slice(*encoding.offsets[index])]

    if tokenizer.card.library == "spaCy":
        rules = _spacy_rules(tokenizer, encoding.text)
        return lambda n: _SPACE if source(n).isspace() else rules.get(encoding.offsets[n])
    if tokenizer.card.library not in ("Python", "regex"):
        return lambda _: None
    match tokenizer.card.granularity:
        case "byte":
            return lambda n: Reason("UTF-8 byte", f"A byte of {_named(source(n))}.")
        case "character":
            rule = "Code point" if tokenizer.has_ids else "Grapheme cluster"
            return lambda n: Reason(rule, f"{_named(source(n))}.")
    return lambda _: Reason("Pattern", f"One match of {tokenizer.pattern.pattern}")


def _named(characters: str) -> str:
    names = (f"U+{ord(each):04X} {unicodedata.name(each, '')}".strip() for each in characters)
    return " + ".join(names)


def _spacy_rules(tokenizer: Any, text: str) -> dict[Span, Reason]:
    """spaCy's own account, by span. It is a second implementation, so it can differ."""
    with tokenizer.lock:
        rules = tokenizer.pipeline.tokenizer
        account = rules.explain(text) if hasattr(rules, "explain") else []
    found = {}
    end = 0
    for rule, token in account:
        # The account names a suffix where a guard has stopped the real tokenizer from cutting.
        if rule == "SUFFIX" and rules.token_match and rules.token_match(token):
            rule = "TOKEN_MATCH"
        if token and (start := text.find(token, end)) >= 0:
            end = start + len(token)
            found[start, end] = _SPACY_RULES[rule.partition("-")[0]]
    return found
