"""Format version 2 of a checkpoint, an SQLite database. docs/guide/long-runs.md describes it.

A save is one transaction, and costs what it adds. Results stay on disk until they are needed.
"""

import errno
import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import quote
from zlib import crc32

from vcgrowth._base.files import replacing

# How every SQLite database starts.
MAGIC = b"SQLite format 3\0"

# In place of a result, it stands for the one that the task has already.
KEPT = object()

# A stage, a task as JSON text, and its result: bytes, a value for JSON, or KEPT.
Entry: TypeAlias = tuple[str, str, Any]

_SCHEMA = """
    CREATE TABLE header (json TEXT NOT NULL);
    CREATE TABLE results (stage TEXT, task TEXT, crc32 INTEGER, value, PRIMARY KEY (stage, task));
"""


class Damaged(ValueError):
    """The file is not what was written."""


def _checksum(stage: str, task: str, value: bytes | str) -> int:
    """SQLite keeps none of its own."""
    data = value if isinstance(value, bytes) else str(value).encode()
    return crc32(data, crc32(f"{stage}\n{task}\n{type(value).__name__}".encode()))


def _insert(database: sqlite3.Connection, stage: str, task: str, result: Any) -> None:
    value = result if isinstance(result, bytes) else json.dumps(result, separators=(",", ":"))
    row = stage, task, _checksum(stage, task, value), value
    database.execute("REPLACE INTO results VALUES (?, ?, ?, ?)", row)


def _tasks(database: sqlite3.Connection, stage: str) -> list[str]:
    rows = database.execute("SELECT task FROM results WHERE stage = ?", [stage])
    return [task for (task,) in rows]


@contextmanager
def _transaction(path: Path) -> Iterator[sqlite3.Connection]:
    # SQLite refuses the host that `as_uri` makes of a Windows share.
    address = f"file:{quote(bytes(path), safe='')}?mode=rw"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database, database:
            yield database
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if name.startswith(("BUSY", "CANTOPEN", "FULL", "IOERR", "PERM", "READONLY")):
            raise OSError(errno.EIO, str(error), str(path)) from None
        raise Damaged from None


def _header(database: sqlite3.Connection) -> str:
    return str(database.execute("SELECT max(json) FROM header").fetchone()[0])


class ResultTable:
    """Its methods raise Damaged if the file has changed behind their back."""

    def __init__(self, path: Path, header: str) -> None:
        self._path, self.header = path, header

    @classmethod
    def create(cls, path: Path, header: str, entries: Iterable[Entry]) -> "ResultTable":
        """Replace whatever is at `path`, whole or not at all."""
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(_SCHEMA)
            with database:
                database.execute("INSERT INTO header VALUES (?)", [header])
                for entry in entries:
                    _insert(database, *entry)
            with replacing(path) as stream:
                stream.write(database.serialize())
        return cls(path, header)

    @classmethod
    def open(cls, path: Path) -> "ResultTable":
        with _transaction(path) as database:
            return cls(path, _header(database))

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with _transaction(self._path) as database:
            if _header(database) != self.header:
                raise Damaged
            yield database

    def verify(self) -> None:
        with self._connected() as database:
            rows = database.execute("SELECT crc32, stage, task, value FROM results")
            if any(checksum != _checksum(*row) for checksum, *row in rows):
                raise Damaged
            if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise Damaged

    def tasks(self, stage: str) -> list[str]:
        with self._connected() as database:
            return _tasks(database, stage)

    def read(self, stage: str, tasks: Collection[str]) -> dict[str, Any]:
        """The results that these tasks have."""
        query, found = "SELECT crc32, value FROM results WHERE stage = ? AND task = ?", {}
        with self._connected() as database:
            for task in tasks:
                for checksum, value in database.execute(query, [stage, task]):
                    if checksum != _checksum(stage, task, value):
                        raise Damaged
                    found[task] = value if isinstance(value, bytes) else json.loads(value)
        return found

    def write(self, entries: Iterable[Entry], whole_stage: str | None = None) -> None:
        """Add all of the entries or none. `whole_stage` loses the tasks that they do not name."""
        with self._connected() as database:
            stale = set() if whole_stage is None else set(_tasks(database, whole_stage))
            for stage, task, result in entries:
                stale.discard(task)
                if result is not KEPT:
                    _insert(database, stage, task, result)
            rows = [(whole_stage, task) for task in stale]
            database.executemany("DELETE FROM results WHERE stage = ? AND task = ?", rows)
