"""From what a library built to files, from files to a tokenizer, and on to a download."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from tokenizer_lib.backends.archives import packed
from tokenizer_lib.loading import open_tokenizer
from tokenizer_lib.recipes import Files, Recipe
from tokenizer_lib.tokenizer import Tokenizer

_ROLES = {
    **{"unk": "unk", "pad": "pad", "cls": "cls", "sep": "sep", "mask": "mask"},
    **{"s": "bos", "bos": "bos", "/s": "eos", "eos": "eos", "endoftext": "eos"},
}


class Download(NamedTuple):
    name: str
    data: bytes
    code: str
    """Python that opens it with its own library alone."""


def roles_of(special_tokens: Sequence[str]) -> dict[str, str]:
    """The tokens whose usual role their spelling tells.

    >>> roles_of(["[UNK]", "<|endoftext|>", "<user>"])
    {'unk': '[UNK]', 'eos': '<|endoftext|>'}
    """
    roles: dict[str, str] = {}
    for token in special_tokens:
        if role := _ROLES.get(token.strip("<|>[]").lower()):
            roles.setdefault(role, token)
    return roles


def pipeline_files(pipeline: Any, special_tokens: Sequence[str]) -> Files:
    """A `tokenizers.Tokenizer`, with the config that makes `AutoTokenizer` run it unchanged."""
    config = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "clean_up_tokenization_spaces": False,
        **{f"{role}_token": token for role, token in roles_of(special_tokens).items()},
    }
    return Files(
        {
            "tokenizer.json": pipeline.to_str(pretty=True).encode(),
            "tokenizer_config.json": json.dumps(config, indent=2).encode(),
        }
    )


def open_files(files: Files, name: str) -> Tokenizer:
    return open_tokenizer(Recipe(f"own:{name}", files))


def download(files: Files, name: str) -> Download:
    stem = re.sub(r"[^\w-]+", "-", name).strip("-") or "tokenizer"
    contents = files.contents
    if len(contents) > 1:
        code = (
            "import shutil\n\nfrom transformers import AutoTokenizer\n\n"
            f'shutil.unpack_archive("{stem}.zip", "{stem}")\n'
            f'tokenizer = AutoTokenizer.from_pretrained("./{stem}")\n'
        )
        return Download(f"{stem}.zip", packed(files), code)
    ((file, data),) = contents.items()
    if file.endswith(".spacy"):
        code = f'import spacy\n\ntokenizer = spacy.blank("xx").tokenizer.from_disk("{file}")\n'
    else:
        code = (
            f'import sentencepiece\n\ntokenizer = sentencepiece.SentencePieceProcessor("{file}")\n'
        )
    return Download(file, data, code)
