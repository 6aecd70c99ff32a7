"""Format version 2, which the tests reach early by a low limit."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import vcgrowth as vg
from tests.work.jobs import JOBS, answer
from vcgrowth._work import checkpoint
from vcgrowth._work.checkpoint import Journal
from vcgrowth._work.result_table import KEPT, MAGIC

JOB = {"job": 1}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SMALL_BYTES", 300)
    return tmp_path / "run"


def contents(path):
    journal = Journal(path, JOB)
    return {task: journal.finished("a", [task])[0] for task in journal.tasks("a")}


def three_saves(path):
    journal = Journal(path, JOB)
    for pairs in [(0, b"x" * 400), (1, [1])], [(0, KEPT), (2, b"y")], [(0, KEPT), (2, 5), (3, 6)]:
        journal.snapshot("a", pairs)
    return {0: b"x" * 400, 2: 5, 3: 6}


def test_a_small_file_is_one_object_and_a_large_one_is_a_database(path):
    journal = Journal(path, JOB)
    journal.snapshot("b", [(0, b"\xff")])
    assert json.loads(path.read_text())["stages"] == {"b": {"0": "/w=="}}
    journal.record("a", 0, "x" * 400)
    journal.save()
    with closing(sqlite3.connect(path)) as database:
        assert json.loads(database.execute("SELECT * FROM header").fetchone()[0])["version"] == 2
    journal.record("a", 1, [2**70])
    assert journal.finished("a", [1, 5, 0]) == {0: [2**70], 2: "x" * 400}
    journal.save()
    assert contents(path) == {0: "x" * 400, 1: [2**70]}
    assert Journal(path, JOB).binary("b", 0) == b"\xff"


def test_a_damaged_file_is_refused_or_reads_as_it_was_written(path):
    expected, whole, refused = three_saves(path), path.read_bytes(), 0
    used = [i for i in range(len(whole)) if whole[i]]
    flipped = (whole[:i] + bytes([whole[i] ^ 4]) + whole[i + 1 :] for i in used[::3])
    for damaged in [whole[:10], whole[:100], whole[:5000], whole[:-4096], *flipped]:
        path.write_bytes(damaged)
        try:
            assert contents(path) == expected
        except vg.CheckpointError:
            refused += 1
        assert path.read_bytes() == damaged
    assert refused > len(used) / 4


def test_another_database_is_refused(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE notes (text)")
    before = path.read_bytes()
    with pytest.raises(vg.CheckpointError, match="not a vcgrowth checkpoint"):
        Journal(path, JOB)
    assert path.read_bytes() == before


KILLED_WHILE_SAVING = """
import os, sys
from vcgrowth._work.checkpoint import Journal

def pairs():
    yield from ((task, os.urandom(2**20)) for task in range(8))
    os._exit(9)

Journal(sys.argv[1], {"job": 1}).snapshot("a", pairs())
"""


def test_a_kill_during_a_save_leaves_the_save_before(path):
    expected = three_saves(path)
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, path]).returncode == 9
    assert path.stat().st_size > 2**20
    assert contents(path) == expected


def test_another_job_is_refused(path):
    three_saves(path)
    with pytest.raises(vg.CheckpointError, match="another job"):
        Journal(path, {"job": 2})


def test_a_file_that_was_replaced_during_the_run_is_left_alone(path):
    three_saves(path)
    journal = Journal(path, JOB)
    path.write_bytes(b"notes" * 1000)
    with pytest.raises(vg.CheckpointError):
        journal.remember("seed", 1)
    assert path.read_bytes() == b"notes" * 1000


@pytest.mark.parametrize("first", [1, "x" * 400])
def test_an_interrupted_snapshot_changes_nothing(first, path):
    def pairs():
        yield 0, b"y" * 400
        raise KeyboardInterrupt

    journal = Journal(path, JOB)
    journal.snapshot("a", [(0, first)])
    with pytest.raises(KeyboardInterrupt):
        journal.snapshot("a", pairs())
    assert contents(path) == {0: first}
    journal.remember("seed", 1)
    assert contents(path) == {0: first}
    assert list(path.parent.iterdir()) == [path]


def test_a_save_writes_what_it_adds_and_reuses_what_it_frees(path):
    journal = Journal(path, JOB)
    journal.snapshot("a", [(0, b"x" * 10**6)])
    for turn in range(20):
        before = path.read_bytes()
        journal.snapshot("a", [(0, KEPT), (turn + 1, bytes([turn]) * 50_000)])
        assert contents(path) == {0: b"x" * 10**6, turn + 1: bytes([turn]) * 50_000}
        assert path.read_bytes()[50_000 : 10**6] == before[50_000 : 10**6]
        assert path.stat().st_size < 1_200_000


@pytest.mark.parametrize("name", JOBS)
def test_an_interrupted_call_resumes(name, path):
    def interrupt(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        JOBS[name](checkpoint=path, progress=interrupt)
    assert JOBS[name](checkpoint=path) == answer(name)
    finished = path.read_bytes()
    assert finished.startswith(MAGIC)
    assert JOBS[name](checkpoint=path) == answer(name)
    assert path.read_bytes() == finished
