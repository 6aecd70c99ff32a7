"""Run a function on another thread or process as it would run in the caller's thread."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Generic, TypeVar

from vcgrowth._kernels.arithmetic import default_arithmetic

T = TypeVar("T")


def _sklearn(name: str) -> Any:
    """A function of scikit-learn, if that is in use here. Importing it would take a second."""
    return getattr(sys.modules.get("sklearn"), name, None)


class AsInCaller(Generic[T]):
    """The function with what is set per thread: floating-point modes and scikit-learn's settings.

    The caller's modes were checked to be the default ones. It pickles if the function does.
    """

    def __init__(self, function: Callable[..., T]) -> None:
        self._function = function
        self._settings = get_config() if (get_config := _sklearn("get_config")) else None

    def __call__(self, *arguments: Any) -> T:
        with default_arithmetic(), ExitStack() as stack:
            if self._settings and (config_context := _sklearn("config_context")):
                stack.enter_context(config_context(**self._settings))
            return self._function(*arguments)
