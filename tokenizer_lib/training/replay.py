"""A sample sentence as a BPE would have split it at each point of its training."""

from itertools import takewhile

from tokenizer_lib.explain.records import BpeTrace, Explanation, Merge, Pieces


def merges_used(explanation: Explanation) -> list[Merge]:
    """The learned merges that the text makes use of, in the order in which they were learned."""
    traces = (word.trace for word in explanation.words)
    used = {m.rank: m for trace in traces if isinstance(trace, BpeTrace) for m in trace.merges}
    return [used[rank] for rank in sorted(used)]


def words_after(explanation: Explanation, learned: int) -> list[Pieces]:
    """Each word's pieces, had training stopped after `learned` merges."""
    words = []
    for trace in (word.trace for word in explanation.words):
        if isinstance(trace, BpeTrace):
            count = len(list(takewhile(lambda merge: merge.rank < learned, trace.merges)))
            words.append(
                trace.tokens if count == len(trace.merges) else tuple(trace.after(count).values())
            )
        else:
            words.append(trace.tokens)
    return words
