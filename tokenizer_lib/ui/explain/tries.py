"""WordPiece's steps: each look-up, from the longest candidate down."""

from tokenizer_lib.explain.records import WordPieceTrace
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui.explain import marks
from tokenizer_lib.ui.explain.marks import during, inline, lit, mention


def wordpiece_html(tokenizer: Tokenizer, word: str, trace: WordPieceTrace) -> str:
    failure = marks.note(trace.failure, "warning") if trace.failure else ""
    if not trace.tries:
        return failure
    sentences = ["Start with the whole word, and look for the longest piece that fits."]
    found: list[str] = []
    states = [f"<span{during(0, 1)}>{inline(word)}</span>"]
    rows = []
    for step, (start, end, piece) in enumerate(trace.tries, 1):
        named = mention(tokenizer, piece)
        if piece.id is None:
            sequel = "Drop the last character." if end - start > 1 else "Nothing is left to drop."
            sentences.append(f"{named} is not in the vocabulary. {sequel}")
            tried = f'<span class="trying">{inline(word[start:end])}</span>'
        else:
            sequel = "Go on with the rest." if end < len(word) else "The word is used up."
            sentences.append(f"{named} is in the vocabulary. {sequel}")
            found.append(marks.chip(tokenizer, piece, len(found), during(step) + lit(step)))
            tried = ""
        states.append(f"<span{during(step, step + 1)}>{tried}{inline(word[end:])}</span>")
        result = "no" if piece.id is None else f"<b>yes, ID {piece.id}</b>"
        rows.append((during(step) + lit(step), [str(step), named, result]))
    picture = (
        f'<div class="beside"><div class="tokens symbols" data-testid="symbols">'
        f"{''.join(found)}{''.join(states)}</div>"
        f"{marks.table('Look-ups', ['Step', 'Candidate', 'In the vocabulary'], rows)}</div>"
    )
    return failure + marks.stepper(sentences, picture)
