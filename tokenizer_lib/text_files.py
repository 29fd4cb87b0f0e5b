"""Files that people give us, as text or JSON."""

import json
from typing import Any

import charset_normalizer

from tokenizer_lib.errors import InputError
from tokenizer_lib.limits import MAX_UPLOAD_BYTES, check_limit

# What Notepad, Excel and their kin write. A longer list only adds wrong guesses.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1251", "gb18030", "big5", "cp932", "cp949"),
]


def decode_text(data: bytes, name: str) -> tuple[str, str]:
    """The file's text, with its line ends as they are, and the encoding it was read in."""
    check_limit(len(data), MAX_UPLOAD_BYTES, name, "bytes")
    match = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{name} is not text in an encoding that can be told. Save it as UTF-8.")
    return str(match), match.encoding.replace("_", "-").upper()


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
