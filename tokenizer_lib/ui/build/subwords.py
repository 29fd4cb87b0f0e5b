"""Training a subword tokenizer, and replaying what it learned."""

from itertools import accumulate

import streamlit as st

from tokenizer_lib.explain.records import BpeTrace
from tokenizer_lib.limits import MAX_VOCABULARY_SIZE
from tokenizer_lib.phrases import counted
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.training.plans import ALGORITHMS, NORMALIZATIONS, Plan
from tokenizer_lib.training.replay import merges_used, words_after
from tokenizer_lib.training.subwords import shortfall, trained_files
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.build.curves import show_curve
from tokenizer_lib.ui.build.keeping import keep, open_built, pick_sample
from tokenizer_lib.ui.build.work import cancellable
from tokenizer_lib.ui.explain import marks
from tokenizer_lib.ui.explain.marks import during, lit
from tokenizer_lib.ui.explain.merges import grow_tree, merge_sentence, symbols_html
from tokenizer_lib.ui.explain.view import mount_steps
from tokenizer_lib.ui.notices import caption, figures, notice
from tokenizer_lib.ui.token_view import show_tokens

# A larger corpus waits for a click, so that changing an option does not start seconds of work.
_TRAINED_AT_ONCE = 200_000
_SAMPLE = "Everyone has the right to understand tokenization."


def pick_plan() -> Plan:
    algorithm = controls.select(
        "Algorithm", "build.algorithm", list(ALGORITHMS), format_func=lambda a: ALGORITHMS[a].label
    )
    size = controls.number("Vocabulary size", "build.size", 500, 1, MAX_VOCABULARY_SIZE, step=100)
    with st.expander("Special tokens and normalisation"):
        usual = " ".join(ALGORITHMS[algorithm].special_tokens)
        special = controls.text(
            "Special tokens, between spaces", "build.special", placeholder=usual, max_chars=4000
        )
        normalization = controls.select(
            "Normalisation",
            "build.normalization",
            list(NORMALIZATIONS),
            format_func=NORMALIZATIONS.get,
        )
        falls_back = Plan(algorithm).is_sentencepiece and controls.toggle(
            "Byte fallback", "build.byte_fallback"
        )
    return Plan(algorithm, size, tuple(special.split()) or None, normalization, falls_back)


def show_subwords(corpus: str, plan: Plan, name: str) -> None:
    algorithm = ALGORITHMS[plan.algorithm]
    with st.container(key="build-progress"):
        files = cancellable(
            "subwords",
            (corpus, plan),
            f"Training on {len(corpus):,} characters",
            lambda progress: trained_files(corpus, plan, progress),
            ask_first=len(corpus) > _TRAINED_AT_ONCE,
        )
        if files is None:
            return
        tokenizer = open_built(name, files)
        size = f"{tokenizer.card.vocabulary_size:,}"
        figures((size, "entries"), (f"{len(corpus):,}", "characters of corpus"))
        caption(algorithm.summary)
        if message := shortfall(tokenizer, plan):
            notice(message, "warning")
    keep(tokenizer, files)
    with controls.tucked("result"):
        view = controls.segments(
            "Show", "build.view", ["Replay", "Size chart"], label_visibility="collapsed"
        )
    if view == "Size chart":
        show_curve(corpus, plan, tokenizer.spec)
        return
    sample = pick_sample("Sample sentence", "build.sample", _SAMPLE)
    if "BPE" in tokenizer.card.algorithm:
        mount_steps("replay", "build.step", {"html": _replay_html(tokenizer, sample)})
    else:
        show_tokens(tokenizer.encode(sample), label="pieces", with_ids=True)
        caption(f"{algorithm.label} keeps no merges to replay. Explain shows how it splits a word.")


def _replay_html(tokenizer: Tokenizer, sample: str) -> str:
    """One step for each learned merge that the sample makes use of."""
    explanation = tokenizer.explain(sample)
    merges = merges_used(explanation)
    step_of = {merge.rank: step for step, merge in enumerate(merges, 1)}
    words = []
    for trace in (word.trace for word in explanation.words):
        if isinstance(trace, BpeTrace):
            # A merge waits for those that make its parts, even if it was learned before them.
            steps = list(accumulate((step_of[merge.rank] for merge in trace.merges), max))
            words.append(symbols_html(tokenizer, grow_tree(trace, steps)))
        else:
            words.append(marks.chips(tokenizer, trace.tokens))

    def length(learned: int) -> str:
        return f"<b>{counted(sum(map(len, words_after(explanation, learned))), 'token')}</b>"

    sentences = [f"Before any merge, the sample is {length(0)}."]
    sentences += [
        f"Merge {merge.rank + 1:,} of the training, {merge_sentence(tokenizer, merge)}, was then "
        f"the commonest pair. The sample is {length(merge.rank + 1)}."
        for merge in merges
    ]
    listed = "".join(
        f'<span class="change"{during(step)}{lit(step)}>{merge_sentence(tokenizer, merge)}</span>'
        for step, merge in enumerate(merges, 1)
    )
    row = "".join(f'<span class="word">{word}</span>' for word in words)
    picture = f'<div class="tokens symbols" data-testid="symbols">{row}</div><div>{listed}</div>'
    return marks.stepper(sentences, picture)
