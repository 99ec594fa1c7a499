"""Runs a program with `pycuda.gl` replaced."""

import os
import runpy
import sys

from . import install

_USAGE = "usage: python -m lightwell.pycuda_gl (SCRIPT | -m MODULE) [ARGUMENT...]"


def main() -> None:
    match sys.argv[1:]:
        case ["-h" | "--help"]:
            print(_USAGE)
        case ["-m", module, *arguments]:
            install()
            sys.argv = [module, *arguments]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case [script, *_] if not script.startswith("-"):
            if not os.path.exists(script):
                sys.exit(f"lightwell.pycuda_gl: there is no file {script!r}")
            install()
            del sys.argv[0]
            if not getattr(sys.flags, "safe_path", False):
                sys.path[0] = os.path.dirname(os.path.realpath(script))
            runpy.run_path(script, run_name="__main__")
        case _:
            sys.exit(_USAGE)


if __name__ == "__main__":
    main()
