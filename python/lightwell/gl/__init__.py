"""OpenGL buffers and textures that torch, CuPy, JAX and NumPy can read and write.

Use each object on the thread where its context is current. It may be dropped anywhere.
"""

from ._batch import Batch, BatchMapping
from ._buffer import Buffer
from ._context import Context
from ._mapping import Mapping, TextureMapping
from ._reader import FramebufferReader
from ._ring import Ring, RingFrame
from ._shared import Refusal, RouteReport
from ._texture import Texture

__all__ = [
    "Batch",
    "BatchMapping",
    "Buffer",
    "Context",
    "FramebufferReader",
    "Mapping",
    "Refusal",
    "Ring",
    "RingFrame",
    "RouteReport",
    "Texture",
    "TextureMapping",
]

for _name in __all__:
    globals()[_name].__module__ = __name__
