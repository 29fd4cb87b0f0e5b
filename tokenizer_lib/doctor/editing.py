"""A tokenizer's settings as text to edit, and the files that the edited text makes."""

import json
from collections.abc import Callable
from typing import Any

from tokenizer_lib.doctor.model_files import config_file, files_of
from tokenizer_lib.doctor.written import BULK, outline_of, written
from tokenizer_lib.errors import InputError, reported_as
from tokenizer_lib.recipes import Files
from tokenizer_lib.setups import readable_json
from tokenizer_lib.text_files import parse_json
from tokenizer_lib.tokenizer import Tokenizer

CONFIG, PIPELINE = "tokenizer_config.json", "tokenizer.json"

# A SentencePiece normalizer is 300 KB of Base64, which no one edits by hand.
_TABLE, _AS_SAVED = "precompiled_charsmap", "(as saved)"
_FIRST = ("normalizer", "pre_tokenizer", "model", "post_processor", "decoder")


def editable_texts(tokenizer: Tokenizer) -> dict[str, str]:
    """By file name. `tokenizer.json` comes without its vocabulary and merges."""
    if not files_of(tokenizer):
        raise InputError(
            f"{tokenizer.spec} has no config files: it is not a Hugging Face tokenizer. "
            "Pick one that is, such as GPT-2 or BERT."
        )
    texts = {CONFIG: readable_json(config_file(tokenizer, CONFIG))}
    if file := written(tokenizer):
        in_order = {name: file.outline.get(name) for name in _FIRST} | dict(file.outline)
        texts[PIPELINE] = readable_json(_with_tables(in_order, lambda _: _AS_SAVED))
    return texts


def edited_files(tokenizer: Tokenizer, texts: dict[str, str]) -> Files:
    """All of the tokenizer's files, with these texts in place of `editable_texts`."""
    contents, originals = dict(files_of(tokenizer)), editable_texts(tokenizer)
    for name, text in texts.items():
        if text == originals[name]:
            continue
        if not isinstance(edited := parse_json(text, name), dict):
            raise InputError(f"{name} must hold a JSON object.")
        contents[name] = (
            _whole_pipeline(edited, contents[name]) if name == PIPELINE else readable_json(edited)
        ).encode()
    return Files(contents)


def _whole_pipeline(edited: dict[str, Any], original: bytes) -> str:
    import tokenizers

    saved = parse_json(original, PIPELINE)
    if not isinstance(edited.get("model"), dict):
        raise InputError(f'{PIPELINE} needs its "model" object.')
    tables: list[str] = []
    _with_tables(outline_of(saved), lambda table: tables.append(table))
    whole = _with_tables(
        edited, lambda table: tables[0] if table == _AS_SAVED and tables else table
    )
    # Its own position in a file of one line would say nothing, so each part is tried alone.
    for part, value in whole.items():
        if part != "model":
            blank = {"model": {"type": "WordLevel", "vocab": {}, "unk_token": ""}}
            try:
                with reported_as(InputError, f'"{part}" in {PIPELINE} is not valid'):
                    tokenizers.Tokenizer.from_str(json.dumps({part: value} | blank))
            except InputError as error:
                raise InputError(str(error).partition(" at line ")[0] + ".") from None
    bulk = {name: saved["model"][name] for name in BULK if name in saved["model"]}
    whole["model"] |= {name: value for name, value in bulk.items() if name not in whole["model"]}
    return json.dumps(whole, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _with_tables(value: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(value, dict):
        return {k: change(v) if k == _TABLE else _with_tables(v, change) for k, v in value.items()}
    return [_with_tables(each, change) for each in value] if isinstance(value, list) else value
