"""WordPiece's steps: each look-up, from the longest candidate down."""

from tokenizer_lib.drawing.cells import COLOURS
from tokenizer_lib.explain.records import WordPieceTrace
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui.explain import marks
from tokenizer_lib.ui.explain.marks import during, inline, lit, mention


def wordpiece_html(tokenizer: Tokenizer, word: str, trace: WordPieceTrace) -> str:
    failure = marks.note(trace.failure, "warning") if trace.failure else ""
    if not trace.tries:
        return failure
    sentences = ["Start with the whole word, and look for the longest piece that fits."]
    cells = [
        f'<div class="letter" style="grid-area:1/{at}">{inline(character)}</div>'
        for at, character in enumerate(word, 1)
    ]
    found = 0
    for step, (start, end, piece) in enumerate(trace.tries, 1):
        named = mention(tokenizer, piece)
        if piece.id is None:
            sequel = "Drop the last character." if end - start > 1 else "Nothing is left to drop."
            sentences.append(f"{named} is not in the vocabulary. {sequel}")
            colour, result = "plain", "not found"
        else:
            sequel = "Go on with the rest." if end < len(word) else "The word is used up."
            sentences.append(f"{named} is in the vocabulary. {sequel}")
            colour, result = f"c{found % COLOURS}", f"<b>ID {piece.id}</b>"
            found += 1
        cells.append(
            f'<div class="node {colour}" style="grid-area:{step + 1}/{start + 1}/auto/{end + 1}"'
            f"{during(step)}{lit(step)}><bdi>{inline(piece.piece)}</bdi><small>{result}</small></div>"
        )
    picture = marks.scrolling("Look-ups", f'<div class="tokens tree tries">{"".join(cells)}</div>')
    return failure + marks.stepper(sentences, picture)
