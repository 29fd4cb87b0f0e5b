"""What the readers of tables share."""

from collections import Counter
from collections.abc import Iterable

from tokenizer_lib.limits import (
    MAX_TABLE_CELLS,
    MAX_TABLE_COLUMNS,
    check_limit,
)


def has_text(row: Iterable[str]) -> bool:
    return any(cell and not cell.isspace() for cell in row)


def unique(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    unique = []
    for number, name in enumerate(names, 1):
        wanted = label = name or f"column {number}"
        while label in unique:
            seen[wanted] += 1
            label = f"{wanted} ({seen[wanted] + 1})"
        unique.append(label)
    return unique


def check_size(rows: int, columns: int, name: str) -> None:
    check_limit(columns, MAX_TABLE_COLUMNS, name, "columns")
    check_limit(rows * columns, MAX_TABLE_CELLS, f"{name} is too large: its first part", "cells")
