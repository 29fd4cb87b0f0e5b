"""Downloads that show progress and time out, whatever the library beneath does."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import TypeVar

from tokenizer_lib.errors import LoadError

T = TypeVar("T")


@dataclass
class Progress:
    """The state of a download. `total` is None where the size is not known."""

    name: str
    done: int = 0
    total: int | None = None
    moved_at: float = field(default_factory=time.monotonic)

    def update(self, name: str, done: int, total: int | None) -> None:
        self.name, self.done, self.total, self.moved_at = name, done, total, time.monotonic()


OnProgress = Callable[[Progress], None]


def watch_download(
    work: Callable[[Progress], T], name: str, seconds: float, on_progress: OnProgress | None
) -> T:
    """Run `work`, and give up once it has reported no progress for `seconds`.

    `on_progress` is called on the caller's thread, where Streamlit can draw.
    """
    progress = Progress(name)
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work(progress))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([future], 0.1).done:
        if time.monotonic() - progress.moved_at > seconds:
            raise unreachable(name, f"the server did not answer for {seconds:g} seconds")
        if on_progress:
            on_progress(progress)
    return future.result()


def unreachable(name: str, reason: str) -> LoadError:
    return LoadError(
        f"{name} is not on this computer yet and cannot be downloaded: {reason}. "
        "Check the network and try again.",
        "unreachable",
    )
