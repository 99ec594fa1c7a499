"""Describes the C library with libabigail, and finds changes that would break a program."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

Constants = dict[str, list[str]]

_ABIDW = (
    *("abidw", "--exported-interfaces-only", "--type-id-style", "hash", "--no-architecture"),
    *("--no-corpus-path", "--no-comp-dir-path", "--no-elf-needed", "--no-show-locs"),
    *("--no-parameter-names", "--short-locs"),
)


def describe(library: Path) -> str:
    """libabigail's XML. The library must have debug information."""
    text = subprocess.check_output([*_ABIDW, library], text=True)
    if "<function-decl" not in text:
        raise ValueError(f"{library} has no debug information, so its types cannot be compared")
    return text


def constants(header: Path) -> Constants:
    """The enumerators' values. They are in programs, and so not in the library."""
    code = subprocess.check_output(["cc", "-E", "-P", "-xc", header], text=True)
    names = sorted(set(re.findall(r"\bLIGHTWELL_\w+", code)))
    prints = "".join(f'printf("%lld\\n", (long long){name});' for name in names)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "constants")
        source = f"#include <stdio.h>\nint main(void) {{ {prints} }}"
        command = ["cc", "-include", str(header), "-o", str(program), "-xc", "-"]
        subprocess.run(command, input=source, text=True, check=True)
        values = subprocess.check_output([program], text=True).split()
    return {name: [value] for name, value in zip(names, values, strict=True)}


def changed_constants(released: Constants, today: Constants) -> Iterator[str]:
    for name, value in released.items():
        if name not in today:
            yield f"{name} is gone"
        elif today[name] != value:
            yield f"{name} changed from {value[0]} to {today[name][0]}"


def _without_growth(released: str, today: str) -> bytes:
    """Cuts each struct that starts with its own size back to the size that was released.

    libabigail's own rule for appended members would also let through other changes to the struct.
    """
    sizes = {
        struct.get("name"): int(struct.attrib["size-in-bits"])
        for struct in ElementTree.fromstring(released).iter("class-decl")
        if struct.find("data-member[@layout-offset-in-bits='0']/*[@name='struct_size']") is not None
    }
    corpus = ElementTree.fromstring(today)
    for struct in corpus.iter("class-decl"):
        size = sizes.get(struct.get("name"))
        if size is not None and int(struct.get("size-in-bits", 0)) > size:
            struct.set("size-in-bits", str(size))
            for member in struct.findall("data-member"):
                if int(member.attrib["layout-offset-in-bits"]) >= size:
                    struct.remove(member)
    return bytes(ElementTree.tostring(corpus))


def breaks(released: str, today: str) -> str:
    """abidiff's report; empty if only functions were added, or structs with a size have grown."""
    with tempfile.TemporaryDirectory() as folder:
        old, new = Path(folder, "released.abi"), Path(folder, "today.abi")
        old.write_text(released)
        new.write_bytes(_without_growth(released, today))
        # A renamed member is harmless to a binary, but not to its source.
        options = ["--no-added-syms", "--harmless", "--no-default-suppression"]
        result = subprocess.run(
            ["abidiff", *options, old, new], capture_output=True, text=True, check=False
        )
    return f"abidiff: {result.stdout}{result.stderr}" if result.returncode else ""
