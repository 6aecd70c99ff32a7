"""The default number of workers. loky's `cpu_count` would add a tenth to the time of an import."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

# The files that hold a quota and then its period, in versions 2 and 1 of Linux's control groups.
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])
# A container sees its own group here.
_GROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """The cores that this process may run on, but no more than its container may keep busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(filter(None, [cores, _quota(_GROUP)]), default=1)


@cache
def _quota(group: Path) -> int | None:
    """In cores, rounded up. The files say "max" or -1 where there is none."""
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):
            words = [word for name in names for word in (group / name).read_bytes().split()]
            quota, period = map(int, words)
            if quota > 0 and period > 0:
                return -(-quota // period)
    return None
