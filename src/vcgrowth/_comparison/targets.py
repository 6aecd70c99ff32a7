"""The labellings that the families are fitted to: the given one, or each class against the rest."""

from typing import Any, NamedTuple

import numpy as np

from vcgrowth._base.types import Labels
from vcgrowth._points import read_labels
from vcgrowth._points.labels import are_measurements, read_classes


class Target(NamedTuple):
    """Labels, and the name of the class that is label 1."""

    labels: Labels
    positive: str | None

    @property
    def baseline(self) -> float:
        ones = int(self.labels.sum())
        return min(ones, len(self.labels) - ones) / len(self.labels)


def read_targets(y: Any, size: int) -> list[Target]:
    values, classes = read_classes(y, size)
    if len(classes) <= 2:
        labels = read_labels(y, size)
        return [Target(labels, str(values[labels][0]) if labels.any() else None)]
    if len(classes) == size or are_measurements(classes, size):
        raise ValueError(
            f"y must hold two distinct labels or a few classes, but its {len(classes)} values in "
            f"{size} rows look like measurements or ids: {classes[:5]}"
        )
    return [Target(np.asarray(values == name, dtype=bool), str(name)) for name in classes]
