"""The file of finished tasks and their results. docs/guide/long-runs.md has the format."""

import base64
import hashlib
import itertools
import json
import os
import time
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from vcgrowth._base.files import replacing
from vcgrowth._work.result_table import KEPT, MAGIC, Damaged, Entry, ResultTable

FORMAT = "vcgrowth checkpoint"
# The format's versions: one JSON object, and a database.
_OBJECT, _DATABASE = 1, 2
# A larger file is not written whole at every save.
SMALL_BYTES = 2**20

# The job's keys for what a user's code depends on. Files of release 0.1 lack them.
CODE_KEY, STATE_KEY = "family's code", "family's state"

_SAVE_SECONDS = 5
_HEAD_BYTES = 1024

# Results by stage, and by task as JSON text.
_Stages: TypeAlias = dict[str, dict[str, Any]]


class CheckpointError(ValueError):
    """The checkpoint file is damaged, or belongs to another job. It is left untouched."""


def _canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def _checksum(job: Any, stages: Any) -> str:
    return hashlib.sha256(_canonical([job, stages]).encode()).hexdigest()


def _as_text(value: Any) -> Any:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else value


def _entries(stages: _Stages) -> Iterator[Entry]:
    return ((stage, *pair) for stage, held in stages.items() for pair in held.items())


def _first_entries(entries: Iterator[Entry]) -> list[Entry]:
    """All of them, or enough to pass the size of a small file."""
    first, size = [], 0
    while size <= SMALL_BYTES and (entry := next(entries, None)):
        first.append(entry)
        size += len(entry[2]) if isinstance(entry[2], bytes) else 0
    return first


