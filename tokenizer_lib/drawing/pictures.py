"""An encoding as a finished picture: in a page, a notebook or a file of its own."""

from functools import cache

from tokenizer_lib.drawing.cells import BLOCK_TOKENS, Style, block_count, coloured, draw_block
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.paths import ASSETS

PICTURE_TOKENS = 2048


def encoding_html(
    encoding: Encoding,
    *,
    label: str = "text",
    whitespace: bool = False,
    with_ids: bool = False,
    limit: int = PICTURE_TOKENS,
    total: int | None = None,
) -> str:
    """The first `limit` tokens or so, and a line that counts the rest, of `total` if given."""
    style = Style(label, whitespace, titles=True, boxed=with_ids)
    numbers = range(min(block_count(encoding), -(-limit // BLOCK_TOKENS)))
    blocks = [draw_block(encoding, number, style) for number in numbers]
    cells = "".join(coloured(cell for block in blocks for cell in block.cells))
    left = (total or len(encoding)) - blocks[-1].stop
    more = f'<div class="more">… and {left:,} more tokens</div>' if left else ""
    classes = "tokens" + " with-ids" * (with_ids and encoding.ids is not None)
    return f'<div class="{classes}">{cells}{more}</div>'


@cache
def picture_styles() -> str:
    sheets = (ASSETS / "web" / name for name in ("tokens.css", "grid.css"))
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def notebook_html(encoding: Encoding) -> str:
    return f'<style>{picture_styles()}</style><div class="picture">{encoding_html(encoding)}</div>'
