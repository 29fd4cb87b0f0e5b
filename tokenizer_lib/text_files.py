"""Files that people give us, as text or JSON."""

import json
from contextlib import suppress
from typing import Any

import chardet

from tokenizer_lib.errors import InputError
from tokenizer_lib.limits import MAX_UPLOAD_BYTES, check_limit

# What Notepad, Excel and their kin write. A longer list only adds wrong guesses.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "gb18030", "big5", "cp932", "cp949"),
]


def decode_text(data: bytes, name: str) -> tuple[str, str]:
    """The file's text, with its line ends as they are, and the encoding it was read in."""
    check_limit(len(data), MAX_UPLOAD_BYTES, name, "bytes")
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    # A few control characters, as in a coloured log, make chardet name no encoding.
    encoding = found["encoding"] or "utf-8"
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.decode(encoding)):
            return text, encoding.upper()
    raise InputError(f"{name} is not text in an encoding that can be told. Save it as UTF-8.")


def parse_json(content: str | bytes, name: str) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is not valid JSON: line {error.lineno}, column {error.colno}: {error.msg}.",
            "broken-json",
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{name} is not a JSON text that can be read.", "broken-json") from None
