"""The `tokenizer-playground` command."""

import argparse
import sys
from collections.abc import Sequence

from tokenizer_lib.commands import check, prefetch, serve
from tokenizer_lib.errors import PlaygroundError

_COMMANDS = {
    "serve": (serve, "open the app (the default)"),
    "check": (check, "report what is wrong with a tokenizer or a setup"),
    "prefetch": (prefetch, "download tokenizers for use with no network"),
}


def main(words: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if words is None else words)
    parser = argparse.ArgumentParser(
        prog="tokenizer-playground",
        description="See, compare and debug the tokens that your own code would get.",
        epilog="`tokenizer-playground ./my-tokenizer` opens the app on your own files. "
        "`tokenizer-playground serve --help` lists the server's options.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    if not words or words[0] not in (*_COMMANDS, "-h", "--help"):
        words.insert(0, "serve")
    arguments = parser.parse_args(words)
    try:
        return int(arguments.run(arguments))
    except PlaygroundError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
