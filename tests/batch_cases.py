"""Batches of every shape, for property tests."""

from hypothesis import strategies as st
from support import hard_texts

sides = st.sampled_from(["left", "right"])
call_options = st.fixed_dictionaries(
    {},
    optional={
        "add_special_tokens": st.booleans(),
        "padding": st.sampled_from([False, True, "max_length"]),
        "truncation": st.sampled_from([False, True, "only_first", "only_second"]),
        "max_length": st.integers(0, 40),
        "pad_to_multiple_of": st.sampled_from([None, 4]),
        "padding_side": sides,
        "stride": st.integers(0, 3),
        "return_overflowing_tokens": st.booleans(),
        "is_split_into_words": st.booleans(),
    },
)
rows = st.lists(st.tuples(hard_texts, hard_texts), min_size=1, max_size=3)


def as_arguments(rows, paired, options):
    shape = str.split if options.get("is_split_into_words") else str
    return [shape(a) for a, _ in rows], [shape(b) for _, b in rows] if paired else None
