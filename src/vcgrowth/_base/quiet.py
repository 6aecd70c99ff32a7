"""Ignore the warnings of one thread. `catch_warnings` would swallow those of all the others too."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_thread = threading.local()


class _MatchesInQuietThread(type):
    def __subclasscheck__(cls, category: type) -> bool:
        return getattr(_thread, "quiet", False)


class _OfQuietThread(Warning, metaclass=_MatchesInQuietThread):
    """As a filter's category, it stands for every warning that a quiet thread gives."""


@contextmanager
def quiet_thread() -> Iterator[None]:
    """The filters belong to the process, so the threads that use this must take turns."""
    was_quiet, _thread.quiet = getattr(_thread, "quiet", False), True
    filters: Any = warnings.filters
    # Unlike `simplefilter`, this does not make Python forget which warnings it has shown once.
    filters.insert(0, entry := ("ignore", None, _OfQuietThread, None, 0))
    try:
        yield
    finally:
        _thread.quiet = was_quiet
        with suppress(ValueError):
            filters.remove(entry)
