"""Added tokens, spaCy's rules, and the archives that carry a tokenizer."""

import io
import zipfile

import pytest
from support import BERT_CHINESE, GPT2, SMOL, T5, reference
from support_explain import check_steps, reopened

from tokenizer_lib import PlaygroundError, load
from tokenizer_lib.backends import spacy_adapted
from tokenizer_lib.document import Document
from tokenizer_lib.recipes import Files
from tokenizer_lib.training.added_tokens import with_tokens
from tokenizer_lib.training.files import open_files
from tokenizer_lib.training.spacy_rules import PRESETS, with_rules


def adapted(spec="spacy:en", **rules):
    return open_files(with_rules(load(spec), **rules), "adapted")


def test_a_chinese_word_goes_from_four_tokens_to_one():
    before = load(BERT_CHINESE)
    after = open_files(with_tokens(before, [{"content": "新冠肺炎"}]), "covid")
    assert len(before.encode("新冠肺炎", add_special_tokens=False)) == 4
    assert after.encode("新冠肺炎", add_special_tokens=False).ids == [21128]
    assert before.card.vocabulary_size == 21128


@pytest.mark.parametrize("spec", [BERT_CHINESE, GPT2, T5, SMOL])
def test_added_tokens_equal_the_users_own_call(spec, tmp_path):
    import copy

    from transformers import AddedToken

    tokens = [
        {"content": "新冠肺炎"},
        {"content": "<x>", "lstrip": True, "rstrip": True, "special": True},
        {"content": "ing", "single_word": True, "normalized": False},
    ]
    own = copy.deepcopy(reference(spec))
    own.add_tokens([AddedToken(**token) for token in tokens])
    after = open_files(with_tokens(load(spec), tokens), "added")
    library, uploaded = reopened(after, tmp_path)
    text = "Sing ing  <x> 12 得新冠肺炎了\n\n1. Mix"
    assert own.encode(text) == after.encode(text).ids == library.encode(text)
    assert uploaded.encode(text).ids == own.encode(text)
    assert b"/snapshots/" not in b"".join(after.recipe.files.contents.values())
    check_steps(after, text)


def test_tokens_that_cannot_be_added():
    with pytest.raises(PlaygroundError, match="Hugging Face tokenizers only"):
        with_tokens(load("bytes"), [{"content": "a"}])
    with pytest.raises(PlaygroundError, match="normalizer removes"):
        with_tokens(load(BERT_CHINESE), [{"content": "\u200b"}])


def test_presets_keep_their_words_whole_beside_punctuation(tmp_path):
    assert load("spacy:en").encode("$1.2B").tokens == ["$", "1.2B"]
    tokenizer = adapted(presets=list(PRESETS), special_cases=[["gim", "me"], ["New York"]])
    kept = [
        *("$1.2B", "US$40bn", "50€", "2024-02-29", "29-Feb-2024", "2024-02-29T23:59:00Z"),
        *("http://localhost:8501/a?x=b-c", "https://a.org/Token_(parser)", "s3://my-data/a.txt"),
        *("Llama-3.1-8B", "iPhone15ProMax", "Wi-Fi", "5G", "C#"),
    ]
    frames = [("", ""), ("", ","), ("", "."), ("(", ")"), ('"(', ')".')]
    cases = [(left, word, right) for word in kept for left, right in frames]
    found = tokenizer.encode_each(["".join(case) for case in cases])
    assert [each.tokens for each in found] == [[*a, word, *b] for a, word, b in cases]
    text = "Don't gimme well-known (words), in New York for $1.2B."
    expected = ["Do", "n't", "gim", "me", "well", "-", "known", "(", "words", ")", ",", "in"]
    expected += ["New York", "for", "$1.2B", "."]
    library, uploaded = reopened(tokenizer, tmp_path)
    assert [token.text for token in library(text)] == uploaded.encode(text).tokens == expected
    check_steps(tokenizer, text)
    assert tokenizer.explain("($1.2B)").words[0].trace.reasons[1].rule == "Keep together"


def test_own_patterns_with_flags_and_anchors():
    tokenizer = adapted("spacy:de", patterns=[r"(?i)^#\w+$", r"(\w)\1/\d"])
    assert tokenizer.encode("(#Tag), #x. aa/1").tokens == ["(", "#Tag", ")", ",", "#x", ".", "aa/1"]


@pytest.mark.parametrize(
    ("spec", "rules", "message"),
    [
        ("spacy:en", {"patterns": ["a", "("]}, "Pattern 2 is not a regular expression"),
        ("spacy:en", {"patterns": ["(a)", r"(b)\1"]}, "Name the group"),
        ("spacy:en", {"special_cases": [["a", ""]]}, "empty"),
        ("spacy:zh", {}, "takes no rules"),
        ("bytes", {}, "for spaCy"),
    ],
)
def test_rules_that_cannot_be_used(spec, rules, message):
    with pytest.raises(PlaygroundError, match=message):
        adapted(spec, **rules)


def test_a_runaway_pattern_is_stopped(monkeypatch):
    tokenizer = adapted(patterns=["(a+)+b"])
    assert len(Document(tokenizer, "one two " * 200).pieces) == 1
    with pytest.raises(RuntimeError, match="run_isolated"):
        tokenizer.pipeline  # noqa: B018
    monkeypatch.setattr(spacy_adapted, "PATTERN_SECONDS", 1)
    with pytest.raises(PlaygroundError, match="pattern may be running away"):
        tokenizer.encode("a" * 50)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_an_archive_of_a_folder_opens():
    files = load("builtin").origin.files
    members = {f"folder/{name}": content for name, content in files.items()}
    upload = Files({"a.zip": zipped(members | {"__MACOSX/._x.model": b"?", "README": b""})})
    assert open_files(upload, "a").encode("Hello").ids == load("builtin").encode("Hello").ids


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", zipped({"vocab.txt": b"a"})[:-9], "not a whole ZIP"),
        ("a.zip", zipped({"notes.md": b"a"}), "no vocabulary"),
        ("a.zip", zipped({"a/vocab.txt": b"a", "b/vocab.txt": b"b"}), "twice"),
        ("a.spacy", b"not spaCy's", "not what spaCy"),
    ],
    ids=["cut", "empty", "two", "spacy"],
)
def test_broken_uploads_name_the_cause(name, content, message):
    with pytest.raises(PlaygroundError, match=message):
        open_files(Files({name: content}), "broken")
