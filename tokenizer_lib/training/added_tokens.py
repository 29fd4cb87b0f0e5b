"""Add tokens to a Hugging Face tokenizer."""

import copy
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.backends.pretrained import transformers_module
from tokenizer_lib.errors import InputError, reported_as
from tokenizer_lib.limits import MAX_ADDED_CHARACTERS, MAX_ADDED_TOKENS, check_limit, check_text
from tokenizer_lib.recipes import Files, scratch_folder
from tokenizer_lib.tokenizer import Tokenizer


def with_tokens(tokenizer: Tokenizer, tokens: Sequence[Mapping[str, Any]]) -> Files:
    """What `add_tokens` and then `save_pretrained` write. Each token is `AddedToken`'s options."""
    if not isinstance(tokenizer, HuggingFaceTokenizer):
        raise InputError(
            f"Tokens can be added to Hugging Face tokenizers only, and {tokenizer.card.library} "
            "runs this one. Pick another, such as BERT or GPT-2."
        )
    contents = "".join(token["content"] for token in tokens)
    check_limit(len(tokens), MAX_ADDED_TOKENS, "The list", "tokens")
    check_limit(len(contents), MAX_ADDED_CHARACTERS, "The list", "characters")
    check_text(contents)
    normalizer = tokenizer.backend and tokenizer.backend.normalizer
    for token in tokens:
        is_normalized = token.get("normalized", not token.get("special"))
        if normalizer and is_normalized and not normalizer.normalize_str(token["content"]):
            raise InputError(
                f"The normalizer removes all of {token['content']!a}, so it could never be "
                "found. Turn normalized off."
            )
    added_token = transformers_module().AddedToken
    with (
        reported_as(InputError, "transformers cannot add these tokens"),
        scratch_folder() as folder,
    ):
        pretrained = copy.deepcopy(tokenizer.pretrained)
        pretrained.add_tokens([added_token(**token) for token in tokens])
        pretrained.save_pretrained(folder)
        saved = {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.is_file()}
    config = json.loads(saved["tokenizer_config.json"])
    # These record how this computer loaded it, and may name its paths.
    kept = {
        name: value
        for name, value in config.items()
        if not name.endswith(("_file", "_path")) and name not in ("is_local", "local_files_only")
    }
    return Files(saved | {"tokenizer_config.json": json.dumps(kept, indent=2).encode()})
