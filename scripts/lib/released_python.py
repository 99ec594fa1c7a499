"""Describes the Python package's public names, and finds changes that would break a caller.

A description maps each dotted name to a list: what it is, and then its parameters, bases or value.
"""

import builtins
import dis
import functools
import importlib
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

Description = dict[str, list[str]]

MODULES = ("lightwell", "lightwell.gl", "lightwell.pycuda_gl")
# These come and go with the version of Python, or no caller names them.
_NOT_INTERFACE = {"__new__", "__init__", "__repr__", "__del__", "__getnewargs__", "__annotate__"}
# Callers get these from the package, and never construct them.
_HANDED_OUT = {
    *("Array", "Arrows", "Axes", "Diagnosis", "Histogram", "Image", "Layer", "Line", "Recorder"),
    *("Scatter", "Server", "Text", "View", "BatchMapping", "Buffer", "Context", "Mapping"),
    *("OpenClBatchMapping", "OpenClMapping", "OutgoingFrame", "RingFrame", "Texture"),
    *("TextureMapping", "BufferObjectMapping", "RegisteredMapping", "RegisteredObject"),
}


def _parameters(function: Any) -> list[str]:
    """As they are written, without their annotations."""
    words: list[str] = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind == parameter.KEYWORD_ONLY and not any(w[0] == "*" for w in words):
            words.append("*")
        if parameter.kind == parameter.POSITIONAL_ONLY and words:
            words.pop()
        default = parameter.default
        word = str(parameter.replace(annotation=parameter.empty, default=parameter.empty))
        if default is not parameter.empty:
            # An address would differ in each run.
            word += f"={default!r}" if " at 0x" not in repr(default) else "=..."
        words += [word, "/"] if parameter.kind == parameter.POSITIONAL_ONLY else [word]
    return words


def _is_ours(thing: Any, package: str) -> bool:
    return str(getattr(thing, "__module__", "")).partition(".")[0] == package


def _member(owner: type, name: str, package: str) -> list[str] | None:
    member = inspect.getattr_static(owner, name)
    if isinstance(member, (staticmethod, classmethod)) and _is_ours(member.__func__, package):
        return ["static method", *_parameters(getattr(owner, name))]
    if inspect.isfunction(member) and _is_ours(member, package):
        return ["method", *_parameters(functools.partial(member, None))]
    if isinstance(member, property):
        return ["attribute", *(["settable"] if member.fset else [])]
    if name.startswith("_"):
        return None
    value = getattr(owner, name)
    return ["constant", repr(int(value))] if isinstance(value, int) else ["attribute"]


def _class(owner: type, package: str, nameable: list[Any]) -> Iterator[tuple[str, list[str]]]:
    yield "", ["class", *(base.__name__ for base in owner.__mro__[1:-1] if base in nameable)]
    ours = [base for base in owner.__mro__ if _is_ours(base, package)]
    constructors = [vars(base)["__init__"] for base in ours if "__init__" in vars(base)]
    if hasattr(owner, "_fields"):
        # Callers unpack it, so it cannot even grow.
        yield "._fields", ["constant", *owner._fields]
    if constructors and owner.__name__ not in _HANDED_OUT:
        yield ".__init__", ["method", *_parameters(functools.partial(constructors[0], None))]
    for step in (step for function in constructors for step in dis.get_instructions(function)):
        if step.opname == "STORE_ATTR" and not step.argval.startswith("_"):
            yield f".{step.argval}", ["attribute"]
    for name in sorted({name for base in ours for name in vars(base)} - _NOT_INTERFACE):
        is_public = name[0] != "_" or name.endswith("__")
        if is_public and (member := _member(owner, name, package)):
            yield f".{name}", member


def describe(modules: list[ModuleType]) -> Description:
    found: Description = {}
    nameable = [getattr(module, name) for module in modules for name in module.__all__]
    nameable += vars(builtins).values()
    for module in modules:
        package = module.__name__.partition(".")[0]
        for name in sorted(module.__all__):
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(thing):
                found |= {path + end: entry for end, entry in _class(thing, package, nameable)}
            else:
                found[path] = (
                    ["function", *_parameters(thing)] if callable(thing) else ["attribute"]
                )
    return found


def describe_package() -> Description:
    return describe([importlib.import_module(name) for name in MODULES])


@dataclass(frozen=True)
class _Parameter:
    #: None where it cannot be given by position.
    position: int | None
    has_keyword: bool
    default: str | None


def _parse(words: list[str]) -> dict[str, _Parameter]:
    """`*args` and `**options` come out as "*" and "**", since no caller uses their names."""
    parameters: dict[str, _Parameter] = {}
    has_position, has_keyword = True, "/" not in words
    for word in words:
        name, _, default = word.partition("=")
        has_keyword |= word == "/"
        has_position &= word[0] != "*"
        if word[0] == "*" and word != "*":
            parameters["**" if word[1] == "*" else "*"] = _Parameter(None, False, "")
        elif word not in ("*", "/"):
            position = len(parameters) if has_position else None
            parameters[name] = _Parameter(position, has_keyword, default or None)
    return parameters


def _broken_calls(old_words: list[str], new_words: list[str]) -> Iterator[str]:
    old, new = _parse(old_words), _parse(new_words)
    for name, was in old.items():
        if (now := new.get(name)) is None:
            yield f"lost the parameter {name}"
        elif was.position not in (None, now.position) or was.has_keyword > now.has_keyword:
            yield f"moved the parameter {name}"
        elif was.default not in (None, now.default):
            yield f"changed the default of {name} from {was.default} to {now.default}"
    for name, now in new.items():
        if name not in old and now.default is None:
            yield f"needs the new parameter {name}"
        elif name not in old and "*" in old and now.position is not None:
            yield f"put the new parameter {name} before its *arguments"


def breaks(released: Description, today: Description) -> Iterator[str]:
    for name, (kind, *old) in released.items():
        if name not in today:
            yield f"{name} is gone"
            continue
        new_kind, *new = today[name]
        if new_kind != kind:
            yield f"{name} was a {kind}, and is now a {new_kind}"
        elif kind.endswith(("function", "method")):
            yield from (f"{name} {change}" for change in _broken_calls(old, new))
        elif kind == "constant" and new != old:
            yield f"{name} changed from {old} to {new}"
        else:
            yield from (f"{name} is no longer {fact}" for fact in old if fact not in new)
