"""Prints the C header with its plain comments marked as documentation, for Doxygen."""

import re
import sys
from pathlib import Path

RULES = [
    (r"^/\* NOLINT.*\*/$", ""),
    # The first comment describes the file.
    (r"\A/\* ", "/** @file\n * "),
    # A ruled heading opens a section. Its first sentence is the title.
    (r"^/\* ---- ([^.\n]+?)(?:\. (.*))? ---- \*/$", r"/** @} */\n/** @name \1\n * \2\n * @{ */"),
    (r"^( *)/\* ", r"\1/** "),
    (r"(?<=\S)( +)/\* ", r"\1/**< "),
]


def marked(header: str) -> str:
    for pattern, replacement in RULES:
        header = re.sub(pattern, replacement, header, flags=re.MULTILINE)
    # Each heading closes the section before it, so the first closes none and the last stays open.
    return header.replace("/** @} */\n", "", 1) + "/** @} */\n"


if __name__ == "__main__":
    print(marked(Path(sys.argv[1]).read_text()), end="")
