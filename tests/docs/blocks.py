"""Finds the blocks of code in the README and the docs."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
# tests/python/test_docs.py runs the first, and test_compile.py compiles the next two.
LANGUAGES = ("python", "cpp", "c", "sh", "cmake", "text")
FENCED = re.compile(r"^ *```(.*)\n((?s:.*?))^ *```$", re.MULTILINE)
STRAY = re.compile(r"```|~~~|<pre\b|(?<=\n\n)(?: {4}|\t)")


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    code: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"

    def located(self):
        """The code, for which a compiler's messages name the page and its line."""
        return f'#line {self.line + 1} "{self.page}"\n{self.code}'


def blocks_of(page):
    """Raises ValueError for code that no test would find."""
    text = page.read_text()
    prose = FENCED.sub(lambda match: "." + "\n." * match[0].count("\n"), text)
    if stray := STRAY.search(prose):
        line = prose.count("\n", 0, stray.start()) + 1
        raise ValueError(f"{page}:{line}: put code between two lines of three backticks")
    found = [
        Block(page, text.count("\n", 0, match.start()) + 1, match[1], match[2])
        for match in FENCED.finditer(text)
    ]
    for block in found:
        if block.language not in LANGUAGES:
            raise ValueError(f"{page}:{block.line}: the language must be one of {LANGUAGES}")
    return found


def all_blocks():
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    return [block for page in pages for block in blocks_of(page)]
