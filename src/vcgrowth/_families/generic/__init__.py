"""General algorithms that serve any family which can decide a labelling, or list them all."""

from vcgrowth._families.generic.asking import as_labels
from vcgrowth._families.generic.deciding import (
    confirms,
    conflict,
    missing,
    realises,
    refutes,
    separate,
)
from vcgrowth._families.generic.extension_tree import count, iter_packed
from vcgrowth._families.generic.fitting import best_fit
from vcgrowth._families.protocol.identity import describe, parameters

__all__ = [
    "as_labels",
    "best_fit",
    "confirms",
    "conflict",
    "count",
    "describe",
    "iter_packed",
    "missing",
    "parameters",
    "realises",
    "refutes",
    "separate",
]
