"""A recipe: what a tokenizer is made from. Equal recipes give equal tokenizers in any process."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from tokenizer_lib.errors import LoadError
from tokenizer_lib.lazy import cached_property
from tokenizer_lib.limits import MAX_UPLOAD_BYTES, check_limit
from tokenizer_lib.setups import Setup

CONFIG_FILES = (
    "tokenizer_config.json",
    "config.json",
    "generation_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.jinja",
)
_VOCABULARY_PATTERNS = (
    *("tokenizer*.json", "tekken.json", "*vocab*.json", "vocab*.txt", "merges.txt", "dict.txt"),
    *("*.model", "tokenizer.model.v*", "*.spm", "*.codes", "*.spacy"),
)
_Stamps = tuple[tuple[Path, int, int], ...]


def is_tokenizer_file(name: str) -> bool:
    return name in CONFIG_FILES or any(map(Path(name).match, _VOCABULARY_PATTERNS))


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """For libraries that only read and write folders. A vocabulary can quote a visitor's text,
    so it lies in memory where the system has such a place."""
    return tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


@dataclass(frozen=True, eq=False)
class Files:
    """A tokenizer's files by bare name. `path` is where they lie, if they lie on disk."""

    contents: Mapping[str, bytes] = field(repr=False)
    path: Path | None = None

    def __post_init__(self) -> None:
        check_limit(sum(map(len, self.contents.values())), MAX_UPLOAD_BYTES, "The upload", "bytes")
        for name in self.contents:
            if name in ("", "..") or Path(name).name != name or "\\" in name:
                raise LoadError(f"{name!r} is not a plain file name.")

    @cached_property
    def digest(self) -> str:
        sums = {name: hashlib.sha256(data).hexdigest() for name, data in self.contents.items()}
        return json.dumps([sums, str(self.path)], sort_keys=True)

    @classmethod
    def read(cls, path: Path) -> "Files":
        """The files at a path. The same object comes back until one of them changes."""
        stamps = file_stamps(path)
        check_limit(sum(size for _, _, size in stamps), MAX_UPLOAD_BYTES, path.name, "bytes")
        return _read(path, stamps)


def file_stamps(path: Path) -> _Stamps:
    """Each of the tokenizer's files at a path, with the time of its last change and its size."""
    with _reading(path):
        found = (
            [each for each in sorted(path.iterdir()) if is_tokenizer_file(each.name)]
            if path.is_dir()
            else [path]
        )
        facts = [(each, each.stat()) for each in found if not each.is_dir()]
    return tuple((each, stat.st_mtime_ns, stat.st_size) for each, stat in facts)


@lru_cache(maxsize=8)
def _read(path: Path, stamps: _Stamps) -> Files:
    with _reading(path):
        return Files({file.name: file.read_bytes() for file, _, _ in stamps}, path)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LoadError(f"{path} cannot be read: {error.strerror}.", "not-found") from None


@dataclass(frozen=True, eq=False)
class Recipe:
    """Without `files`, `spec` is a name or a Hub ID, and is never looked up as a path."""

    spec: str
    files: Files | None = None
    load: Mapping[str, Any] = field(default_factory=dict)
    add_tokens: tuple[Mapping[str, Any], ...] = ()
    loader: str = "auto"

    def configured(self, setup: Setup) -> Self:
        """The same source with the setup's load options, added tokens and loader."""
        return replace(
            self, load=dict(setup.load), add_tokens=tuple(setup.add_tokens), loader=setup.loader
        )

    @cached_property
    def key(self) -> str:
        digest = self.files.digest if self.files else None
        parts = [self.spec, digest, self.load, self.add_tokens, self.loader]
        return json.dumps(parts, sort_keys=True, default=repr)
