"""Unigram's steps: the lattice of pieces, the best way to each position, and the runners-up."""

from collections import defaultdict
from collections.abc import Sequence

from tokenizer_lib.explain.records import Edge, Path, UnigramTrace
from tokenizer_lib.explain.unigram import TIE
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui.explain import marks
from tokenizer_lib.ui.explain.marks import during, lit

_SHOWN_EDGES = 8


def unigram_html(tokenizer: Tokenizer, word: str, trace: UnigramTrace) -> str:
    sentences = [
        "Each piece has a score, the logarithm of its probability. Find the pieces that spell "
        "the word with the highest total."
    ]
    best_at = defaultdict(list)
    for end, (total, _) in enumerate(trace.arrivals, 1):
        edges = trace.best_up_to(end)
        for edge in edges:
            best_at[edge].append(end)
        reach = "the whole word" if end == len(word) else f"up to character {end}"
        way = "… " * (len(edges) > _SHOWN_EDGES) + _way(tokenizer, edges[-_SHOWN_EDGES:])
        sentences.append(f"The best way to spell {reach} is {way}, with a total of {total:.2f}.")
    rows = (
        ("", [_way(tokenizer, path.edges), f"{path.score:.2f}", _gap(path, trace.paths[0])])
        for path in trace.paths
    )
    paths = marks.table("Best paths", ["Best path, then runners-up", "Total", "Behind"], rows)
    lattice = marks.scrolling("Lattice", _lattice_html(trace.edges, best_at))
    picture = f'<div class="beside">{lattice}{paths}</div>'
    is_lacking = any(edge.piece.id is None for edge in trace.paths[0].edges)
    remark = marks.note(
        "A hatched character is not in the vocabulary, and scores 10 below the rarest piece. A "
        "run of them becomes one unknown token, or bytes where the model has byte fallback."
    )
    return marks.stepper(sentences, picture) + remark * is_lacking


def _way(tokenizer: Tokenizer, edges: Sequence[Edge]) -> str:
    return marks.chips(tokenizer, (edge.piece for edge in edges))


def _gap(path: Path, best: Path) -> str:
    if path is best:
        return "<b>best</b>"
    return "a tie" if best.score - path.score < TIE else f"{best.score - path.score:.2f}"


def _lattice_html(edges: Sequence[Edge], best_at: dict[Edge, list[int]]) -> str:
    cells = []
    taken: list[set[int]] = []
    for edge in sorted(edges, key=lambda edge: edge.end - edge.start):
        columns = range(edge.start, edge.end)
        row = next((n for n, used in enumerate(taken) if used.isdisjoint(columns)), len(taken))
        if row == len(taken):
            taken.append(set())
        taken[row].update(columns)
        cells.append(
            f'<div class="node plain{" lacking" * (edge.piece.id is None)}" '
            f'style="grid-area:{row + 1}/{edge.start + 1}/auto/{edge.end + 1}"'
            f"{during(edge.end)}{lit(*best_at[edge])}><bdi>{marks.inline(edge.piece.piece)}</bdi>"
            f"<small>{edge.score:.1f}</small></div>"
        )
    return f'<div class="tokens tree lattice">{"".join(cells)}</div>'
