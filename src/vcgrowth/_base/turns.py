"""A lock on state that the whole process shares."""

import os
import threading


class Turns:
    """Threads take turns at its `lock`. A forked child gets that free, whoever held it."""

    def __init__(self) -> None:
        self._renew()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._renew)

    def _renew(self) -> None:
        self.lock = threading.RLock()
