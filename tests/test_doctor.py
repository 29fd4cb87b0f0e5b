"""Every case gets its findings, no healthy one an alarm, and every one-click fix works."""

import ast
import re
from copy import deepcopy

import pytest
from doctor_kinds import BROKEN, HEALTHY, TWO
from doctor_support import alarms, edited_copy, read_cases, setup_of
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    BERT,
    EVERY,
    GPT2,
    HUB,
    ROBERTA,
    ROOT,
    SMOL,
    T5,
    hard_texts,
    open_spec,
    reference,
    shared,
)

from tokenizer_lib import PlaygroundError, Setup, diagnose
from tokenizer_lib.doctor.diagnosis import examine
from tokenizer_lib.doctor.glance import abridged
from tokenizer_lib.limits import DOCTOR_LINE_CHARACTERS
from tokenizer_lib.recipes import Recipe

CASES = [*read_cases("doctor_cases.jsonl"), *BROKEN, *HEALTHY]


@pytest.fixture(scope="module", autouse=True)
def tokenizers_stay_loaded():
    """The many variants here would push the slow ones out of the cache again and again."""
    return [open_spec(spec) for spec in HUB]


def assert_python_rewrites_as_the_click_does(setup, finding):
    fields = ("texts", "pairs", "messages")
    if finding.remedy.changes.keys() & set(fields):
        names = {each: deepcopy(getattr(setup, each)) for each in fields if getattr(setup, each)}
        exec(finding.fix, names)
        clicked = finding.remedy.applied_to(setup)
        assert [names.get(each, []) for each in fields] == [getattr(clicked, f) for f in fields]


def name(case):
    return case.get("name") or "+".join(case["expect"]) or "healthy"


def codes(findings):
    return {finding.code for finding in findings}


def only(code, findings):
    return next(finding for finding in findings if finding.code == code)


@pytest.mark.parametrize("case", CASES, ids=name)
def test_a_case_gets_its_findings_and_each_one_click_fix_ends_its_own(case, tmp_path):
    given = setup_of(case, tmp_path)
    findings = diagnose(given)
    assert set(case["expect"]) <= codes(findings)
    assert case["expect"] or not alarms(findings)
    for finding in findings:
        assert ast.parse(finding.fix).body
        assert_python_rewrites_as_the_click_does(Setup.from_dict(given), finding)
        if finding.remedy.changes and (
            finding.code in case["expect"] or finding.severity != "note"
        ):
            after = diagnose(finding.remedy.applied_to(Setup.from_dict(given)))
            assert finding.message not in [each.message for each in after]
            if finding.code != "option-ignored":
                assert finding.title not in [each.title for each in after]
            assert not {"call-fails", "pad-missing"} & codes(after) - codes(findings)


@pytest.mark.parametrize("spec", EVERY)
def test_ordinary_prose_and_the_probes_raise_no_alarm(spec):
    tokenizer = open_spec(spec)
    prose = "the kettle is on, and the train leaves in the morning."
    assert not alarms(examine(Setup(spec, texts=[prose]), tokenizer))
    # SmolLM2's two loaders really do disagree on a numbered list.
    expected = ["loaders-disagree"] * (spec == SMOL)
    assert [code for code, _ in alarms(diagnose(tokenizer))] == expected


@pytest.mark.parametrize("language", ["eng_Latn", "deu_Latn", "rus_Cyrl", "jpn_Jpan", "hin_Deva"])
@pytest.mark.parametrize("spec", ["FacebookAI/xlm-roberta-base", "tiktoken:o200k_base"])
def test_real_sentences_raise_no_alarm_on_a_multilingual_tokenizer(spec, language):
    lines = shared(f"flores/{language}.txt").read_text(encoding="utf-8").splitlines()[:50]
    assert not alarms(examine(Setup(spec, texts=lines), open_spec(spec)))


@pytest.mark.parametrize(
    "spec", [GPT2, BERT, T5, SMOL, "tiktoken:cl100k_base", "mistral-v1.model", "regex"]
)
@settings(max_examples=30)
@given(texts=st.lists(hard_texts, min_size=1, max_size=3))
def test_any_text_gets_findings_that_hold(spec, texts):
    tokenizer = open_spec(spec)
    findings = examine(Setup(spec, texts=texts), tokenizer)
    for finding in findings:
        assert ast.parse(finding.fix).body
        assert len(finding.message.encode().splitlines()) == 1
        assert_python_rewrites_as_the_click_does(Setup(spec, texts=texts), finding)
    if tokenizer.has_ids and "unknown-token" not in codes(findings):
        encodings = tokenizer.encode_each(texts)
        is_changed = any(tokenizer.decode(each.ids) != each.text for each in encodings)
        assert ("text-changed" in codes(findings)) == is_changed


