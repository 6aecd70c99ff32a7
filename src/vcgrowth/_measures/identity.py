"""What ties a checkpoint to one call."""

from collections.abc import Callable
from typing import Any

from vcgrowth._families.protocol.dependencies import dependencies
from vcgrowth._families.protocol.family import Family
from vcgrowth._work.checkpoint import CODE_KEY, STATE_KEY


def identity(function: str, family: Family, **inputs: Any) -> Callable[[], dict[str, Any]]:
    """For `plan_work`. An input may be a function, which is called only for a checkpoint."""

    def describe() -> dict[str, Any]:
        code, state = dependencies(family)
        job = {"function": function, "family": family._identity(), CODE_KEY: code, STATE_KEY: state}
        return job | {name: each() if callable(each) else each for name, each in inputs.items()}

    return describe
