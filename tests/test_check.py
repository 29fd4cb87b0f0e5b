"""`tokenizer-playground check`."""

import argparse
import json
import subprocess
import sys

import pytest
from doctor_support import edited_copy
from support import BERT, GPT2, ROOT

from tokenizer_lib.commands import check

NO_PAD = {"version": 1, "tokenizer": GPT2, "call": {"padding": True}, "texts": ["é", "b c"]}


@pytest.fixture
def run(capsys):
    def run_check(*words):
        parser = argparse.ArgumentParser()
        check.add_arguments(parser)
        return check.run(parser.parse_args(list(map(str, words)))), *capsys.readouterr()

    return run_check


def test_notes_pass_and_warnings_fail_only_when_strict(run):
    assert run(BERT, "--strict")[0] == 0
    status, printed, _ = run(BERT, "--text", "fine", "--text", "so 😀")
    assert status == 0
    assert "warning [unknown-token]" in printed
    assert "text 2: so:2061 »[UNK]:100«" in printed
    assert run(BERT, "--text", "so 😀", "--strict")[0] == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_error_in_a_setup_file_fails(run, tmp_path, encoding):
    path = tmp_path / "setup.json"
    path.write_text(json.dumps(NO_PAD, ensure_ascii=False), encoding=encoding)
    status, printed, _ = run(path, "--json")
    first = json.loads(printed)[0]
    assert (status, first["code"], first["severity"]) == (1, "pad-missing", "error")
    assert first["changes"] == {"load": {"pad_token": "<|endoftext|>"}}
    assert first["evidence"][0]["ids"] == [2634]


def test_a_repository_is_checked_by_its_folder_its_files_or_a_setup_in_it(run, tmp_path):
    edited_copy(BERT, [{"file": "config.json", "path": ["vocab_size"], "value": 100}], tmp_path)
    (tmp_path / "setup.json").write_text('{"version": 1, "tokenizer": "."}')
    for subject in ("", "tokenizer_config.json", "setup.json"):
        status, printed, _ = run(tmp_path / subject)
        assert status == 1
        assert "error [id-outside-model]" in printed
    assert run(tmp_path / "tokenizer.json")[0] == 0


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (None, "cannot be read"),
        ('{"version": 1,\n"tokenizer" "x"}', "setup.json is not valid JSON: line 2"),
        ('{"version": 1, "tokenizer": "bytes", "text": []}', 'Did you mean "texts"?'),
        ('{"version": 1, "tokenizer": "./nowhere"}', "cannot be read"),
        ("[]", "must be a JSON object"),
    ],
)
def test_what_cannot_run_exits_with_2(run, tmp_path, content, said):
    if content:
        (tmp_path / "setup.json").write_text(content)
    status, printed, complaint = run(tmp_path / "setup.json")
    assert (status, printed) == (2, "")
    assert said in complaint


def test_the_command_prints_to_a_terminal_that_has_only_ascii(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    program = "import sys; from tokenizer_lib.cli import main; sys.exit(main())"
    words = [sys.executable, "-c", program, "check", "bytes", "--text", "語\u200b", "--strict"]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "")
    assert "U+200B (zero width space)" in done.stdout