@given(
    call=st.fixed_dictionaries(
        {},
        optional={
            "padding": st.sampled_from([True, False, "max_length", None, "x", [1]]),
            "truncation": st.sampled_from([True, False, "only_first", "only_second", 3, {}]),
            "max_length": st.sampled_from([0, 1, 4, 12, 600, None, "8", -1]),
            "stride": st.sampled_from([0, 1, 5, "1"]),
            "pad_to_multiple_of": st.sampled_from([None, 4, 0]),
            "return_overflowing_tokens": st.booleans(),
            "add_special_tokens": st.booleans(),
            "is_split_into_words": st.booleans(),
        },
    ),
    pairs=st.sampled_from([[], TWO]),
    texts=st.sampled_from([TWO, ["", "a"]]),
    spec=st.sampled_from([BERT, GPT2, "bytes"]),
)
@settings(max_examples=200)
def test_any_call_is_diagnosed_and_an_error_is_found_where_the_library_fails(
    call, pairs, texts, spec
):
    tokenizer = open_spec(spec)
    findings = examine(Setup(spec, call=call, texts=texts, pairs=pairs), tokenizer)
    try:
        tokenizer.encode_batch(texts, pairs, **call)
    except PlaygroundError:
        assert findings[0].severity == "error"
    else:
        assert not codes(findings) & {"call-fails", "pad-missing"}


def test_the_evidence_is_the_librarys_own_ids():
    call = {"padding": "max_length", "max_length": 4}
    finding = only("max-length-not-enforced", diagnose(Setup(BERT, call=call, texts=["a b c d"])))
    (evidence,) = finding.evidence
    assert list(evidence.ids) == reference(BERT)("a b c d", **call).input_ids
    assert [evidence.pieces[index] for index in evidence.marked] == ["d", "[SEP]"]


@pytest.mark.parametrize(
    ("setup", "code", "said"),
    [
        (Setup(BERT, call={"truncaton": True}, texts=["a"]), "option-ignored", "mean truncation?"),
        (Setup(BERT, call={"max_length": 4}, texts=["a b c d"]), "text-truncated", "“c d”"),
        (Setup(BERT, texts=["Résumé"]), "text-changed", "The normalizer"),
        (Setup(BERT, texts=["well-kept"]), "text-changed", "The decoder"),
        (Setup(SMOL, texts=["x \x04"]), "text-changed", "The model"),
        (Setup(SMOL, texts=["a\n\n1"]), "loaders-disagree", "Digits + ByteLevel"),
        (Setup(GPT2, texts=["x" * 50_000 + "\u200b"]), "unicode-hazard", "character 50,000"),
    ],
)
def test_a_finding_names_the_cause(setup, code, said):
    finding = only(code, diagnose(setup))
    assert said in f"{finding.title} {finding.message}"


def test_a_harmless_first_row_does_not_hide_a_harmful_one():
    finding = only("unicode-hazard", diagnose(Setup(GPT2, texts=["\u095b", "cafe\u0301"])))
    assert finding.severity == "warning"
    assert "text 2" in finding.message


def test_an_unsuited_vocabulary_is_found_with_no_preset_downloaded(monkeypatch):
    monkeypatch.setattr("tokenizer_lib.doctor.rules.languages.is_offline_ready", lambda spec: False)
    finding = diagnose(Setup(GPT2, texts=["今天天气很好，我们去公园散步吧。"]))[0]
    assert (finding.code, finding.severity) == ("length-blowup", "warning")
    assert "BERT Chinese" in finding.message


def test_a_fix_in_python_runs_on_the_real_library(monkeypatch):
    setup = Setup(GPT2, call={"padding": True}, texts=TWO)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    names = {}
    exec(only("pad-missing", diagnose(setup)).fix, names)
    assert len({len(ids) for ids in names["tokenizer"](TWO, padding=True).input_ids}) == 1


def test_a_fix_that_swaps_the_tokenizer_or_its_template_runs_on_the_real_library():
    names = {}
    exec(
        only("length-blowup", diagnose(Setup(GPT2, texts=["今天天气很好，我们去公园。"]))).fix,
        names,
    )
    assert names["tokenizer"]("今天").input_ids

    right = "{% for m in messages %}<|im_start|>{{ m.content }}<|im_end|>{% endfor %}"
    wrong = Setup(SMOL, load={"chat_template": right.replace("start|>", "start>")})
    exec(only("template-marker-misspelt", diagnose(wrong)).fix, names)
    assert names["tokenizer"].chat_template == right


