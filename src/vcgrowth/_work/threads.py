"""Run tasks on threads that end with the call, so that a fork inherits none.

The calling thread only waits. It therefore sees Ctrl-C at once, and sets the flag that the kernels
poll.
"""

import itertools
import mmap
import queue
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from threading import Thread
from typing import Any, TypeVar

from vcgrowth._kernels.control import StopFlag, Stopped
from vcgrowth._work.surroundings import AsInCaller

T = TypeVar("T")

POLL_SECONDS = 0.05
_CHUNKS_AHEAD = 4
_END = object()
# Twice the usual stack.
_THREAD_BYTES = 2**24

# Kernels obey the flag at once. A user's own code may not, and must not hold up Ctrl-C.
_PATIENCE_SECONDS = 0.5


def start_thread(target: Callable[..., None], *arguments: Any) -> Thread:
    # A daemon, so that a stream left half read does not keep the interpreter from exiting.
    thread = Thread(target=AsInCaller(target), args=arguments, name="vcgrowth", daemon=True)
    try:
        # Thread.start waits for ever if the thread gets its stack and then runs out of memory.
        mmap.mmap(-1, _THREAD_BYTES).close()
        thread.start()
    except (OSError, RuntimeError) as error:
        raise MemoryError("the system has no room for another thread; lower workers") from error
    return thread


def _await_end(threads: Iterable[Thread]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))


def run_on_threads(
    job: Callable[[Any, StopFlag], T],
    tasks: list[tuple[int, Any]],
    workers: int,
    deliver: Callable[[tuple[int, T]], None],
    poll: Callable[[], None],
) -> None:
    """The workers deliver (index, result) for each task, while this thread calls `poll`."""
    stop = StopFlag()
    waiting = deque(tasks)
    # Only a thread's end wakes the caller: a wake-up per task would take a core from the workers.
    ended: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def serve() -> None:
        try:
            while (numbered := _take(waiting)) is not None:
                stop.check()
                deliver((numbered[0], job(numbered[1], stop)))
        except BaseException as error:
            ended.put(error)
        else:
            ended.put(None)

    threads: list[Thread] = []
    try:
        threads.extend(start_thread(serve) for _ in range(min(workers, len(tasks))))
        running = len(threads)
        while running:
            try:
                error = ended.get(timeout=POLL_SECONDS)
            except queue.Empty:
                poll()
                continue
            if error is not None:
                raise error
            running -= 1
    except Exception:
        # The caller may go on after an error or a deadline, with state that the tasks share.
        stop.set()
        for thread in threads:
            thread.join()
        raise
    finally:
        stop.set()
        _await_end(threads)


def _take(waiting: deque[T]) -> T | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def stream_from_threads(
    job: Callable[[Any, StopFlag, Callable[[T], None]], None],
    tasks: Sequence[Any],
    workers: int,
    check: Callable[[], None],
    on_finished: Callable[[int], None],
) -> Generator[T, None, None]:
    """Yield what the tasks emit, in task order, with at most `workers` of them running ahead."""
    stop = StopFlag()
    started = (_Producer(job, task, stop) for task in tasks)
    running: deque[_Producer] = deque()
    try:
        running.extend(itertools.islice(started, workers))
        for index in range(len(tasks)):
            yield from running[0].drain(check)
            running.popleft()
            running.extend(itertools.islice(started, 1))
            on_finished(index)
    finally:
        stop.set()
        _await_end(producer.thread for producer in running)


class _Producer:
    """One streaming task on its own thread."""

    def __init__(self, job: Callable[..., None], task: Any, stop: StopFlag) -> None:
        self._chunks: queue.Queue[Any] = queue.Queue(_CHUNKS_AHEAD)
        self._stop = stop
        self._error: BaseException | None = None
        self.thread = start_thread(self._produce, job, task)

    def _produce(self, job: Callable[..., None], task: Any) -> None:
        try:
            job(task, self._stop, self._emit)
        except BaseException as error:
            self._error = error
        with suppress(Stopped):
            self._emit(_END)

    def _emit(self, chunk: Any) -> None:
        while True:
            self._stop.check()
            with suppress(queue.Full):
                return self._chunks.put(chunk, timeout=POLL_SECONDS)

    def drain(self, check: Callable[[], None]) -> Iterator[Any]:
        while True:
            check()
            try:
                chunk = self._chunks.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            if chunk is _END:
                break
            yield chunk
        if self._error is not None:
            raise self._error
