"""Failures whose message is written for the user: it names the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class PlaygroundError(ValueError):
    """`code` names the cause for callers that react to one, such as `pad-missing`."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class InputError(PlaygroundError):
    """A text, file or option cannot be used as it is."""


class LimitError(PlaygroundError):
    """The input is past a stated limit, or its work ran out of time or memory."""


class LoadError(PlaygroundError):
    """A tokenizer cannot be found, downloaded or read."""


@contextmanager
def reported_as(kind: type[PlaygroundError], lead: str) -> Iterator[None]:
    """Turn whatever a library raises into `kind`, with `lead` before the library's words."""
    try:
        yield
    except PlaygroundError:
        raise
    except BaseException as error:
        # A Rust panic derives from BaseException, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        reason = str(error).strip().split("\n")[0][:400]
        if isinstance(error, KeyError):
            reason = f"{reason} is missing"
        raise kind(f"{lead}: {reason or type(error).__name__}") from error
