"""Token IDs as people paste them: a Python list, a tensor print-out, JSON or plain numbers."""

import re

from tokenizer_lib.errors import InputError
from tokenizer_lib.limits import MAX_PASTED_IDS, MAX_TEXT_CHARACTERS, check_limit

_IDS_FIELD = re.compile(r"""['"]?\binput_ids['"]?\s*[:=]""")
_NEXT_FIELD = re.compile(
    r"""['"]?\b(?!(?:dtype|device|shape|numpy)=)[A-Za-z_]{1,40}['"]?\s*[:=](?!\d+['"])"""
)
# What a print-out says about its tensor holds digits that are not IDs.
_ABOUT_THE_TENSOR = re.compile(
    r"\b(?:shape|size)=\([\d, ]*\)|\b(?:dtype|device)=[\w.:'\"]+|\bnumpy="
    r"|\b\w{1,40}\s?=\s?(?=[\[(a-z])"
    r"|\b(?:(?:torch|tf|np|numpy|jnp|mx)\.)?(?:(?:Long)?[Tt]ensor:?|[Aa]rray|u?int\d\d)"
)
_ITEM = re.compile(r"\]|[^\s,;，\[\](){}<>]+")
_NUMBER = re.compile(r"[-+]?[0-9]{1,18}")


def parse_id_rows(text: str) -> list[list[int]]:
    """One list for each innermost bracket; plain numbers make one list.

    >>> parse_id_rows("tensor([[101, 7592], [-100, 0]], device='cuda:0')")
    [[101, 7592], [-100, 0]]
    """
    check_limit(len(text), MAX_TEXT_CHARACTERS, "The list of IDs", "characters")
    if fields := _IDS_FIELD.split(text.replace("tf.Tensor:", ""))[1:]:
        text = "]".join(_NEXT_FIELD.split(field, 1)[0] for field in fields)
    rows: list[list[int]] = [[]]
    for item in _ITEM.findall(_ABOUT_THE_TENSOR.sub(" ", text.replace("−", "-"))):
        if item == "]":
            rows.append([])
        elif _NUMBER.fullmatch(item):
            rows[-1].append(int(item))
        elif item in ("...", "…"):
            raise InputError(
                'The print-out is shortened with "...", so IDs are missing. '
                "Print it whole with .tolist()."
            )
        else:
            raise InputError(f'"{item[:40]}" is not an ID. IDs are whole numbers.')
    check_limit(sum(map(len, rows)), MAX_PASTED_IDS, "The list", "IDs")
    return [row for row in rows if row]
