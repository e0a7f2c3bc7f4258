"""Compiles the engine's hot modules with mypyc, when building a wheel and a C compiler works.

POKELOG_COMPILE=1 insists on compiling and POKELOG_COMPILE=0 skips it. Editable installs stay
interpreted, since a compiled one would go stale.
"""

import os
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.errors import BaseError, CCompilerError

HOT_PACKAGES = (
    "battle",
    "checks",
    "effects",
    "forecast",
    "knowledge",
    "mechanics",
    "search",
    "value",
)


def compiler_works(folder: Path) -> bool:
    source = folder / "probe.c"
    source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
    probe = Distribution({"ext_modules": [Extension("probe", [str(source)])]})
    command = probe.get_command_obj("build_ext")
    command.build_lib = command.build_temp = str(folder / "probe")
    try:
        probe.run_command("build_ext")
    except (BaseError, CCompilerError, OSError):
        return False
    return True


def extensions(folder: Path) -> list[Extension]:
    wanted = os.environ.get("POKELOG_COMPILE")
    if "bdist_wheel" not in sys.argv or wanted == "0":
        return []
    if not compiler_works(folder):
        if wanted == "1":
            sys.exit("POKELOG_COMPILE=1, but no C compiler with Python's headers was found.")
        return []

    from mypyc.build import mypycify

    hot_modules = sorted(
        path.as_posix()
        for package in HOT_PACKAGES
        for path in Path("engine/pokelog_engine", package).rglob("*.py")
        if path.name != "__init__.py"
    )
    # The project's mypy settings name every package, most of which a build cannot import.
    settings = folder / "mypy.ini"
    settings.write_text(f"[mypy]\nmypy_path = engine\ncache_dir = {folder / 'mypy'}\n")
    modules = mypycify(
        [f"--config-file={settings}", *hot_modules],
        group_name="pokelog_engine.native",
        opt_level="3",
        debug_level="0",
        target_dir=str(folder / "c"),
    )
    flags = []
    if not sysconfig.get_platform().startswith("win"):
        flags.append("-ffp-contract=off")  # fused multiply-adds would round unlike Python
    if sys.platform == "linux":
        flags.append("-fno-semantic-interposition")
    for module in modules:
        module.extra_compile_args = [*module.extra_compile_args, *flags]
    return modules


# A reused build folder can ship the binaries of older sources.
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    setup(ext_modules=extensions(Path(scratch)), options={"build": {"build_base": scratch}})
