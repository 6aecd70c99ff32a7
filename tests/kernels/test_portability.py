"""What can be checked here of other compilers and interpreters."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# Or a long, which has 32 bits on Windows.
NOT_IN_MSVC = re.compile(
    r"\b(__builtin_\w+|__attribute__|__int128|__asm__|(__)?typeof\w*|_Atomic|stdatomic"
    r"|aligned_alloc|alloca|ssize_t|long|\d+[uU]?[lL])\b|#\s*pragma GCC"
)
# These use them only where the compiler is known to have them.
GUARDED = {
    "base/backend.h",
    "base/compiler.h",
    "base/lanes.h",
    "base/lanes/avx512.h",
    "orders/boxes/count.c",
}


def test_extensions_of_c_stay_behind_their_guards():
    sources = {
        path.relative_to(ROOT / "csrc").as_posix(): path for path in ROOT.glob("csrc/**/*.[ch]")
    }
    assert sources.keys() > GUARDED
    found = [
        (name, match[0])
        for name in sources.keys() - GUARDED
        for match in NOT_IN_MSVC.finditer(
            re.sub(r"(?s)/\*.*?\*/", "", sources[name].read_text("utf-8"))
        )
    ]
    assert not found, "use csrc/base/compiler.h"


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_no_kernel_turns_the_gil_on():
    script = """
import importlib, pkgutil, sys, vcgrowth._kernels as kernels
for module in pkgutil.walk_packages(kernels.__path__, "vcgrowth._kernels."):
    importlib.import_module(module.name)
print(sys._is_gil_enabled())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
