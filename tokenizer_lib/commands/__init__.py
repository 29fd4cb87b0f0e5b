"""One file a subcommand, each with `add_arguments` and `run`."""
