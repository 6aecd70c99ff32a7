"""Rows of flats in a checkpoint, a few megabytes at a time.

A flat's members never change, and its weight is a small part of its row. So a chunk has a part for
each, stored under its digest, and only parts that the checkpoint lacks are compressed and written.
"""

import base64
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from vcgrowth._base.types import Array
from vcgrowth._work.checkpoint import Journal
from vcgrowth._work.result_table import KEPT

_CHUNK_BYTES = 2**22


class Chunk(NamedTuple):
    """The number of rows, and the digests of their two parts."""

    length: int
    members: str
    weights: str


def chunk_length(width: int) -> int:
    return max(_CHUNK_BYTES // (8 * width), 1)


def parts_of(
    blocks: Iterable[Array], words: int, stored: set[str | None], chunks: list[Chunk]
) -> Iterator[tuple[str, Any]]:
    """The blocks' entries for a snapshot. Each block adds its chunk to `chunks` as it passes."""
    for rows in blocks:
        digests = []
        for columns in rows[:, :words], rows[:, words:]:
            part = np.ascontiguousarray(columns, dtype="<u8").data
            digests.append(digest := hashlib.sha256(part).hexdigest())
            yield digest, KEPT if digest in stored else zlib.compress(part, 1)
        chunks.append(Chunk(len(rows), *digests))


def rows_of(chunk: Chunk, journal: Journal, stage: str) -> Array:
    parts = (zlib.decompress(journal.binary(stage, digest)) for digest in chunk[1:])
    columns = [np.frombuffer(part, dtype="<u8").reshape(chunk.length, -1) for part in parts]
    return np.concatenate(columns, axis=1, dtype=np.uint64)


def rows_of_text(text: str, width: int) -> Iterator[Array]:
    """The rows that release 0.1 stored as one compressed text, in blocks."""
    # zlib expands at most about a thousandfold, and Base64 decodes in fours.
    inflater, rest, step = zlib.decompressobj(), b"", 2**16
    for start in range(0, len(text), step):
        data = rest + inflater.decompress(base64.b64decode(text[start : start + step]))
        count = len(data) // (8 * width)
        rest = data[8 * width * count :]
        yield np.frombuffer(data, "<u8", count * width).astype(np.uint64).reshape(count, width)
