"""The optional C extensions, which pyproject.toml can declare only experimentally."""

from setuptools import Extension, setup

SOURCES = {
    "render.base._changes": "render/base/_changes.c",
    "render.flash._sites": "render/flash/_sites.c",
    "render.readers._gif": "render/readers/_gif.c",
    "render.writers._lzw": "render/writers/_lzw.c",
    "render.solvers.native._day11": "solvers/native/_day11.c",
    "render.solvers.native._day20": "solvers/native/_day20.c",
}

setup(
    ext_modules=[
        Extension(name, [source], optional=True, py_limited_api=True)
        for name, source in SOURCES.items()
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
