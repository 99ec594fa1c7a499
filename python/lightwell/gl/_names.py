"""Finds the OpenGL names behind other libraries' objects."""

import operator
from typing import Any

from .._errors import ArgumentError

TARGETS = {
    "2d": 0x0DE1,
    "rectangle": 0x84F5,
    "cube": 0x8513,
    "3d": 0x806F,
    "array": 0x8C1A,
    "renderbuffer": 0x8D41,
}

_OTHER_SORTS = ("VertexArray", "Program", "Shader", "Sampler", "Query")
_MODERNGL_KINDS = {"Texture3D": "3d", "TextureArray": "array", "TextureCube": "cube"}


def _sort_of(source: object) -> str | None:
    """OpenGL numbers each sort from 1, so a name of the wrong sort may well exist."""
    name = type(source).__name__
    for word, sort in (
        ("Framebuffer", "framebuffer"),
        ("Renderbuffer", "texture"),
        ("Texture", "texture"),
        ("Buffer", "buffer"),
        ("VBO", "buffer"),
    ):
        if word in name:
            return sort
    return None


def gl_name(source: Any, sort: str) -> int:
    """Takes an integer, or an object of PyOpenGL, moderngl, pyglet or Lightwell."""
    found = _sort_of(source)
    if found not in (None, sort):
        raise TypeError(f"expected an OpenGL {sort}, not a {type(source).__name__}")
    if found is None and any(word in type(source).__name__ for word in _OTHER_SORTS):
        raise TypeError(f"expected an OpenGL {sort}, not a {type(source).__name__}")
    whole = getattr(source, "owner", source) if found == "texture" else source
    if whole is not source and (whole.width, whole.height) != (source.width, source.height):
        raise ArgumentError("this is a region of a larger texture; adopt its owner instead")
    # moderngl, pyglet, Lightwell and ctypes.
    attribute = next((a for a in ("glo", "id", "gl_name", "value") if hasattr(source, a)), None)
    value = getattr(source, attribute) if attribute else source
    if getattr(value, "shape", None) == (1,):
        value = value[0]
    try:
        name = int(value) if found else operator.index(value)
    except TypeError:
        raise TypeError(
            f"expected an OpenGL {sort}'s name, or its object in PyOpenGL, moderngl or pyglet, "
            f"not {type(source).__name__}"
        ) from None
    if not 0 <= name < 1 << 32:
        raise ArgumentError(f"{name} cannot be the name of an OpenGL {sort}")
    return name


def gl_target(kind: str | int | None, source: object = None) -> int:
    if kind is None:
        name = type(source).__name__
        fallback = "renderbuffer" if "Renderbuffer" in name else _MODERNGL_KINDS.get(name, "2d")
        kind = getattr(source, "target", fallback)
    target = TARGETS.get(kind) if isinstance(kind, str) else operator.index(kind)
    if target is None or target not in TARGETS.values():
        raise ArgumentError(
            f"kind must be one of {', '.join(map(repr, TARGETS))} or its OpenGL target, "
            f"not {kind!r}"
        )
    return target
