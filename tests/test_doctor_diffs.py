"""Editing files, comparing tokenizers, and finding why another stack's IDs differ."""

import json

import pytest
import tokenizers
from doctor_kinds import config, pipeline
from doctor_support import edited_copy
from support import BERT, BERT_CASED, GPT2, MISTRAL, ROBERTA, SMOL, T5, open_spec, reference

from tokenizer_lib import PlaygroundError, Setup, load
from tokenizer_lib.doctor.comparison import compare
from tokenizer_lib.doctor.divergence import diverge
from tokenizer_lib.doctor.editing import CONFIG, PIPELINE, editable_texts, edited_files
from tokenizer_lib.doctor.effects import effect_of
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.probes import TEXTS
from tokenizer_lib.doctor.written import written
from tokenizer_lib.loading import open_tokenizer
from tokenizer_lib.recipes import Recipe

TEXT = "The Kettle is on.\nIt sings."


def exam_of(spec, text=TEXT, **fields):
    return Exam(Setup(spec, texts=[text], **fields), open_spec(spec))


def as_file(spec):
    return tokenizers.Tokenizer.from_buffer(open_spec(spec).origin.files[PIPELINE])


@pytest.mark.parametrize("spec", [GPT2, BERT, ROBERTA, T5, SMOL, "builtin"])
def test_the_file_run_on_a_shared_model_is_the_file(spec):
    texts = [*TEXTS, "a <mask> [SEP]</s> <|im_end|><extra_id_1> <|endoftext|>"]
    ours, theirs = (
        each.encode_batch(texts) for each in (written(open_spec(spec)).backend, as_file(spec))
    )
    assert [each.ids for each in ours] == [each.ids for each in theirs]


def test_an_edited_pipeline_keeps_the_vocabulary_and_the_table_that_is_not_shown():
    original = open_spec(T5)
    texts = editable_texts(original)
    assert len(texts[PIPELINE]) < 50_000
    outline = json.loads(texts[PIPELINE])
    steps = [outline["normalizer"], {"type": "Lowercase"}]
    outline["normalizer"] = {"type": "Sequence", "normalizers": steps}
    files = edited_files(original, texts | {PIPELINE: json.dumps(outline)})
    edited = tokenizers.Tokenizer.from_buffer(files.contents[PIPELINE])
    assert edited.encode("The ﬁn").ids == as_file(T5).encode("the fin").ids
    assert files.contents[CONFIG] == original.origin.files[CONFIG]


def test_an_edited_config_shows_its_effect():
    original = open_spec(BERT_CASED)
    text = editable_texts(original)[CONFIG].replace("false", "true")
    edited = open_tokenizer(Recipe("edited", edited_files(original, {CONFIG: text})))
    setup = Setup(BERT_CASED, texts=["in Paris"])
    before, after = effect_of(Exam(setup, original), Exam(setup, edited)).evidence
    assert list(before.ids) == reference(BERT_CASED)("in Paris").input_ids
    assert list(after.ids) == reference(BERT_CASED)("in paris").input_ids


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (CONFIG, '{\n"a": 1,\n}', "tokenizer_config.json is not valid JSON: line [23]"),
        (PIPELINE, "[]", "tokenizer.json must hold a JSON object"),
        (PIPELINE, "{}", 'needs its "model"'),
        (PIPELINE, '{"model": {}, "normalizer": {"type": "Lower"}}', '"normalizer" in tokenizer'),
    ],
)
def test_a_bad_edit_is_named(name, text, said):
    with pytest.raises(PlaygroundError, match=said):
        edited_files(open_spec(BERT), {name: text})


def test_a_tokenizer_equals_its_copy(tmp_path):
    assert compare(open_spec(BERT), load(edited_copy(BERT, [], tmp_path))).is_same


