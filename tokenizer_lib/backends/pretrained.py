"""Open a Hugging Face tokenizer as the user's own `from_pretrained` would."""

import importlib
import threading
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tokenizer_lib import hub
from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer, Origin
from tokenizer_lib.backends.strict_words import backend_class
from tokenizer_lib.downloads import OnProgress
from tokenizer_lib.errors import LoadError, PlaygroundError
from tokenizer_lib.limits import MAX_ADDED_TOKENS, check_limit
from tokenizer_lib.recipes import CONFIG_FILES, Files, Recipe, scratch_folder
from tokenizer_lib.text_files import parse_json

# Options that name a file, a host, a credential or code. Setups and links come from strangers.
_FORBIDDEN = {
    *("trust_remote_code", "code_revision", "token", "use_auth_token", "proxies", "revision"),
    *("force_download", "local_files_only", "subfolder", "config", "name_or_path", "auto_map"),
    *("vocab", "merges", "init_inputs", "sp_model_kwargs", "mecab_kwargs", "sudachi_kwargs"),
}
_PATH_ENDINGS = ("_file", "_files", "_dir", "_path", "_spm", "_vocab")
_import_lock = threading.Lock()


def transformers_module() -> Any:
    """transformers, with its lazy names resolved: two threads racing there get an ImportError."""
    with _import_lock:
        module = importlib.import_module("transformers")
        for name in ("AutoTokenizer", "PreTrainedTokenizerFast", "AddedToken"):
            getattr(module, name)
    return module


def open_pretrained(recipe: Recipe, on_progress: OnProgress | None) -> HuggingFaceTokenizer:
    for name in recipe.load:
        if name in _FORBIDDEN or name.startswith("_") or name.endswith(_PATH_ENDINGS):
            raise LoadError(
                f"The load option {name} is not allowed: the playground runs no remote code and "
                "reads only the tokenizer's own files."
            )
    files = recipe.files or Files.read(hub.snapshot(recipe.spec, on_progress))
    contents = _standard_names(files.contents)
    settings = {
        name: _json_object(contents[name], name)
        for name in CONFIG_FILES
        if name in contents and name.endswith(".json")
    }
    class_name, note = _choose_class(recipe, contents, settings)
    transformers = transformers_module()
    options = {**_disarmed_paths(settings), **recipe.load}
    for name, value in (settings.get("tokenizer_config.json", {}) | options).items():
        # T5 and its kin make this many tokens, with no limit of their own.
        if name in ("extra_ids", "offset") and isinstance(value, int):
            check_limit(value, MAX_ADDED_TOKENS, name, "tokens")
    with ExitStack() as stack:
        if recipe.files is None:
            source, options["revision"] = hub.split_spec(recipe.spec)
            # By name where we can, since AutoTokenizer goes by it. But a folder would win.
            if Path(source).exists():
                source = str(files.path)
        elif files.path and files.path.is_dir():
            source = str(files.path)
        else:
            source = stack.enter_context(scratch_folder())
            for name, content in contents.items():
                Path(source, name).write_bytes(content)
        try:
            pretrained = getattr(transformers, class_name).from_pretrained(
                source, local_files_only=True, trust_remote_code=False, **options
            )
        except Exception as error:
            raise _diagnosis(recipe, contents, error) or error from None
    # With only config files, many classes load a handful of built-in entries without a word.
    has_no_entries = pretrained.is_fast and contents.keys() <= set(CONFIG_FILES)
    if has_no_entries or pretrained.vocab_size <= len(pretrained.all_special_ids):
        raise _no_vocabulary(recipe)
    pretrained.add_tokens([transformers.AddedToken(**token) for token in recipe.add_tokens])
    return backend_class(pretrained)(pretrained, Origin(contents, class_name, note))


def _standard_names(contents: Mapping[str, bytes]) -> Mapping[str, bytes]:
    """A lone `my-bpe.json` or `vocab (1).txt` under the name that transformers looks for."""
    others = [name for name in contents if name not in CONFIG_FILES]
    if len(others) != 1 or others[0] in ("vocab.json", "merges.txt", "tekken.json"):
        return contents
    standard = {".json": "tokenizer.json", ".txt": "vocab.txt"}.get(Path(others[0]).suffix)
    renamed = {others[0]: standard or others[0]}
    return {renamed.get(name, name): content for name, content in contents.items()}


def _json_object(content: bytes, name: str) -> dict[str, Any]:
    if not isinstance(parsed := parse_json(content, name), dict):
        raise LoadError(f"{name} must hold a JSON object.")
    return parsed


def _choose_class(
    recipe: Recipe, contents: Mapping[str, bytes], settings: Mapping[str, dict[str, Any]]
) -> tuple[str, str]:
    """The transformers class that opens these files, and what the user should know of it."""
    has_pipeline = "tokenizer.json" in contents
    if recipe.loader == "file":
        if not has_pipeline:
            raise LoadError(f"{recipe.spec} has no tokenizer.json to run. Use the auto loader.")
        return "PreTrainedTokenizerFast", "tokenizer.json is run as it is written."
    names_class = settings.get("tokenizer_config.json", {}).get("tokenizer_class")
    if recipe.files is None or names_class or "model_type" in settings.get("config.json", {}):
        return "AutoTokenizer", ""
    if has_pipeline:
        return "PreTrainedTokenizerFast", ""
    if {"vocab.json", "merges.txt"} <= contents.keys():
        return "GPT2Tokenizer", "No config names a class, so it is opened as GPT-2's."
    if "vocab.txt" in contents:
        return "BertTokenizer", (
            "No config names a class, so it is opened as BERT's, which lowercases unless "
            "do_lower_case is off."
        )
    raise _no_vocabulary(recipe)


def _disarmed_paths(settings: Mapping[str, dict[str, Any]]) -> dict[str, None]:
    """Blank what a config file says about paths: it could name any file on this computer."""
    config = settings.get("tokenizer_config.json", {})
    versions = config.get("fast_tokenizer_files") or ()
    if config.get("init_inputs") or any(Path(str(name)).name != name for name in versions):
        raise LoadError("tokenizer_config.json names files outside the tokenizer's own.")
    special = settings.get("special_tokens_map.json", {})
    if strays := [name for name in special if not name.endswith(("_token", "_tokens"))]:
        raise LoadError(f"special_tokens_map.json holds {strays[0]}, which is not a token.")
    return {
        name: None
        for name, value in config.items()
        if isinstance(value, str)
        and name != "name_or_path"
        and (name in ("vocab", "merges") or name.endswith(_PATH_ENDINGS))
    }


def _diagnosis(
    recipe: Recipe, contents: Mapping[str, bytes], error: Exception
) -> PlaygroundError | None:
    """A better message than the library's, where the cause can be told."""
    for name in contents:
        if name.endswith(".json"):
            _json_object(contents[name], name)
    if set(contents) <= set(CONFIG_FILES):
        return _no_vocabulary(recipe)
    if "trust_remote_code" in str(error):
        return LoadError(f"{recipe.spec} needs its authors' own code, which is never run here.")
    if "tokenizer.json" in contents and "model" not in parse_json(contents["tokenizer.json"], ""):
        return LoadError(f'{recipe.spec} is not a tokenizer.json: it has no "model".')
    return None


def _no_vocabulary(recipe: Recipe) -> LoadError:
    return LoadError(
        f"{recipe.spec} has no vocabulary. It needs tokenizer.json, vocab.txt, vocab.json with "
        "merges.txt, or a SentencePiece .model file.",
        "vocabulary-missing",
    )
