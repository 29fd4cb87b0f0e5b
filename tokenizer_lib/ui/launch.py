"""What the owner named on the command line. These are the only paths that pages may open."""

from pathlib import Path

from tokenizer_lib.lessons import Deck

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")

tokenizer_paths: dict[str, Path] = {}
first_spec: str | None = None
deck: Deck | None = None
