"""Build one extension per .pyx file. Each names its C files in a `distutils: sources` line."""

import copy
import os
import re
from pathlib import Path

from Cython.Build import cythonize
from Cython.Build.Dependencies import default_create_extension
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.modified import newer_group

# These follow the user's CFLAGS, and so undo them. csrc/base/ieee754.h refuses what they cannot.
STRICT_MATH = ["-fno-fast-math", "-fno-unsafe-math-optimizations"]
# Contraction would turn exactly zero determinants into rounding noise.
FLAGS = ["-std=c11", *STRICT_MATH, "-ffp-contract=off", "-fvisibility=hidden"]
# Clang 20 and 22 drop stores of zeros to memory from calloc even where a loop has changed it.
FLAGS += ["-fno-builtin-calloc"]
# Fast math would link crtfastmath.o, which turns on flush-to-zero in whoever imports us. Only a
# later -O undoes -Ofast.
LINK_FLAGS = [*STRICT_MATH, "-ffp-contract=off", "-O3"]
# setuptools adds /O2.
MSVC_FLAGS = ["/std:c11", "/utf-8", "/fp:precise"]


def with_headers(sources):
    """These files and the headers that they reach, so that an edit rebuilds only its kernels."""
    files = [Path(source).resolve() for source in sources]
    for file in files:
        for name in re.findall(r'^\s*#\s*include "(.+?)"', file.read_text("utf-8"), re.MULTILINE):
            places = ((folder / name).resolve() for folder in (file.parent, Path("csrc")))
            files += {header for header in places if header.exists() and header not in files}
    return [str(file) for file in files]


class BuildKernels(build_ext):
    """Optimise csrc fully and Cython's long wrappers lightly, which halves the time of a build."""

    command_name = "build_ext"

    def flags(self, *optimisation):
        return MSVC_FLAGS if self.compiler.compiler_type == "msvc" else [*FLAGS, *optimisation]

    def build_extension(self, ext):
        wrapper, *kernels = ext.sources
        inputs = ["setup.py", *with_headers(ext.sources)]
        if not self.force and not newer_group(inputs, self.get_ext_fullpath(ext.name)):
            return
        objects = self.compiler.compile(
            kernels,
            # A folder each, because extensions build at once and may share a C file.
            output_dir=str(Path(self.build_temp, ext.name)),
            include_dirs=ext.include_dirs,
            debug=self.debug,
            extra_postargs=self.flags("-O1" if self.debug else "-O3"),
        )
        module = copy.copy(ext)
        module.sources, module.extra_objects, module.depends = [wrapper], objects, inputs
        module.extra_compile_args = self.flags(*(["-O0"] if self.debug else ["-O1", "-g0"]))
        if self.compiler.compiler_type != "msvc":
            module.libraries, module.extra_link_args = [*ext.libraries, "m"], LINK_FLAGS
        super().build_extension(module)


def expanding_patterns(template, options):
    found = (sorted(Path().glob(pattern)) or [pattern] for pattern in options["sources"])
    options["sources"] = [str(source) for sources in found for source in sources]
    return default_create_extension(template, options)


kernels = Extension("*", ["src/vcgrowth/_kernels/**/*.pyx"], include_dirs=["csrc"])
# Cython's own support code, compiled once instead of in every kernel.
runtime = Extension("vcgrowth._kernels._runtime", [])

setup(
    ext_modules=cythonize(
        [kernels, runtime],
        create_extension=expanding_patterns,
        shared_utility_qualified_name=runtime.name,
        build_dir="build/cython",
        include_path=["src"],
        compiler_directives={
            "auto_pickle": False,
            "boundscheck": False,
            "freethreading_compatible": True,
            "wraparound": False,
        },
    ),
    cmdclass={"build_ext": BuildKernels},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
