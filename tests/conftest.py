import signal
import time

import pytest

from vcgrowth._kernels.backend import BACKENDS

# A shell's background jobs start with Ctrl-C ignored, and would hand that on to the tests of it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def stopped_clock(monkeypatch):
    """Only steps then end the stages of `compare`, however busy the machine is."""
    now = time.monotonic()
    monkeypatch.setattr(time, "monotonic", lambda: now)


@pytest.fixture(params=BACKENDS)
def instructions(request, monkeypatch):
    """Run a test on each back end that this processor has."""
    monkeypatch.setenv("VCGROWTH_BACKEND", request.param)
