"""Names, files and options become the right tokenizer, or a message."""

import json
import subprocess
import sys

import pytest
from support import BERT, BERT_CASED, GPT2, MISTRAL, ROOT, SMOL, open_spec, reference, shared

from tokenizer_lib import PlaygroundError, Setup, catalog, hub, load
from tokenizer_lib.loading import is_named, load_setup, open_tokenizer
from tokenizer_lib.recipes import Files, Recipe

TEXT = "Steps:\n\n1. Mix Café 語"


def files_of(spec, *names):
    return {name: load(spec).origin.files[name] for name in names}


def uploaded(contents, **options):
    return open_tokenizer(Recipe("own:upload", Files(contents), options))


@pytest.mark.parametrize(
    ("spec", "names"),
    [
        (GPT2, ["tokenizer.json"]),
        (GPT2, ["vocab.json", "merges.txt"]),
        (BERT, ["vocab.txt"]),
        (BERT_CASED, ["vocab.txt", "tokenizer_config.json"]),
        (BERT_CASED, ["tokenizer.json"]),
        (SMOL, ["tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"]),
    ],
)
def test_uploads_give_the_models_own_ids(spec, names):
    assert uploaded(files_of(spec, *names)).encode(TEXT).ids == reference(spec)(TEXT)["input_ids"]


def test_a_lone_file_may_have_any_name():
    renamed = {"my bpe (1).json": load(GPT2).origin.files["tokenizer.json"]}
    assert uploaded(renamed).encode(TEXT).ids == load(GPT2).encode(TEXT).ids


def test_the_file_loader_runs_tokenizer_json():
    import tokenizers

    pipeline = tokenizers.Tokenizer.from_buffer(load(SMOL).origin.files["tokenizer.json"])
    assert load_setup(Setup(SMOL, loader="file")).encode(TEXT).ids == pipeline.encode(TEXT).ids
    assert load(SMOL).encode(TEXT).ids != pipeline.encode(TEXT).ids


def test_a_tokenizer_written_in_python_gives_its_ids():
    from transformers import ByT5Tokenizer

    byt5 = uploaded({"tokenizer_config.json": b'{"tokenizer_class": "ByT5Tokenizer"}'})
    assert byt5.encode(TEXT).ids == ByT5Tokenizer()(TEXT)["input_ids"]
    assert byt5.encode_batch(["a", "bc"], padding=True).input_ids == [[100, 1, 0], [101, 102, 1]]
    assert byt5.encode(TEXT)._repr_html_().count('data-testid="token"') == len(TEXT.encode()) + 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda: {"tokenizer.json": files_of(GPT2, "tokenizer.json")["tokenizer.json"][:999]},
            "line 1",
        ),
        (lambda: {"tokenizer.json": b'{"a": 1}'}, "not a tokenizer.json"),
        (lambda: {"tokenizer.json": b"[]"}, "must hold a JSON object"),
        (lambda: {"a.model": shared(MISTRAL).read_bytes()[:5000]}, "not a SentencePiece model"),
        (lambda: {"a.model": b""}, "not a SentencePiece model"),
        (lambda: {"photo.png": b"\x89PNG"}, "has no vocabulary"),
        (lambda: {"vocab.txt": b""}, "has no vocabulary"),
        (lambda: files_of(GPT2, "vocab.json"), "has no vocabulary"),
        (lambda: files_of(GPT2, "config.json", "tokenizer_config.json"), "has no vocabulary"),
        (lambda: {"../vocab.txt": b"a"}, "not a plain file name"),
    ],
)
def test_broken_uploads_get_a_message(make, message):
    with pytest.raises(PlaygroundError, match=message):
        uploaded(make())


def test_a_folder_is_read_again_when_it_changes(tmp_path):
    vocabulary = tmp_path / "vocab.txt"
    vocabulary.write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\n")
    assert load(tmp_path).encode("a b").ids == [2, 5, 1, 3]
    vocabulary.write_text(vocabulary.read_text() + "b\n")
    assert load(tmp_path).encode("a b").ids == [2, 5, 6, 3]


def test_a_visitors_name_is_never_a_path(tmp_path, monkeypatch):
    decoy = tmp_path / GPT2
    decoy.mkdir(parents=True)
    for name, content in files_of(BERT, "vocab.txt", "config.json").items():
        (decoy / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    assert open_tokenizer(Recipe(GPT2, load={"decoy": True})).encode("Hello").ids == [15496]
    for spec in (str(decoy), f"./{GPT2}", f"{GPT2}@../../x"):
        with pytest.raises(PlaygroundError, match="is not a tokenizer's name or a Hub ID"):
            open_tokenizer(Recipe(spec))


@pytest.mark.parametrize(
    "option", ["vocab_file", "vocab", "trust_remote_code", "token", "cache_dir"]
)
def test_options_that_reach_outside_are_refused(option):
    with pytest.raises(PlaygroundError, match=f"{option} is not allowed"):
        load(BERT, **{option: "x"})


@pytest.mark.parametrize("key", ["vocab", "vocab_file", "tokenizer_file"])
def test_an_uploaded_config_cannot_name_a_server_file(key, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("[UNK]\n" + "".join(f"secret{n}\n" for n in range(20)))
    config = json.dumps({"tokenizer_class": "BertTokenizer", key: str(private)}).encode()
    with pytest.raises(PlaygroundError, match="has no vocabulary"):
        uploaded({"tokenizer_config.json": config})


def test_an_option_cannot_ask_for_endless_tokens():
    with pytest.raises(PlaygroundError, match="extra_ids has 1,000,000,000 tokens"):
        load("google-t5/t5-small", extra_ids=10**9)


def test_remote_code_is_never_run(tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"tokenizer_class": "Own", "auto_map": {"AutoTokenizer": ["own.Own", None]}}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    (tmp_path / "vocab.txt").write_text("a\n")
    with pytest.raises(PlaygroundError, match="own code, which is never run"):
        load(tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("spacy:th", "pip install pythainlp"),
        ("spacy:qq", 'no language "qq"'),
        ("tiktoken:gpt-0", "no encoding or model"),
        ("./missing", "cannot be read"),
        ("two words", "not a tokenizer's name"),
    ],
)
def test_a_wrong_name_gets_its_own_message(spec, message):
    with pytest.raises(PlaygroundError, match=message):
        load(spec)


def test_tiktoken_is_found_by_model_name():
    assert open_spec("tiktoken:GPT-4o").encoding.name == "o200k_base"


def test_builtin_says_what_it_is_and_restores_any_text():
    builtin = load("builtin")
    assert "this project trained" in builtin.card.note
    assert builtin.decode(builtin.encode(TEXT).ids) == TEXT


def test_every_preset_is_a_name_or_a_hub_id():
    assert all(is_named(spec) or hub.split_spec(spec)[0] == spec for spec in catalog.presets())


@pytest.mark.parametrize("code", ["import tokenizer_lib", "import tokenizer_lib.cli"])
def test_importing_loads_no_heavy_library(code):
    heavy = "{'numpy', 'pandas', 'streamlit', 'transformers', 'spacy', 'nltk', 'tokenizers'}"
    check = f"{code}; import sys; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True) == "set()\n"
