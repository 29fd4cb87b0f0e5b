"""OpenAI's encodings, by their own name or a model's."""

import hashlib
import os
from pathlib import Path

import tiktoken
from tiktoken_ext.openai_public import ENCODING_CONSTRUCTORS

from tokenizer_lib.backends.cuts import GPT_CUTS, compile_cuts
from tokenizer_lib.backends.spans import byte_spans
from tokenizer_lib.downloads import OnProgress, unreachable, watch_download
from tokenizer_lib.encoding import Encoding, Kind
from tokenizer_lib.errors import LoadError
from tokenizer_lib.limits import STALLED_DOWNLOAD_SECONDS
from tokenizer_lib.tokenizer import Card, SpecialToken, Tokenizer

# tiktoken's own default is the temporary folder, which a restart empties.
os.environ.setdefault(
    "TIKTOKEN_CACHE_DIR",
    os.environ.get("DATA_GYM_CACHE_DIR") or str(Path.home() / ".cache" / "tiktoken"),
)

_RANKS_URL = "https://openaipublic.blob.core.windows.net/encodings/{}.tiktoken"
_SHARED_RANKS = {"p50k_edit": "p50k_base", "o200k_harmony": "o200k_base"}


def encoding_name(name: str) -> str:
    name = name.lower()
    if name in ENCODING_CONSTRUCTORS:
        return name
    try:
        return tiktoken.encoding_name_for_model(name)
    except KeyError:
        raise LoadError(
            f'tiktoken has no encoding or model "{name}". Use a model such as gpt-4o, or one of '
            f"{', '.join(ENCODING_CONSTRUCTORS)}.",
            "not-found",
        ) from None


def is_cached(name: str) -> bool:
    name = encoding_name(name)
    url = _RANKS_URL.format(_SHARED_RANKS.get(name, name))
    return Path(os.environ["TIKTOKEN_CACHE_DIR"], hashlib.sha1(url.encode()).hexdigest()).exists()


class TiktokenBpe(Tokenizer):
    def __init__(self, name: str, on_progress: OnProgress | None) -> None:
        name = encoding_name(name)
        try:
            # Not `get_encoding`: a download that hangs would hold its lock against every other.
            definition = watch_download(
                lambda _: ENCODING_CONSTRUCTORS[name](), name, STALLED_DOWNLOAD_SECONDS, on_progress
            )
        except OSError as error:
            raise unreachable(name, "OpenAI's file server cannot be reached") from error
        self.encoding = tiktoken.Encoding(**definition)
        self.ranks: dict[bytes, int] = definition["mergeable_ranks"]
        self.pattern: str = definition["pat_str"]
        specials = tuple(
            SpecialToken(piece, token_id, ("eos",) if piece == "<|endoftext|>" else ())
            for piece, token_id in definition["special_tokens"].items()
        )
        self.kinds = {token.id: Kind.SPECIAL for token in specials}
        self.cuts = compile_cuts(GPT_CUTS)
        self.card = Card(
            "Byte-level BPE",
            "tiktoken",
            "subword",
            self.encoding.n_vocab,
            special_tokens=specials,
            note=f"The encoding {name}. A chat API adds a few tokens of its own to each message.",
        )

    def _encode(self, text: str, add_special: bool, split_special: bool | None) -> Encoding:
        # Every special token starts so, and allowing them costs a set a call.
        if split_special or "<|" not in text:
            ids = self.encoding.encode(text, disallowed_special=())
        else:
            ids = self.encoding.encode(text, allowed_special="all")
        pieces = self.encoding.decode_tokens_bytes
        return Encoding(self, text, ids, lambda: byte_spans(text, list(map(len, pieces(ids)))))

    def piece(self, token_id: int) -> str | None:
        try:
            return self.piece_bytes(token_id).decode(errors="backslashreplace")
        except (KeyError, OverflowError):
            return None

    def piece_bytes(self, token_id: int) -> bytes:
        return self.encoding.decode_single_token_bytes(token_id)
