"""The file of finished tasks and their results. docs/guide/long-runs.md has the format."""

import hashlib
import json
import os
import time
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vcgrowth._base.files import replacing

FORMAT = "vcgrowth checkpoint"
VERSION = 1

# The job's keys for what a user's code depends on. Files of release 0.1 lack them.
CODE_KEY, STATE_KEY = "family's code", "family's state"

_SAVE_SECONDS = 5
_HEAD_BYTES = 1024


class CheckpointError(ValueError):
    """The checkpoint file is damaged, or belongs to another job. It is left untouched."""


def _canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def _checksum(job: Any, stages: Any) -> str:
    return hashlib.sha256(_canonical([job, stages]).encode()).hexdigest()


class Journal:
    """The results that one job has stored so far, by stage and task."""

    def __init__(self, path: str | os.PathLike[str], job: dict[str, Any]) -> None:
        self._path = Path(path).absolute()
        self._job = json.loads(_canonical(job))
        self._stages: dict[str, dict[str, Any]] = {}
        # Whether the stored results may stem from other code, so that some must be rechecked.
        self.in_doubt = False
        self._saved_at = time.monotonic()
        self._unsaved = not self._path.exists()
        if self._unsaved:
            # Now, so that a path that cannot be written fails before the work and not after it.
            self.save()
        else:
            self._stages = self._load()

    def refusal(self, reason: str) -> CheckpointError:
        return CheckpointError(
            f"the checkpoint {self._path} {reason}. It was left untouched; name another file."
        )

    def _load(self) -> dict[str, dict[str, Any]]:
        if not self._path.is_file():
            raise self.refusal("is not a regular file")
        try:
            with self._path.open("rb") as stream:
                # A large file that was named by mistake is refused unread.
                start = stream.read(_HEAD_BYTES)
                stored = json.loads(start + stream.read()) if FORMAT.encode() in start else None
        except (ValueError, RecursionError):
            stored = None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise self.refusal("is damaged or is not a vcgrowth checkpoint")
        if stored.get("version") != VERSION:
            raise self.refusal(
                f"has format version {stored.get('version')!r}, and this release reads {VERSION}"
            )
        job: Any = stored.get("job")
        if stored.get("sha256") != _checksum(job, stored.get("stages")):
            raise self.refusal("is damaged: its checksum does not match")
        changed = {key for key in job | self._job if job.get(key, "") != self._job.get(key, "")}
        doubts = changed & ({STATE_KEY} if CODE_KEY in job else {STATE_KEY, CODE_KEY})
        if differing := sorted(changed - doubts):
            raise self.refusal(f"belongs to another job: it differs in {', '.join(differing)}")
        self._job, self.in_doubt = job, bool(doubts)
        return stored["stages"]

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
        return list(map(json.loads, self._stages.get(stage, ())))

    def finished(self, stage: str, tasks: Sequence[Any]) -> dict[int, Any]:
        """The stored results, by the task's index in `tasks`."""
        if not (stored := self._stages.get(stage)):
            return {}
        keys = map(_canonical, tasks)
        return {index: stored[key] for index, key in enumerate(keys) if key in stored}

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
        stored = {
            "format": FORMAT,
            "version": VERSION,
            "job": self._job,
            "sha256": _checksum(self._job, self._stages),
            "stages": self._stages,
        }
        with replacing(self._path) as stream:
            stream.write(json.dumps(stored, separators=(",", ":")).encode())
        self._unsaved, self._saved_at = False, time.monotonic()
