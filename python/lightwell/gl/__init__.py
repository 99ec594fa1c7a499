"""OpenGL buffers and textures that torch, CuPy, JAX, PyOpenCL and NumPy can read and write.

Use each object on the thread where its context is current. It may be dropped anywhere.
"""

from ._batch import Batch, BatchMapping
from ._buffer import Buffer
from ._context import Context, DeviceInfo
from ._export import Export, Fence, MemoryLayout
from ._import import ImportedArray, ImportedObject, ImportedOpenCl
from ._mapping import Mapping, TextureMapping
from ._opencl import OpenClBatchMapping, OpenClMapping
from ._process import OutgoingFrame, ReceivedFrame, RingReceiver, RingSender
from ._reader import FramebufferReader
from ._ring import Ring, RingFrame
from ._shared import Refusal, RouteReport
from ._texture import Texture

__all__ = [
    "Batch",
    "BatchMapping",
    "Buffer",
    "Context",
    "DeviceInfo",
    "Export",
    "Fence",
    "FramebufferReader",
    "ImportedArray",
    "ImportedObject",
    "ImportedOpenCl",
    "Mapping",
    "MemoryLayout",
    "OpenClBatchMapping",
    "OpenClMapping",
    "OutgoingFrame",
    "ReceivedFrame",
    "Refusal",
    "Ring",
    "RingFrame",
    "RingReceiver",
    "RingSender",
    "RouteReport",
    "Texture",
    "TextureMapping",
]

for _name in __all__:
    globals()[_name].__module__ = __name__
