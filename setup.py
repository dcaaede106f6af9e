"""The optional C extensions, which pyproject.toml can declare only experimentally."""

import runpy
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

LISTED = runpy.run_path("render/base/extensions.py")
HEADERS = [path.as_posix() for top in ("render", "solvers") for path in Path(top).rglob("*.h")]
# As in solvers/native/core.h: free-threaded Python needs a build for each of its versions.
HAS_STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")


class BuildWithOurFlags(build_ext):
    def build_extension(self, extension):
        is_msvc = self.compiler.compiler_type == "msvc"
        extension.extra_compile_args = LISTED["MSVC_FLAGS" if is_msvc else "GNU_FLAGS"]
        super().build_extension(extension)


setup(
    ext_modules=[
        Extension(
            f"render.{core.module}",
            core.sources,
            depends=HEADERS,  # Which also puts them in the sdist.
            optional=True,
            py_limited_api=HAS_STABLE_ABI,
        )
        for core in LISTED["CORES"]
    ],
    cmdclass={"build_ext": BuildWithOurFlags},
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if HAS_STABLE_ABI else {},
)
