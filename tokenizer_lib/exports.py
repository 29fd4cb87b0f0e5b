"""Tables on their way out of the app."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r']")


def csv_bytes(rows: Iterable[Mapping[str, Any]]) -> bytes:
    """CSV that a spreadsheet opens as text.

    A cell that it would run as a formula gains a leading `'`, and so does one that already has
    it: removing one leading `'` gives back every cell exactly.
    """
    file = io.StringIO()
    writer = csv.writer(file)
    for number, row in enumerate(rows):
        if not number:
            writer.writerow(map(_as_text, row))
        writer.writerow(map(_as_text, row.values()))
    # Excel reads UTF-8 only when it starts with a byte order mark.
    return file.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _as_text(cell: Any) -> Any:
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) else cell
    is_nan = isinstance(cell, float) and cell != cell
    return None if is_nan else cell
