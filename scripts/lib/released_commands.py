"""Describes the commands from their help, and finds changes that would break a script.

A description maps each command, such as "lightwell show", and each of its flags and positional
arguments, such as "lightwell show --out", to a list of what it demands.
"""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

Description = dict[str, list[str]]

PROGRAMS = ("lightwell", "lightwell-soliton", "lightwell-demo", "lightwell-bench")
_HELP_COLUMN = 30


def _entries(text: str) -> Iterator[tuple[str, str, list[str]]]:
    """The heading, the names and the words after them, for each entry in CLI11's help."""
    heading = ""
    for line in text.splitlines():
        if re.fullmatch(r"\S.*:", line):
            heading = line[:-1]
        elif re.match(r"  \S", line):
            # The explanation starts in its column, or else on the next line.
            is_explained = line[_HELP_COLUMN - 1 : _HELP_COLUMN] == " " and not re.match(
                r"(Needs|Excludes):|REQUIRED|--", line[_HELP_COLUMN:]
            )
            names, *words = (line[:_HELP_COLUMN] if is_explained else line).split()
            yield heading, names, words


def _demands(words: list[str]) -> list[str]:
    demands = ["required"] if "REQUIRED" in words else []
    relation = ""
    for word in words:
        if word in ("Needs:", "Excludes:"):
            relation = word[:-1].lower()
        elif relation and word.startswith("-"):
            demands.append(f"{relation} {word}")
    return demands


def _value(words: list[str]) -> str:
    if not words or words[0] in ("Needs:", "Excludes:", "REQUIRED"):
        return "no value"
    return "an optional value" if words[0].startswith("[") else "a value"


def describe_command(folder: Path, command: list[str]) -> Description:
    text = subprocess.check_output([folder / command[0], *command[1:], "--help"], text=True)
    prefix = " ".join(command)
    found: Description = {prefix: ["a command"]}
    position = 0
    for heading, names, words in _entries(text):
        if heading == "Subcommands":
            found |= describe_command(folder, [*command, names])
        elif heading == "Positionals":
            position += 1
            found[f"{prefix} #{position}"] = [names, *_demands(words)]
        elif names.startswith("-"):
            for flag in re.findall(r"(?:^|,)(-[\w-]+)", names):
                found[f"{prefix} {flag}"] = [_value(words), *_demands(words)]
    return found


def describe(folder: Path) -> Description:
    return {k: v for name in PROGRAMS for k, v in describe_command(folder, [name]).items()}


def breaks(released: Description, today: Description) -> Iterator[str]:
    for name, (kind, *_) in released.items():
        if name not in today:
            yield f"{name} is gone"
        elif today[name][0] != kind:
            yield f"{name} changed from {kind} to {today[name][0]}"
    for name, (_, *demands) in today.items():
        command = name.rpartition(" ")[0]
        for demand in demands:
            if name not in released:
                is_break = demand == "required" and command in released
            elif demand.startswith("excludes"):
                # No released script has a flag that is new.
                is_break = f"{command} {demand.split()[1]}" in released
            else:
                is_break = True
            if is_break and demand not in released.get(name, []):
                yield f"{name} has a new demand: {demand}"
