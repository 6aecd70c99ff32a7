"""Run the command, in this process or as a user does."""

import json
import subprocess
import sys
from contextlib import contextmanager

from click.testing import CliRunner

from tests.support.samples import IRIS_CSV
from vcgrowth._cli.group import main

IRIS = IRIS_CSV
SQUARE = IRIS_CSV.with_name("square.csv")
XOR = IRIS_CSV.with_name("xor.csv")


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def answer(*arguments, stdin=None):
    """The JSON object of a command that succeeds."""
    result = run(*arguments, "--json", stdin=stdin)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def refusal(*arguments, stdin=None):
    """The one message of a command that is refused."""
    result = run(*arguments, stdin=stdin)
    assert (result.exit_code, result.stdout) == (2, "")
    (message,) = (line for line in result.stderr.splitlines() if not line.startswith("Note: "))
    return message


@contextmanager
def start(*arguments):
    """The command as a process, which does not outlive the test."""
    command = [sys.executable, "-m", "vcgrowth", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield process
            process.wait(timeout=30)
        finally:
            process.kill()


def csv_of(points):
    return "".join(",".join(map(str, point)) + "\n" for point in points)
