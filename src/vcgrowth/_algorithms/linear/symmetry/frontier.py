"""The frontier of the breadth-first pass over the flats, and its place in a checkpoint.

It holds the flats of two ranks, at a bit for each vector and a word for each prime.
"""

import base64
import dataclasses
import zlib

import numpy as np

from vcgrowth._algorithms.linear.symmetry.weights import Weights
from vcgrowth._base.types import Array
from vcgrowth._kernels.linear.symmetry import Flats
from vcgrowth._work.checkpoint import Journal


@dataclasses.dataclass
class Frontier:
    """Any flats with the right total weight in each orbit will do, so a resumed run may use other
    generators or representatives than the run before it."""

    # The flats of the current rank that have yet to give their weight to `covers`.
    flats: Array
    covers: Flats
    # For each rank so far, its total weight as residues, and the number of flats that stood for it.
    totals: list[list[int]]
    counts: list[int]

    @property
    def rank(self) -> int:
        return len(self.totals) - 1

    def advance(self, weights: Weights) -> None:
        self.flats, self.covers = self.covers.rows(), Flats(weights.layout)
        self.totals.append(weights.total(self.flats))
        self.counts.append(len(self.flats))

    def save(self, journal: Journal | None, stage: str) -> None:
        if journal is not None:
            state = [
                _packed(self.flats),
                _packed(self.covers.rows()),
                self.totals[:],
                self.counts[:],
            ]
            journal.record(stage, None, state)
            journal.save()


def start_frontier(weights: Weights, journal: Journal | None, stage: str) -> Frontier:
    """The saved state, or else the empty flat with weight 1."""
    covers, empty = Flats(weights.layout), weights.empty_flat()
    saved = journal.finished(stage, [None]) if journal else {}
    if not saved:
        return Frontier(empty, covers, [weights.total(empty)], [1])
    flats, found, totals, counts = saved[0]
    covers.add(_unpacked(found, weights))
    return Frontier(_unpacked(flats, weights), covers, totals[:], counts[:])


def _packed(rows: Array) -> str:
    return base64.b64encode(zlib.compress(rows.astype("<u8").tobytes(), 1)).decode()


def _unpacked(text: str, weights: Weights) -> Array:
    words = np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype="<u8")
    return words.astype(np.uint64).reshape(-1, weights.layout.width)
