"""Uploaded parallel text: a column a language, or a file a language."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from tokenizer_lib.errors import InputError
from tokenizer_lib.limits import MAX_UPLOAD_BYTES, check_limit
from tokenizer_lib.tables import read_table

_ENGLISH = re.compile(r"(?<![a-z])(en|eng|english)(?![a-z])", re.IGNORECASE)


def read_languages(files: Sequence[tuple[str, bytes]]) -> dict[str, list[str]]:
    """Rows by language, from each file's name and content."""
    check_limit(sum(len(data) for _, data in files), MAX_UPLOAD_BYTES, "The upload", "bytes")
    if len(files) == 1:
        name, data = files[0]
        # Excel saves "Unicode Text" as tab-separated columns in a .txt file.
        columns = read_table(data, name, tabs_in_text=True).columns
        if len(columns) < 2:
            raise InputError(
                f"{name} holds one language. Add a file for each other language, or upload one "
                "table with a column a language."
            )
        return columns
    stems = [PurePath(name).stem for name, _ in files]
    languages = {}
    for (name, data), stem in zip(files, stems, strict=True):
        label = stem if stems.count(stem) == 1 else name
        if label in languages:
            raise InputError(f"Two files are named {name}. Name each file after its language.")
        table = read_table(data, name)
        languages[label] = table.columns[table.wordiest]
    return languages


def text_columns(columns: dict[str, list[str]]) -> list[str]:
    """Those that read as language, not as row numbers or keys."""
    return [
        name
        for name, rows in columns.items()
        if name.lower() not in ("id", "key", "url")
        and any(character.isalpha() for row in rows[:50] for character in row)
    ]


def likely_baseline(languages: Iterable[str]) -> str:
    """English if a name says so, else the first."""
    names = list(languages)
    return next(filter(_ENGLISH.search, names), names[0])
