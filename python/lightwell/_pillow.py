"""What a Pillow image shows. Its own array may hold indices, inks or hues instead."""

import sys
from typing import Any

_GREY_MODES = ("1", "L", "I", "F")


def is_pillow_type(kind: type) -> bool:
    return issubclass(kind, getattr(sys.modules.get("PIL.Image"), "Image", ()))


def is_pillow_image(x: object) -> bool:
    return is_pillow_type(type(x))


def pixels_of(image: Any) -> Any:
    """A field for a grey image, with its transparent level masked; else RGB or RGBA."""
    import numpy

    image.load()  # Decoding a file may change its mode and its transparency.
    key = image.info.get("transparency")
    if image.mode.partition(";")[0] in _GREY_MODES:
        # The bytes of mode 1 are 0 and 255, and those of a bool must be 0 and 1.
        is_bits = image.mode == "1"
        field = numpy.asarray(image.convert("L")) != 0 if is_bits else numpy.asarray(image)
        if not isinstance(key, int):
            return field
        return numpy.ma.MaskedArray(field, field == (key != 0 if is_bits else key))
    if image.mode == "La":
        image = image.convert("LA")  # Pillow has no direct way.
    has_alpha = key is not None or image.mode in ("P", "PA", "LA", "RGBA", "RGBa")
    mode = "RGBA" if has_alpha else "RGB"
    return numpy.asarray(image if image.mode == mode else image.convert(mode))
