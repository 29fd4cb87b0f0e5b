"""Run work that can hang, eat memory or abort in a process that can be stopped."""

import atexit
import os
import pickle
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

from tokenizer_lib.errors import LimitError
from tokenizer_lib.limits import WORK_MEMORY_BYTES, WORK_SECONDS

T = TypeVar("T")

_WORKERS_AT_ONCE = 4
_WORKERS_KEPT = 2
_START_SECONDS = 120
_POLL_SECONDS = 0.05

_places = threading.BoundedSemaphore(_WORKERS_AT_ONCE)
_idle: "queue.LifoQueue[_Worker]" = queue.LifoQueue(_WORKERS_KEPT)
_starting = threading.Lock()
_job: list[Callable[[], Any]] = []
_is_worker = False


def is_worker() -> bool:
    return _is_worker


def run_isolated(
    function: Callable[..., T],
    *arguments: Any,
    what: str,
    advice: str = "",
    seconds: float = WORK_SECONDS,
    heartbeat: Callable[[], None] | None = None,
) -> T:
    """Call `function(*arguments)` in a worker process, within `seconds` and the memory limit.

    Importing the function and loading tokenizers among the arguments is off the clock. `what`
    and `advice` word the refusal. `heartbeat` is called while waiting; if it raises, as
    Streamlit does when the visitor cancels or leaves, the work is stopped.
    """
    if _is_worker:
        return function(*arguments)
    job = pickle.dumps((function, arguments))
    # A worker that is already on its way is here sooner than a new one.
    while _idle.empty() and _starting.locked() and function is not _import:
        time.sleep(_POLL_SECONDS)
        if heartbeat:
            heartbeat()
    while not _places.acquire(timeout=_POLL_SECONDS):
        if heartbeat:
            heartbeat()
    try:
        try:
            worker = _idle.get_nowait()
        except queue.Empty:
            worker = _Worker()
        try:
            worker.run(_unpack, (job,), _START_SECONDS, heartbeat).result()
            future = worker.run(_work, (), seconds, heartbeat)
        except BaseException as error:
            worker.stop()
            if isinstance(error, _StoppedError):
                raise LimitError(f"{what} {error}. {advice}".strip(), "stopped") from None
            raise
        try:
            _idle.put_nowait(worker)
        except queue.Full:
            worker.stop()
    finally:
        _places.release()
    result: T = future.result()
    return result


def start_worker(module: str) -> None:
    """In the background, get a worker ready that has imported `module`."""

    def start() -> None:
        try:
            with suppress(LimitError):
                run_isolated(_import, module, what="Starting a worker", seconds=_START_SECONDS)
        finally:
            _starting.release()

    if _starting.acquire(blocking=False):
        threading.Thread(target=start, daemon=True).start()


def _import(module: str) -> None:
    import_module(module)


@atexit.register
def stop_idle_workers() -> None:
    while not _idle.empty():
        _idle.get().stop(waits=True)


class _StoppedError(Exception):
    pass


class _Worker:
    """One process in a pool of its own, so that stopping it touches no one else's work.

    loky, unlike multiprocessing, neither forks our threads nor re-runs the caller's script.
    """

    def __init__(self) -> None:
        import loky
        import psutil

        # loky would take a loaded vocabulary for a leak, and swap the process under us.
        settings = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
        self._pool = loky.ProcessPoolExecutor(1, initializer=_become_worker, env=settings)
        self._process = psutil.Process(self._pool.submit(os.getpid).result())

    def run(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        seconds: float,
        heartbeat: Callable[[], None] | None,
    ) -> Future[Any]:
        from loky import BrokenProcessPool

        died = _StoppedError("crashed the library, most likely by running out of memory")
        allowed = self._memory() + WORK_MEMORY_BYTES
        deadline = time.monotonic() + seconds
        try:
            future: Future[Any] = self._pool.submit(function, *arguments)
        except BrokenProcessPool:
            raise died from None
        while not wait([future], _POLL_SECONDS).done:
            if time.monotonic() > deadline:
                raise _StoppedError(f"was stopped at the limit of {seconds:g} seconds")
            if self._memory() > allowed:
                raise _StoppedError(f"was stopped at the limit of {WORK_MEMORY_BYTES >> 30} GB")
            if heartbeat:
                heartbeat()
        if isinstance(future.exception(), BrokenProcessPool | MemoryError):
            raise died
        return future

    def _memory(self) -> int:
        import psutil

        with suppress(psutil.Error):
            return self._process.memory_info().rss
        return 0

    def stop(self, waits: bool = False) -> None:
        self._pool.shutdown(wait=waits, kill_workers=True)


def _become_worker() -> None:
    import faulthandler

    import psutil

    global _is_worker
    _is_worker = True
    # A crash here is expected, and is reported as a message.
    faulthandler.disable()
    parent = psutil.Process(os.getppid())

    def leave_with_parent() -> None:
        with suppress(psutil.Error):
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(0)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def _unpack(job: bytes) -> None:
    function, arguments = pickle.loads(job)
    _job[:] = [lambda: function(*arguments)]


def _work() -> Any:
    return _job.pop()()