FAMILY, PERSIAN = "👨\u200d👩\u200d👧", "می\u200cروم"


@pytest.mark.parametrize(
    ("spec", "code", "before", "after"),
    [
        (
            GPT2,
            "unicode-hazard",
            {
                "texts": [f"a\u200db {FAMILY}", f"c\u200cd\u2028{PERSIAN}"],
                "pairs": ["\ufeffe", "f"],
            },
            {"texts": [f"ab {FAMILY}", f"cd\n{PERSIAN}"], "pairs": ["e", "f"]},
        ),
        (
            GPT2,
            "unicode-hazard",
            {"texts": [["cafe\u0301", "x"]], "call": {"is_split_into_words": True}},
            {"texts": [["café", "x"]]},
        ),
        (
            SMOL,
            "unicode-hazard",
            {"messages": [{"role": "user", "content": "a\u200bb"}]},
            {"messages": [{"role": "user", "content": "ab"}]},
        ),
        (
            BERT,
            "special-doubled",
            {"texts": ["[CLS] [CLS]a", " b"]},
            {"texts": ["a", " b"]},
        ),
        (
            ROBERTA,
            "special-doubled",
            {"texts": ["<s>Who?</s>"], "pairs": ["<s>Me.</s>"]},
            {"texts": ["Who?"], "pairs": ["Me."]},
        ),
        (
            ROBERTA,
            "special-doubled",
            {"texts": ["<s>a b c d e</s>"], "call": {"truncation": True, "max_length": 5}},
            {"texts": ["a b c d e"]},
        ),
        (
            SMOL,
            "special-doubled",
            {"messages": [{"role": "assistant", "content": "yo<|im_end|>"}]},
            {"messages": [{"role": "assistant", "content": "yo"}]},
        ),
        (
            T5,
            "special-doubled",
            {"texts": ["a</s></s>", "b</s>", "c "], "call": {"add_special_tokens": False}},
            {"texts": ["a</s>", "b</s>", "c "]},
        ),
    ],
)
def test_a_fix_to_the_text_changes_only_what_is_wrong_in_python_too(spec, code, before, after):
    setup = Setup(spec, **before)
    finding = only(code, diagnose(setup))
    assert finding.remedy.changes == after
    assert_python_rewrites_as_the_click_does(setup, finding)


def test_text_that_looks_like_code_stays_text_in_a_fix():
    hostile = "x\nraise SystemExit('\"#"
    setup = Setup(BERT, call={hostile: hostile}, add_tokens=[{"content": "a'b"}], texts=["aa'bb"])
    findings = diagnose(setup)
    assert {"option-ignored", "added-token-effect"} <= codes(findings)
    nodes = [node for finding in findings for node in ast.walk(ast.parse(finding.fix))]
    assert not any(isinstance(node, ast.Raise) for node in nodes)


@pytest.mark.parametrize("file", ["tokenizer.json", "tokenizer_config.json", "config.json"])
def test_broken_json_is_reported_by_file_and_line(file, tmp_path):
    edited_copy(BERT, [], tmp_path)
    (tmp_path / file).write_text('{\n"a": 1,\n"b" 2}')
    with pytest.raises(PlaygroundError, match=f"^{file} is not valid JSON: line 3"):
        diagnose(tmp_path)


def test_a_given_recipe_stands_for_the_tokenizer_and_no_path_is_opened(tmp_path):
    folder = edited_copy(BERT, [], tmp_path)
    assert not alarms(diagnose({"version": 1, "tokenizer": folder}))
    with pytest.raises(PlaygroundError, match="not a tokenizer's name"):
        diagnose(Setup(folder), recipe=Recipe(folder))


@pytest.mark.parametrize("unit", ["word ", "👨‍👩‍👧", "नि", "🏴󠁧󠁢󠁳󠁣󠁴󠁿a", "é"])
@pytest.mark.parametrize("shift", range(4))
def test_abridging_keeps_both_ends_and_raises_no_alarm_of_its_own(unit, shift):
    text = "a" * shift + unit * 20_000 + "b" * shift + "<|endoftext|>"
    short = abridged(Setup("regex", texts=[text] * 50))
    assert sum(map(len, short.texts)) < 1.5 * DOCTOR_LINE_CHARACTERS
    assert short.texts[0][:20] == text[:20]
    assert short.texts[0].endswith("<|endoftext|>")
    assert not alarms(examine(short, open_spec("regex")))


def test_the_manual_lists_every_code():
    manual = (ROOT / "docs" / "doctor.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"^\| `([a-z-]+)` \|", manual, re.MULTILINE))
    assert listed == {code for case in CASES for code in case["expect"]}