class Journal:
    """The results that one job has stored so far, by stage and task."""

    def __init__(self, path: str | os.PathLike[str], job: dict[str, Any]) -> None:
        self._path = Path(path).absolute()
        self._job = json.loads(_canonical(job))
        # All results of a small file. With a table, only those that it has yet to get.
        self._stages: _Stages = {}
        self._table: ResultTable | None = None
        # Whether the stored results may stem from other code, so that some must be rechecked.
        self.in_doubt = False
        self._saved_at = time.monotonic()
        self._unsaved = not self._path.exists()
        if self._unsaved:
            # Now, so that a path that cannot be written fails before the work and not after it.
            self.save()
        else:
            self._load()

    def refusal(self, reason: str) -> CheckpointError:
        return CheckpointError(
            f"the checkpoint {self._path} {reason}. It was left untouched; name another file."
        )

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except Damaged:
            raise self.refusal("is damaged: its checksum does not match") from None

    def _load(self) -> None:
        if not self._path.is_file():
            raise self.refusal("is not a regular file")
        try:
            stored = self._read_header()
        except (ValueError, RecursionError):
            stored = None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise self.refusal("is damaged or is not a vcgrowth checkpoint")
        if (version := stored.get("version")) != (_DATABASE if self._table else _OBJECT):
            raise self.refusal(f"has format version {version!r}, which this release cannot read")
        job: Any = stored.get("job")
        self._stages = stored.get("stages", {})
        with self._refusing_damage():
            if stored.get("sha256") != _checksum(job, stored.get("stages")):
                raise Damaged
            if self._table:
                self._table.verify()
        changed = {key for key in job | self._job if job.get(key, "") != self._job.get(key, "")}
        doubts = changed & ({STATE_KEY} if CODE_KEY in job else {STATE_KEY, CODE_KEY})
        if differing := sorted(changed - doubts):
            raise self.refusal(f"belongs to another job: it differs in {', '.join(differing)}")
        self._job, self.in_doubt = job, bool(doubts)

    def _read_header(self) -> Any:
        """A small file is all header."""
        with self._path.open("rb") as stream:
            # A large file that was named by mistake is refused unread.
            start = stream.read(_HEAD_BYTES)
            if not start.startswith(MAGIC):
                return json.loads(start + stream.read()) if FORMAT.encode() in start else None
        self._table = ResultTable.open(self._path)
        return json.loads(self._table.header)

    def confirm(self, stored: Any, computed: Any) -> None:
        """Compare results that were computed again with those in the file."""
        if _canonical(stored) != _canonical(computed):
            raise self.refusal("belongs to another job: the family now gives other results")
        warnings.warn(
            f"the checkpoint {self._path} cannot show that the class attributes, helpers and "
            "global values of your family are unchanged. A sample of its results was checked, and "
            "the rest is trusted. If you have changed any of those, name another file.",
            stacklevel=1,
        )

    def tasks(self, stage: str) -> list[Any]:
        """The tasks whose results are stored."""
        with self._refusing_damage():
            saved = self._table.tasks(stage) if self._table else []
        return list(map(json.loads, dict.fromkeys(saved) | self._stages.get(stage, {})))

    def finished(self, stage: str, tasks: Sequence[Any]) -> dict[int, Any]:
        """The stored results, by the task's index in `tasks`."""
        if not ((stored := self._stages.get(stage, {})) or self._table):
            return {}
        keys = list(map(_canonical, tasks))
        if self._table:
            with self._refusing_damage():
                stored = self._table.read(stage, keys) | stored
        return {index: stored[key] for index, key in enumerate(keys) if key in stored}

    def binary(self, stage: str, task: Any) -> bytes:
        """A result that a snapshot gave as bytes."""
        if (result := self.finished(stage, [task]).get(0)) is None:
            raise self.refusal("is damaged: a part is missing")
        return result if isinstance(result, bytes) else base64.b64decode(result)

    def record(self, stage: str, task: Any, result: Any) -> None:
        self._stages.setdefault(stage, {})[_canonical(task)] = result
        self._unsaved = True

    def remember(self, name: str, value: Any) -> Any:
        """Return the value first stored under `name`, such as a seed that the user left open."""
        if not self.finished(name, [None]):
            self.record(name, None, value)
            self.save()
        return self.finished(name, [None])[0]

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if not self._unsaved:
            return
        if self._table:
            with self._refusing_damage():
                self._table.write(_entries(self._stages))
        elif not self._write_if_small(self._stages):
            self._start_table()
        self._note_saved()

    def snapshot(self, stage: str, results: Iterable[tuple[Any, Any]]) -> None:
        """Save these pairs of a task and its result in place of the stage's, all of them or none.

        A result may also be bytes, or KEPT. Large ones are in memory one at a time.
        """
        self.save()
        entries: Iterator[Entry] = ((stage, _canonical(task), each) for task, each in results)
        if not self._table:
            first, held = _first_entries(entries), self._stages.get(stage, {})
            texts = {key: held[key] if each is KEPT else _as_text(each) for _, key, each in first}
            if self._write_if_small(stages := self._stages | {stage: texts}):
                self._stages = stages
            else:
                self._start_table()
                entries = itertools.chain(first, entries)
        if self._table:
            with self._refusing_damage():
                self._table.write(entries, whole_stage=stage)
        self._note_saved()

    def _header(self, version: int, stages: _Stages | None = None) -> dict[str, Any]:
        checksum = _checksum(self._job, stages)
        return {"format": FORMAT, "version": version, "job": self._job, "sha256": checksum}

    def _write_if_small(self, stages: _Stages) -> bool:
        text = json.dumps(self._header(_OBJECT, stages) | {"stages": stages}, separators=(",", ":"))
        if len(text) > SMALL_BYTES:
            return False
        with replacing(self._path) as stream:
            stream.write(text.encode())
        return True

    def _start_table(self) -> None:
        header = _canonical(self._header(_DATABASE))
        self._table = ResultTable.create(self._path, header, _entries(self._stages))
        self._stages = {}

    def _note_saved(self) -> None:
        if self._table:
            self._stages = {}
        self._unsaved, self._saved_at = False, time.monotonic()
