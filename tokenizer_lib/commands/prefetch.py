"""`tokenizer-playground prefetch [TOKENIZER...]`: get ready for a room with no network."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tokenizer_lib.errors import PlaygroundError

if TYPE_CHECKING:
    from tokenizer_lib.downloads import Progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tokenizers",
        nargs="*",
        metavar="TOKENIZER",
        help="names or Hub IDs to get besides those of the lessons and the pages' opening views",
    )
    parser.add_argument("--deck", type=Path, help="also get what this deck of lessons needs")


def run(arguments: argparse.Namespace) -> int:
    from tokenizer_lib import catalog
    from tokenizer_lib.lessons import Deck, shipped_deck
    from tokenizer_lib.loading import open_tokenizer, owner_recipe

    decks = [shipped_deck(), *([Deck.read(arguments.deck)] if arguments.deck else [])]
    wanted = [*catalog.opening_specs(), *(spec for deck in decks for spec in deck.specs())]
    specs = list(dict.fromkeys([*wanted, *arguments.tokenizers]))
    failed = []
    for number, spec in enumerate(specs, 1):
        try:
            # Opening it proves that the files are whole.
            open_tokenizer(owner_recipe(spec), _show_progress)
            outcome = "ready"
        except PlaygroundError as error:
            failed.append(spec)
            outcome = f"failed. {error}"
        _redraw("")
        print(f"[{number}/{len(specs)}] {spec}: {outcome}", flush=True)
    print(f"Could not get: {', '.join(failed)}" if failed else "Everything is ready offline.")
    return 1 if failed else 0


def _show_progress(progress: "Progress") -> None:
    total = f" of {progress.total / 1e6:.1f}" if progress.total else ""
    _redraw(f"{progress.name} {progress.done / 1e6:.1f}{total} MB")


def _redraw(line: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{line}", end="", file=sys.stderr, flush=True)
