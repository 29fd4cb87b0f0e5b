"""Every stated limit. `docs/limits.md` lists them for users."""

from tokenizer_lib.errors import InputError, LimitError

MAX_TEXT_CHARACTERS = 5_000_000
MAX_UPLOAD_BYTES = 100_000_000
MAX_BATCH_CELLS = 20_000_000
MAX_PAGE_ROWS = 10_000
MAX_MESSAGES = 500
MAX_PASTED_IDS = 1_000_000
MAX_OWN_TOKENIZERS = 12
MAX_LINK_CHARACTERS = 8_000
MAX_STATE_BYTES = 2_000_000
MAX_DECK_BYTES = 20_000_000
MAX_DECK_STEPS = 200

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

MAX_EXPLAINED_CHARACTERS = 100_000
# The tries grow with the square of a word's length. BERT itself gives up at 100.
MAX_TRIED_CHARACTERS = 300
MAX_DRAWN_STEPS = 1_000
MAX_VOCABULARY_WORDS = 1_000_000
MAX_VOCABULARY_SIZE = 262_144
MAX_SPECIAL_TOKENS = 1_000
MAX_ADDED_TOKENS = 10_000
MAX_ADDED_CHARACTERS = 200_000
MAX_RULE_CHARACTERS = 20_000
MAX_SAMPLE_CHARACTERS = 1_000
TRAINING_SECONDS = 300
PATTERN_SECONDS = 4

# The doctor reads this much token by token, then an excerpt around each new character.
DOCTOR_READ_CHARACTERS = 40_000
DOCTOR_EXCERPTS = 300
# Its line on the other pages follows every pause in typing, so it reads less.
DOCTOR_LINE_CHARACTERS = 6_000
DOCTOR_LINE_ROWS = 32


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
