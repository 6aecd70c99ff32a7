"""Compiler flags and floating-point modes give the right answer or none."""

import ast
import ctypes
import os
import platform
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

import vcgrowth as vg
from tests.cli.running import answer
from vcgrowth._kernels.float_modes import DefaultModes, keeps_subnormals, rounds_to_nearest

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64") or not shutil.which("gcc"),
    reason="sets the modes of x86-64, and uses the flags of GCC",
)

ROOT = Path(__file__).parents[2]
TINY = [0, 1e-310, 2e-310, 3e-310]
# Bits of the register MXCSR.
MODES = {"flush": 0x8000, "denormals": 0x40, "down": 0x2000, "up": 0x4000, "to zero": 0x6000}
FAST = ["-ffast-math", "-Ofast", "-funsafe-math-optimizations", "-ffinite-math-only"]


@pytest.fixture(scope="module")
def set_bits(tmp_path_factory):
    library = tmp_path_factory.mktemp("modes") / "modes.so"
    code = "void set(int bits) { __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | bits); }"
    subprocess.run(["gcc", "-shared", "-xc", "-", "-o", library], input=code.encode(), check=True)
    return ctypes.CDLL(str(library)).set


@pytest.fixture(params=MODES)
def odd_mode(request, set_bits):
    @contextmanager
    def mode():
        with DefaultModes():
            set_bits(MODES[request.param])
            yield

    return mode


def test_other_modes_are_refused(odd_mode):
    rule = vg.best_fit(vg.Thresholds(), TINY, [0, 0, 1, 1]).rule
    stream = vg.iter_dichotomies(vg.Thresholds(), TINY)
    for call in (
        lambda: next(stream),
        lambda: vg.count(vg.Thresholds(), TINY),
        lambda: vg.entropy(vg.Thresholds(), lambda rng, size: rng.random(size), [3]),
        lambda: rule.predict(TINY),
        lambda: vg.bounds.risk(errors=0, size=100, eta=0.05, growth=5),
    ):
        with odd_mode(), pytest.raises(RuntimeError, match="default_arithmetic"):
            call()


def test_the_cure_gives_the_answer_and_then_the_modes_back(odd_mode):
    proof = vg.separate(vg.Thresholds(), TINY, [0, 0, 1, 1])
    with odd_mode():
        with vg.default_arithmetic():
            assert vg.count(vg.Thresholds(), TINY) == 5
        assert proof.verify()
        assert not (keeps_subnormals() and rounds_to_nearest())


def test_the_command_needs_no_cure(odd_mode):
    with odd_mode():
        found = answer("count", "-", "--family", "thresholds", stdin="0\n1e-310\n2e-310\n3e-310\n")
    assert found["count"] == 5


@pytest.mark.parametrize("bits", MODES.values())
def test_the_modes_of_an_executor_change_nothing(set_bits, bits):
    with ThreadPoolExecutor(1, initializer=set_bits, initargs=[bits]) as pool:
        curve = vg.entropy(vg.Thresholds(), lambda *_: TINY, [4], samples=5, executor=pool)
    assert 2 ** curve.mean[0] == pytest.approx(5)


def test_a_change_of_modes_during_a_call_is_refused(set_bits):
    class Loading(vg.Family):
        def realises(self, X, y):
            set_bits(MODES["flush"])
            return True

    with DefaultModes(), pytest.raises(RuntimeError, match="subnormal"):
        vg.count(Loading(), TINY)


def compiled(*flags):
    command = ["gcc", "-fsyntax-only", "-I", ROOT / "csrc", *flags, ROOT / "csrc/base/control.h"]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"})


def build_flags():
    """The lists of flags in setup.py, which cannot be imported without starting a build."""
    flags = {}
    for node in ast.parse((ROOT / "setup.py").read_text()).body:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.List):
            exec(ast.unparse(node), flags)
    return flags


@pytest.mark.parametrize("flag", [*FAST, "-mfpmath=387", "-fsingle-precision-constant"])
def test_the_header_refuses_other_arithmetic(flag):
    result = compiled(flag)
    assert result.returncode and "needs IEEE 754" in result.stderr


@pytest.mark.parametrize("flag", FAST)
def test_the_build_undoes_fast_math(flag):
    flags = build_flags()
    assert compiled(flag, *flags["FLAGS"], "-O3").returncode == 0
    link = ["gcc", "-###", "-shared", flag, "-xc", os.devnull, *flags["LINK_FLAGS"]]
    assert "crtfastmath" not in subprocess.run(link, capture_output=True, text=True).stderr
