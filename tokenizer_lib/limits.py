"""Every stated limit. `docs/limits.md` lists them for users."""

from tokenizer_lib.errors import InputError, LimitError

MAX_TEXT_CHARACTERS = 5_000_000
MAX_UPLOAD_BYTES = 100 * 2**20
MAX_BATCH_CELLS = 20_000_000
MAX_PAGE_ROWS = 10_000
MAX_MESSAGES = 500
MAX_PASTED_IDS = 1_000_000
MAX_OWN_TOKENIZERS = 12
MAX_LINK_CHARACTERS = 8_000
MAX_STATE_BYTES = 2_000_000

WORK_SECONDS = 8
TEMPLATE_SECONDS = 3
WORK_MEMORY_BYTES = 2 * 2**30

CONNECT_SECONDS = 4
STALLED_DOWNLOAD_SECONDS = 30

MAX_TABLE_CELLS = 20_000_000
MAX_TABLE_COLUMNS = 2_000
MAX_UNPACKED_TABLE_BYTES = 4 * MAX_UPLOAD_BYTES
MAX_COMPARED_TOKENIZERS = 8
MAX_TYPED_LANGUAGES = 6
MAX_UPLOADED_LANGUAGES = 500


def check_limit(amount: int, limit: int, subject: str, unit: str) -> None:
    if amount > limit:
        raise LimitError(f"{subject} has {amount:,} {unit}; the limit is {limit:,}.")


def check_text(text: str) -> None:
    """Refuse a text that is too long, or that is not Unicode and so has no bytes."""
    if not isinstance(text, str):
        raise InputError(f"The text must be a string, not {type(text).__name__}.")
    check_limit(len(text), MAX_TEXT_CHARACTERS, "The text", "characters")
    if text.isascii():
        return
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"Character {error.start:,} is U+{ord(text[error.start]):04X}, a lone surrogate: half "
            "of a character, which no tokenizer accepts. Delete it or replace it with U+FFFD.",
            "lone-surrogate",
        ) from None