def test_two_revisions_differ_in_each_part(tmp_path):
    original = open_spec(SMOL)
    vocabulary = json.loads(original.origin.files[PIPELINE])["model"]["vocab"]
    swapped = vocabulary | {"Ġcat": vocabulary["Ġdog"], "Ġdog": vocabulary["Ġcat"]}
    template = original.pretrained.chat_template.replace("helpful", "terse")
    edits = [
        pipeline("model", "vocab", to=swapped),
        config("chat_template", template),
        config("pad_token", "<pad>"),
        config("model_max_length", 64),
    ]
    revised = load(edited_copy(SMOL, edits, tmp_path))
    found = compare(original, revised)
    assert ("model_max_length", "8192", "64") in found.settings
    assert ("pad_token", '["<|im_end|>", 2]', '["<pad>", 49152]') in found.special_tokens
    assert [line[0] for line in found.template if "assistant named" in line] == ["-", "+"]
    assert found.added == [("<pad>", None, 49152)]
    assert {entry.piece for entry in found.renumbered} == {"Ġcat", "Ġdog"}
    assert {first.text for first, _ in found.probes} == {" cat", " dog", "<pad>"}
    assert compare(revised, original).removed == [("<pad>", 49152, None)]


def test_the_shortest_text_on_which_the_loaders_differ_is_found():
    as_written = open_tokenizer(Recipe(SMOL, loader="file"))
    found = compare(open_spec(SMOL), as_written)
    assert found.pipeline[0] == ("pre_tokenizer", '"ByteLevel"', '"Digits + ByteLevel"')
    text = found.probes[0][0].text
    assert len(text) <= 3
    assert reference(SMOL)(text).input_ids != as_file(SMOL).encode(text).ids


def test_a_lost_merge_is_found_though_no_probe_uses_it(tmp_path):
    merges = json.loads(open_spec(GPT2).origin.files[PIPELINE])["model"]["merges"]
    revised = load(edited_copy(GPT2, [pipeline("model", "merges", to=merges[:-1])], tmp_path))
    assert [first.text for first, _ in compare(open_spec(GPT2), revised).probes] == [" gazed"]


@pytest.mark.parametrize("other", ["tiktoken:cl100k_base", MISTRAL, "bytes", "regex"])
def test_tokenizers_of_other_libraries_compare(other):
    found = compare(open_spec(GPT2), open_spec(other))
    assert found.settings[0].name == "library"
    assert found.probes
    assert all(first.ids != second.ids for first, second in found.probes)


def ids(spec, text=TEXT, **call):
    return reference(spec)(text, **call).input_ids


@pytest.mark.parametrize(
    ("spec", "theirs", "said"),
    [
        (BERT, lambda: ids(BERT, add_special_tokens=False), "puts nothing before"),
        (ROBERTA, lambda: [0, *ids(ROBERTA)], "twice"),
        (BERT, lambda: ids(BERT, padding="max_length", max_length=32), "pads"),
        (GPT2, lambda: ids(GPT2) + [0] * 9, "pads"),
        (BERT, lambda: ids(BERT, max_length=6), "truncates: 4 tokens"),
        (ROBERTA, lambda: ids(ROBERTA, f" {TEXT}"), "add_prefix_space"),
        (GPT2, lambda: ids(GPT2, f"{TEXT}\n"), "line break at the end"),
        (GPT2, lambda: ids(GPT2, TEXT.replace("\n", "\r\n")), "Windows line ends"),
        (BERT_CASED, lambda: ids(BERT_CASED, TEXT.lower()), "lowercases"),
        (GPT2, lambda: [each + 1 for each in ids(GPT2)], "off by +1"),
        (GPT2, lambda: ids(GPT2, TEXT[:6]) + ids(GPT2, TEXT[6:]), "split otherwise"),
        (GPT2, lambda: [-100, -100, *ids(GPT2)[2:]], "training labels"),
        (GPT2, lambda: [791, 99_999], "99999 is not in this vocabulary"),
        (GPT2, lambda: ids(GPT2, TEXT.replace("on", "off")), "another text"),
        (GPT2, lambda: ids(ROBERTA)[1:-1], "another vocabulary"),
    ],
)
def test_the_reason_for_other_ids_is_found(spec, theirs, said):
    ours, theirs = ids(spec), theirs()
    found = diverge(exam_of(spec), theirs)
    assert ours[: found.position] == theirs[: found.position]
    assert ours[found.position : found.position + 1] != theirs[found.position : found.position + 1]
    assert said in found.reasons[0]


def test_ids_from_the_file_are_put_down_to_the_loader():
    text = "Steps:\n\n1. Mix"
    assert (
        "tokenizer.json" in diverge(exam_of(SMOL, text), as_file(SMOL).encode(text).ids).reasons[0]
    )


def test_equal_ids_do_not_diverge():
    assert diverge(exam_of(BERT), ids(BERT)).position is None
