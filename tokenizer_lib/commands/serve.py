"""`tokenizer-playground [TOKENIZER...]`: open the app."""

import argparse
import gc
from pathlib import Path

from tokenizer_lib.paths import APP_ROOT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tokenizers", nargs="*", metavar="TOKENIZER", help="a folder, a file, a name or a Hub ID")
    add("--deck", type=Path, help="a deck of lessons to open in place of the shipped one")
    add("--port", type=int, help="default: 8501, or the next one that is free")
    add("--address", help="the interface to listen on; default: 127.0.0.1")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name visitors may use")
    add("--base-path", metavar="PATH", help="the path under which a reverse proxy serves the app")
    add("--no-browser", action="store_true", help="do not open a browser")


def run(arguments: argparse.Namespace) -> int:
    # Imports make no garbage. The server's warm-up turns collecting on again.
    gc.disable()
    from tokenizer_lib.catalog import presets
    from tokenizer_lib.lessons import Deck
    from tokenizer_lib.loading import owner_recipe
    from tokenizer_lib.ui import launch

    for name in arguments.tokenizers:
        files, spec = owner_recipe(name).files, name
        if files and files.path:
            # A folder saved under its model's ID must not pass for that preset.
            spec = f"./{name}" if name in presets() else name
            launch.tokenizer_paths[spec] = files.path
        launch.first_spec = launch.first_spec or spec
    launch.deck = Deck.read(arguments.deck) if arguments.deck else None

    settings = {
        "server.port": arguments.port,
        "server.address": arguments.address,
        "server.baseUrlPath": arguments.base_path,
        "server.headless": arguments.no_browser,
    }
    flags = [f"--{name}={value}" for name, value in settings.items() if value]
    if arguments.allow_host:
        hosts = [*launch.LOCAL_HOSTS, *arguments.allow_host]
        flags += [f"--server.allowedHosts={host}" for host in hosts]

    from streamlit.web import cli

    cli.main(["run", str(APP_ROOT / "app.py"), *flags], prog_name="streamlit")
    return 0
