"""The `lightwell` command."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "bin", "lightwell")
    if not os.path.exists(program):
        sys.exit(f"lightwell: {program} is missing; only an installed package has the command")
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["lightwell", *sys.argv[1:]])


if __name__ == "__main__":
    main()
