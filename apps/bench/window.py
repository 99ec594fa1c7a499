"""Times a headless `lw.Window` beside the usual recipe, with the same kernel writing the pixels.

The recipe maps a pixel buffer, uploads that to a texture, and draws it. It calls the drivers
directly. This needs CuPy, torch and Numba.

Usage: python apps/bench/window.py [--check]. With --check, a missed target is a failure.
"""

import ctypes
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from ctypes import byref, c_char_p, c_size_t, c_uint, c_uint64, c_void_p
from types import SimpleNamespace
from typing import Any

import lightwell as lw
import numpy as np

vars(np).setdefault("row_stack", np.vstack)  # numba-cuda still wants it.
cupy: Any = importlib.import_module("cupy")
torch: Any = importlib.import_module("torch")
cuda: Any = importlib.import_module("numba.cuda")

SIDE, FRAMES, BATCHES = 1024, 400, 5
SHAPE = SIDE, SIDE, 4
LAYOUT: dict[str, Any] = {"version": 3, "shape": SHAPE, "strides": None, "typestr": "|u1"}
Paint = Callable[[Any], object]

GL_TRIANGLES, GL_TEXTURE_2D, GL_UNSIGNED_BYTE, GL_RGBA = 0x4, 0xDE1, 0x1401, 0x1908
GL_RGBA8, GL_PIXEL_UNPACK_BUFFER, GL_DYNAMIC_DRAW = 0x8058, 0x88EC, 0x88E8
GL_FRAMEBUFFER, GL_RENDERBUFFER, GL_COLOR_ATTACHMENT0 = 0x8D40, 0x8D41, 0x8CE0
GL_NEAREST, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_MIN_FILTER = 0x2600, 0x2800, 0x2801
GL_FRAGMENT_SHADER, GL_VERTEX_SHADER = 0x8B30, 0x8B31
WRITE_DISCARD = 2
SHADERS = {
    GL_VERTEX_SHADER: b"""#version 330 core
        out vec2 place;
        void main() {
            place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
            gl_Position = vec4(place * 2.0 - 1.0, 0.0, 1.0);
        }""",
    GL_FRAGMENT_SHADER: b"""#version 330 core
        uniform sampler2D picture;
        in vec2 place;
        out vec4 color;
        void main() { color = texture(picture, place); }""",
}


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"the usual recipe failed with the error {status}")


class UsualRecipe:
    """It needs an OpenGL context and a CUDA context that are current."""

    def __init__(self) -> None:
        self.gl, self.driver = ctypes.CDLL("libOpenGL.so.0"), ctypes.CDLL("libcuda.so.1")
        gl = self.gl

        def new(generate: Any) -> int:
            generate(1, byref(name := c_uint()))
            return name.value

        program = gl.glCreateProgram()
        for stage, source in SHADERS.items():
            shader = gl.glCreateShader(stage)
            gl.glShaderSource(shader, 1, byref(c_char_p(source)), None)
            gl.glCompileShader(shader)
            gl.glAttachShader(program, shader)
        gl.glLinkProgram(program)
        gl.glUseProgram(program)
        gl.glBindVertexArray(new(gl.glGenVertexArrays))
        gl.glBindTexture(GL_TEXTURE_2D, new(gl.glGenTextures))
        gl.glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE)
        for which in (GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER):
            gl.glTexParameteri(GL_TEXTURE_2D, which, GL_NEAREST)
        gl.glBindRenderbuffer(GL_RENDERBUFFER, color := new(gl.glGenRenderbuffers))
        gl.glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE)
        gl.glBindFramebuffer(GL_FRAMEBUFFER, new(gl.glGenFramebuffers))
        gl.glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color)
        gl.glViewport(0, 0, SIDE, SIDE)
        gl.glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer := new(gl.glGenBuffers))
        gl.glBufferData(GL_PIXEL_UNPACK_BUFFER, c_size_t(SIDE * SIDE * 4), None, GL_DYNAMIC_DRAW)
        check(gl.glGetError())
        self.resource = c_void_p()
        check(self.driver.cuGraphicsGLRegisterBuffer(byref(self.resource), buffer, WRITE_DISCARD))

    def frame(self, paint: Paint) -> None:
        gl, driver, address, size = self.gl, self.driver, c_uint64(), c_size_t()
        check(driver.cuGraphicsMapResources(1, byref(self.resource), None))
        get_pointer = driver.cuGraphicsResourceGetMappedPointer_v2
        check(get_pointer(byref(address), byref(size), self.resource))
        paint(SimpleNamespace(__cuda_array_interface__=LAYOUT | {"data": (address.value, False)}))
        check(driver.cuGraphicsUnmapResources(1, byref(self.resource), None))
        gl.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, None)
        gl.glDrawArrays(GL_TRIANGLES, 0, 3)

    def read(self) -> Any:
        picture = np.empty(SHAPE, np.uint8)
        target = c_void_p(picture.ctypes.data)
        self.gl.glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, target)
        return picture

    def close(self) -> None:
        check(self.driver.cuGraphicsUnregisterResource(self.resource))


