"""Reads a list of skips. The first lines of tests/expected-skips.txt give the format."""

import re
from pathlib import Path


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(".*".join(map(re.escape, text.split("*"))))


class ExpectedSkips:
    def __init__(self, path: Path) -> None:
        self._entries: list[tuple[re.Pattern[str], re.Pattern[str]]] = []
        reason = None
        for line in path.read_text().splitlines():
            text = line.strip()
            if not text or text.startswith("#"):
                continue
            if not line.startswith(" "):
                reason = _pattern(text)
            elif reason is None:
                raise ValueError(f"{path}: '{text}' comes before any reason")
            else:
                self._entries.append((_pattern(text), reason))

    def allows(self, name: str, reason: str) -> bool:
        return any(
            names.fullmatch(name) and reasons.fullmatch(reason) for names, reasons in self._entries
        )
