"""BPE's steps: the symbols of the moment, the merge tree, and the merges with their ranks."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenizer_lib.drawing.cells import COLOURS
from tokenizer_lib.explain.records import BpeTrace, Merge, Piece
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui.explain import marks
from tokenizer_lib.ui.explain.marks import during, lit, mention


@dataclass
class Node:
    """A symbol over `width` starting symbols, from the step that makes it until it is used."""

    piece: Piece
    at: int
    width: int = 1
    height: int = 0
    made: int = 0
    used: int | None = None
    rank: int | None = None
    parent_height: int | None = None


def grow_tree(trace: BpeTrace, steps: Sequence[int]) -> list[Node]:
    """Every symbol that ever exists, left to right. `steps` gives the step of each merge."""
    nodes = [Node(piece, at) for at, piece in enumerate(trace.symbols)]
    tops = dict(enumerate(nodes))
    for merge, step in zip(trace.merges, steps, strict=True):
        left = tops[merge.at]
        right = tops.pop(merge.at + left.width)
        height = max(left.height, right.height) + 1
        left.used = right.used = step
        left.parent_height = right.parent_height = height
        tops[merge.at] = Node(
            merge.result, merge.at, left.width + right.width, height, step, rank=merge.rank
        )
        nodes.append(tops[merge.at])
    return sorted(nodes, key=lambda node: node.at)


def symbols_html(tokenizer: Tokenizer, nodes: Sequence[Node]) -> str:
    """The symbols that exist at each step. Merged ones are coloured, and the newest is lit."""
    return "".join(
        marks.chip(tokenizer, node.piece, node.rank, _when(node, during(node.made, node.used)))
        for node in nodes
    )


def merge_sentence(tokenizer: Tokenizer, merge: Merge) -> str:
    left, right, result = (mention(tokenizer, each) for each in merge[2:])
    return f"{left} + {right} → {result}"


def bpe_html(tokenizer: Tokenizer, trace: BpeTrace) -> str:
    nodes = grow_tree(trace, range(1, len(trace.merges) + 1))
    unit = "byte" if tokenizer.card.is_byte_level else "character"
    sentences = [f"Start with one symbol for each {unit}."]
    sentences += [
        f"{merge_sentence(tokenizer, merge)}: of all neighbouring pairs, this has the lowest rank, "
        f"{merge.rank:,}."
        for merge in trace.merges
    ]
    sentences[-1] += " No pair is left to merge."
    rows = (
        (during(step) + lit(step), [str(step), merge_sentence(tokenizer, merge), f"{merge.rank:,}"])
        for step, merge in enumerate(trace.merges, 1)
    )
    listed = marks.table("Merges", ["Step", "Merge", "Rank"], rows) if trace.merges else ""
    picture = (
        f'<div class="beside"><div><div class="tokens symbols" data-testid="symbols">'
        f"{symbols_html(tokenizer, nodes)}</div>{_tree_html(tokenizer, nodes)}</div>{listed}</div>"
    )
    return marks.stepper(sentences, picture) + _remarks(trace)


def _when(node: Node, lifetime: str) -> str:
    return lifetime + (lit(node.made) if node.made else "")


def _tree_html(tokenizer: Tokenizer, nodes: Sequence[Node]) -> str:
    """Each symbol reaches down to the merge that uses it, and each merge spans its two."""
    bottom = max((node.height for node in nodes), default=0) + 1
    cells = []
    for node in nodes:
        area = f"{node.height + 1}/{node.at + 1}/{(node.parent_height or bottom) + 1}"
        rank = "" if node.rank is None else f"<small>rank {node.rank:,}</small>"
        colour = "plain" if node.rank is None else f"c{node.rank % COLOURS}"
        cells.append(
            f'<div class="node {colour}" style="grid-area:{area}/span {node.width}"'
            f"{_when(node, during(node.made))}><bdi>{marks.label(tokenizer, node.piece)}</bdi>"
            f"{rank}</div>"
        )
    return marks.scrolling("Merge tree", f'<div class="tokens tree">{"".join(cells)}</div>')


def _remarks(trace: BpeTrace) -> str:
    if trace.is_looked_up and trace.merges:
        is_reached = len(trace.symbols) - len(trace.merges) == 1
        outcome = (
            "They would end in the same token." if is_reached else "They would stop short of it."
        )
    elif trace.is_looked_up and len(trace.symbols) > 1:
        outcome = "No merge would apply."
    elif trace.missing:
        return marks.note(
            f"The vocabulary lacks {', '.join(map(repr, trace.missing[:12]))}. What it lacks is "
            "spelt in bytes where the model has byte fallback. Otherwise it becomes the unknown "
            "token, or is dropped if there is none."
        )
    else:
        return ""
    return marks.note(
        f"The whole word is in the vocabulary, so the library looks it up and skips the merges. "
        f"{outcome}"
    )