def painters(levels: Any, table: Any) -> dict[str, Paint]:
    """Each looks its pixels up in the table, whose entries are four bytes in an int32."""
    on_gpu = cupy.asarray(levels), cupy.asarray(table)
    raw = cupy.RawKernel(
        """extern "C" __global__ void look_up(const int* levels, const int* table, int* pixels) {
            const int index = blockIdx.x * blockDim.x + threadIdx.x;
            pixels[index] = table[levels[index]];
        }""",
        "look_up",
    )

    def with_cupy(pixels: Any) -> None:
        raw((SIDE * SIDE // 256,), (256,), (*on_gpu, cupy.asarray(pixels)))

    indices, entries = (torch.from_dlpack(array).view(-1) for array in on_gpu)

    def with_torch(pixels: Any) -> None:
        words = torch.as_tensor(pixels, device="cuda").view(torch.int32).view(-1)
        torch.index_select(entries, 0, indices, out=words)

    def look_up(levels: Any, colors: Any, pixels: Any) -> None:
        x, y = cuda.grid(2)
        for channel in range(4):
            pixels[y, x, channel] = colors[levels[y, x], channel]

    launch = cuda.jit(look_up)[(SIDE // 32, SIDE // 8), (32, 8)]
    arrays = cuda.to_device(levels), cuda.to_device(table.view(np.uint8).reshape(-1, 4))
    return {"CuPy": with_cupy, "torch": with_torch, "Numba": lambda pixels: launch(*arrays, pixels)}


def back_to_back(frame: Callable[[], object], read: Callable[[], Any], expected: Any) -> float:
    """Microseconds for a frame in the median batch. Reading the last frame drains both queues."""
    times = []
    for count in (20, *[FRAMES] * BATCHES):
        start = time.perf_counter()
        for _ in range(count):
            frame()
        picture = read()
        times.append((time.perf_counter() - start) / count * 1e6)
        if not np.array_equal(picture, expected):
            sys.exit("a frame is not the picture that the kernel wrote")
    return statistics.median(times[1:])


def time_recipe(paint: Paint, expected: Any) -> float:
    with lw.gl.Context.headless():
        recipe = UsualRecipe()
        each = back_to_back(lambda: recipe.frame(paint), recipe.read, expected)
        recipe.close()
    return each


def time_window(paint: Paint, expected: Any) -> tuple[float, str]:
    with lw.Window((SIDE, SIDE), headless=True) as window:

        def frame() -> None:
            with window.next_frame() as pixels:
                paint(pixels)
            window.present()

        return back_to_back(frame, window.read, expected), window.route


def main() -> None:
    print(f"{torch.cuda.get_device_name()}, Lightwell {lw.__version__}")
    random = np.random.default_rng(0)
    levels = random.integers(0, 256, (SIDE, SIDE), np.int32)
    table = random.integers(0, 2**31, 256, np.int32)
    expected = table[levels].view(np.uint8).reshape(SHAPE)
    missed = []
    print("a 1024^2 frame, headless, back to back")
    for name, paint in painters(levels, table).items():
        usual, (ours, route) = time_recipe(paint, expected), time_window(paint, expected)
        meets_target = usual >= 2 * ours
        missed += [] if meets_target else [name]
        print(
            f"  {name:<6} the usual recipe {usual:4.0f} us, lw.Window {ours:4.0f} us ({route}): "
            f"{usual / ours:.2f}x the rate (at least 2) {'ok' if meets_target else 'MISSED'}",
            flush=True,
        )
    if missed and "--check" in sys.argv[1:]:
        sys.exit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
