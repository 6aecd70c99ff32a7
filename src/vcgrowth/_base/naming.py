"""Public classes show their public module, so that a pickle does not depend on the layout."""

from typing import Any


def publish(namespace: dict[str, Any]) -> None:
    for name in namespace["__all__"]:
        if isinstance(namespace[name], type):
            namespace[name].__module__ = namespace["__name__"]
