"""What the owner named on the command line. These are the only paths that pages may open."""

from pathlib import Path

tokenizer_paths: dict[str, Path] = {}
first_spec: str | None = None
deck_path: Path | None = None
