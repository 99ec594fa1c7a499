"""The replacement for pycuda.gl, with real PyCUDA built without OpenGL, and with none."""

import ctypes
import gc

import lightwell as lw
import numpy as np
import pytest
from lightwell import pycuda_gl as gl
from lightwell.gl._opengl import library as opengl
from OpenGL import EGL, GL
from support import colours, gpu_library, has_gpu, noise, on_another_thread, run_python, same
from test_gl import gl_buffer, in_buffer, in_texture

KERNELS = """
__global__ void add(float* data, float amount) { data[threadIdx.x] += amount; }
__global__ void fill(cudaSurfaceObject_t surface, int value) {
    uchar4 texel = make_uchar4(threadIdx.x, threadIdx.y, value, 9);
    surf2Dwrite(texel, surface, threadIdx.x * 4, threadIdx.y);
}
__global__ void slow_add(float* data) {
    for (long long start = clock64(); clock64() - start < 40000000;) {}
    data[threadIdx.x] += 1;
}
"""


@pytest.fixture(scope="module")
def ptx():
    return gpu_library("pycuda.compiler").compile(KERNELS, arch="sm_75", target="ptx")


@pytest.fixture
def cuda(context):
    driver = gpu_library("pycuda.driver")
    driver.init()
    own = gl.make_context(device=driver.Device(0))
    assert driver.Context.get_current() == own
    yield driver
    gc.collect()
    own.pop()


@pytest.fixture
def kernel(cuda, ptx):
    return cuda.module_from_buffer(ptx).get_function


def gl_texture(pixels):
    """With level 0 only and the default filters, so that OpenGL calls it incomplete."""
    name = GL.glGenTextures(1)
    GL.glBindTexture(GL.GL_TEXTURE_2D, name)
    size = pixels.shape[1::-1]
    GL.glTexImage2D(
        GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels
    )
    return name


@pytest.fixture
def egl_context(context):
    """Makes further contexts on the display of `context`, and returns what makes each current."""
    with context:
        display = EGL.eglGetCurrentDisplay()
    made = []

    def switch(handle=EGL.EGL_NO_CONTEXT):
        assert EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, handle)

    def make(api=EGL.EGL_OPENGL_API, *, sharing=False):
        """A compatibility profile, or OpenGL ES 3."""
        attributes = [EGL.EGL_CONTEXT_CLIENT_VERSION, 3] if api == EGL.EGL_OPENGL_ES_API else []
        listed = (EGL.EGLint * 3)(*attributes, EGL.EGL_NONE)
        EGL.eglBindAPI(api)
        group = made[0] if sharing else EGL.EGL_NO_CONTEXT
        made.append(handle := EGL.eglCreateContext(display, EGL.EGLConfig(), group, listed))
        return lambda: switch(handle)

    make.release = switch
    yield make
    gc.collect()
    switch()
    for handle in made:
        EGL.eglDestroyContext(display, handle)


def exchange(cuda, array, rows):
    """Puts the bytes of `rows` into a 2D array, and returns what was there."""
    old = np.empty_like(rows)
    for host, is_source in ((old, False), (rows, True)):
        copy = cuda.Memcpy2D()
        (copy.set_src_host if is_source else copy.set_dst_host)(host)
        (copy.set_dst_array if is_source else copy.set_src_array)(array)
        copy.width_in_bytes = copy.src_pitch = copy.dst_pitch = rows[0].nbytes
        copy.height = len(rows)
        copy(aligned=False)
    return old


def test_flags():
    for flags in (gl.graphics_map_flags, gl.graphics_register_flags):
        assert flags() is flags and flags(2) is flags.WRITE_DISCARD is flags.values[2]
        assert (flags.NONE, flags.READ_ONLY, flags.WRITE_DISCARD) == (0, 1, 2)
    assert gl.graphics_register_flags.SURFACE_LDST | gl.graphics_register_flags.TEXTURE_GATHER == 12


@pytest.mark.parametrize(
    ("function", "keyword"),
    [(gl.unregister_buffer_object, "registered_buffer"), (gl.unregister_image, "registered_image")],
)
def test_unregistering_by_either_name(function, keyword):
    class Counted:
        count = 0

        def unregister(self):
            self.count += 1

    registered = Counted()
    function(registered)
    function(obj=registered)
    function(**{keyword: registered})
    for arguments in ({}, {"obj": registered, keyword: registered}):
        with pytest.raises(TypeError, match=f"as obj or as {keyword}"):
            function(**arguments)
    assert registered.count == 3


def test_errors_without_a_context_or_a_gpu():
    for call in (gl.init, gl.gl_sync, lambda: gl.RegisteredBuffer(1)):
        with pytest.raises(gl.LogicError, match=r"^\w+ failed: no OpenGL context"):
            call()
    with lw.gl.Context.headless():
        gl.gl_sync()
        with pytest.raises(gl.LogicError, match="invalid flags 3"):
            gl.RegisteredBuffer(1, 3)
        with pytest.raises(gl.LogicError, match="does not name a buffer"):
            gl.RegisteredBuffer(1234)
        if not has_gpu():
            with pytest.raises(gl.RuntimeError, match="cuInit failed"):
                gl.RegisteredBuffer(gl_buffer(noise()))


def test_an_unmodified_program_finds_it(tmp_path):
    (tmp_path / "beside.py").write_text("")
    (tmp_path / "program.py").write_text(
        "import sys, beside, pycuda.gl.autoinit\n"
        "from pycuda import gl\n"
        "from pycuda.gl import *\n"
        "print(__name__, sys.argv[1:], RegisteredImage is gl.RegisteredImage, RuntimeError)\n"
    )
    printed = run_python(["-m", "lightwell.pycuda_gl", tmp_path / "program.py", "-h"])
    assert printed == "__main__ ['-h'] True <class 'RuntimeError'>"


def test_the_pointer_goes_everywhere(cuda, kernel):
    from pycuda.gpuarray import GPUArray

    data = np.arange(32, dtype="float32")
    buffer = gl.RegisteredBuffer(name := gl_buffer(data), gl.graphics_map_flags.NONE)
    mapping = buffer.map()
    pointer, size = mapping.device_ptr_and_size()
    assert (size, mapping.size(), mapping.device_ptr()) == (128, 128, pointer)
    assert isinstance(mapping, gl.BufferObjectMapping) and buffer.gl_handle() == name
    add, array = kernel("add"), GPUArray(32, "float32", gpudata=pointer)
    add(pointer, np.float32(1), block=(32, 1, 1))
    add(array, np.float32(2), block=(32, 1, 1))
    add.prepare("Pf").prepared_call((1, 1), (32, 1, 1), pointer, 4)
    same(array.get(), data + 7)
    same(lw.colorize(array.reshape(4, 8)), lw.colorize(data.reshape(4, 8)).numpy())
    other = cuda.to_device(-data)
    cuda.memcpy_dtod(pointer, other, 64)
    mapping.unmap()
    same(in_buffer(name, data), np.r_[-data[:16], data[16:] + 7])
    for call in (mapping.unmap, mapping.device_ptr):
        with pytest.raises(cuda.LogicError, match="invalid handle"):
            call()
    gl.unregister_buffer_object(buffer)
    for call in (buffer.unregister, buffer.map):
        with pytest.raises(cuda.LogicError, match="invalid handle"):
            call()


def test_colorize_after_a_context_is_destroyed(cuda):
    from pycuda.gpuarray import to_gpu

    for _ in range(2):
        context = cuda.Device(0).make_context()
        same(lw.colorize(to_gpu(noise())), colours(noise()))
        context.detach()


def test_streams(cuda, kernel):
    data, stream, slow_add = np.zeros(32, "float32"), cuda.Stream(1), kernel("slow_add")
    buffer = gl.register_buffer_object(name := gl_buffer(data))
    for count, (first, last) in enumerate([(stream, None), (None, stream), (stream, stream)]):
        mapping = buffer.map(first)
        slow_add(mapping.device_ptr(), block=(32, 1, 1), stream=stream)
        mapping.unmap(last)
        same(in_buffer(name, data), data + count + 1)
    buffer.map(stream=stream.handle).unmap(stream=stream)
    with pytest.raises(TypeError, match="stream="):
        buffer.map(stream.handle)


def test_lifetimes(cuda):
    data = noise()
    old = gl.BufferObject(name := gl_buffer(data))
    assert old.handle() == name and old.map().size() == data.nbytes
    buffer = old.register(flags=gl.graphics_register_flags.READ_ONLY)
    del old
    with buffer.map(flags=gl.graphics_map_flags.READ_ONLY) as mapping:
        same(cuda.from_device_like(mapping.device_ptr(), data), data)
        with pytest.raises(cuda.LogicError, match="mapped already"):
            buffer.map()
        with pytest.raises(cuda.LogicError, match="not mapped as an array"):
            mapping.array(0, 0)
        mapping.unmap()
    GL.glBufferData(GL.GL_ARRAY_BUFFER, 64, None, GL.GL_STATIC_DRAW)
    assert buffer.map(2).size() == 64
    for _ in range(3):
        buffer.unregister()
        buffer = gl.RegisteredBuffer(np.uint32(name))
    other = cuda.Device(0).make_context()
    assert buffer.map().size() == 64
    other.pop()
    GL.glDeleteBuffers(1, [name])
    buffer.unregister()
    gl.cuda_gl_sync()


@pytest.mark.parametrize("kind", ["Memcpy2D", "Memcpy3D"])
def test_copies_between_two_images(cuda, kind):
    pixels = noise((9, 13, 4), "uint8")
    names = gl_texture(pixels), gl_texture(0 * pixels)
    source = gl.register_image(image_id=names[0], target=GL.GL_TEXTURE_2D, flags=1)
    target = gl.RegisteredImage(names[1], GL.GL_TEXTURE_2D, gl.graphics_map_flags.WRITE_DISCARD)
    for _ in range(2):
        with source.map() as reading, target.map() as writing:
            copy = getattr(cuda, kind)()
            copy.set_src_array(reading.array())
            copy.set_dst_array(writing.array(index=0, level=0))
            copy.width_in_bytes, copy.height = 13 * 4, 9
            if kind == "Memcpy3D":
                copy.depth = 1
            copy() if kind == "Memcpy3D" else copy(aligned=False)
        same(in_texture(names[1], pixels.shape), pixels)
        pixels = pixels + 1
        GL.glBindTexture(GL.GL_TEXTURE_2D, names[0])
        GL.glTexSubImage2D(
            GL.GL_TEXTURE_2D, 0, 0, 0, 13, 9, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels
        )
    gl.unregister_image(source)


def test_a_surface_made_once_serves_every_mapping(cuda, kernel):
    driver = gpu_library("cuda.bindings.driver")

    name = gl_texture(np.zeros((5, 7, 4), "uint8"))
    image = gl.RegisteredImage(name, GL.GL_TEXTURE_2D, gl.graphics_map_flags.WRITE_DISCARD)
    with image.map() as mapping:
        resource = driver.CUDA_RESOURCE_DESC()
        resource.resType = driver.CUresourcetype.CU_RESOURCE_TYPE_ARRAY
        resource.res.array.hArray = driver.CUarray(mapping.array(0, 0).handle)
        result, surface = driver.cuSurfObjectCreate(resource)
        assert result == 0
    for value in (3, 4):
        with image.map():
            kernel("fill")(np.uint64(int(surface)), np.int32(value), block=(7, 5, 1))
        same(in_texture(name, (5, 7))[4, 6], [6, 4, value, 9])


def test_an_image_as_linear_memory_and_by_face(cuda):
    pixels = noise((9, 13, 4), "uint8")
    image = gl.RegisteredImage(name := gl_texture(pixels), GL.GL_TEXTURE_2D)
    with image.map() as mapping:
        pointer, size = mapping.device_ptr_and_size()
        assert size == pixels.nbytes
        cuda.memset_d8(pointer, 5, 13 * 4)
        with pytest.raises(cuda.LogicError, match="use one in each mapping"):
            mapping.array()
    pixels[0] = 5
    same(in_texture(name, pixels.shape), pixels)

    cube = lw.gl.Texture.create((8, 8), "r8", kind="cube", levels=2)
    with gl.RegisteredImage(cube.gl_name, GL.GL_TEXTURE_CUBE_MAP).map() as mapping:
        with pytest.raises(cuda.LogicError, match="no level 2"):
            mapping.array(0, 2)
        for face, array in [(face, mapping.array(face, 1)) for face in (2, 5)]:
            copy, source = cuda.Memcpy2D(), np.full((4, 4), face, "uint8")
            copy.set_src_host(source)
            copy.set_dst_array(array)
            copy.width_in_bytes = copy.src_pitch = copy.height = 4
            copy(aligned=False)
    for face in (2, 5):
        same(cube.read(level=1, layer=face, device="cpu"), np.full((4, 4), face))


@pytest.mark.parametrize("format", ["rgba8", "srgb8_alpha8"])  # In place, and by a pixel buffer.
@pytest.mark.parametrize(("kind", "layers"), [("2d", 1), ("cube", 6), ("array", 3)])
def test_one_handoff_serves_every_part(cuda, format, kind, layers):
    size = (16, 16) if kind != "array" else (16, 16, layers)
    texture = lw.gl.Texture.create(size, format, kind=kind, levels=5)
    image = gl.RegisteredImage(texture.gl_name, texture.target)
    parts = [(layer, level) for layer in range(layers) for level in range(5)]

    def pixels(part, round):
        side = 16 >> part[1]
        return noise((side, side, 4), "uint8", 100 * round + parts.index(part))

    for round in (0, 2):
        for part in parts:
            texture.write(pixels(part, round), layer=part[0], level=part[1])
        before = lw.counters().handoffs
        with image.map() as mapping:
            for part in parts:
                found = exchange(cuda, mapping.array(*part), pixels(part, round + 1))
                same(found, pixels(part, round))
                mapping.array(*part).free()
        assert lw.counters().handoffs - before == 1
        for part in parts:
            same(texture.read(layer=part[0], level=part[1], device="cpu"), pixels(part, round + 1))
    gl.unregister_image(registered_image=image)


@pytest.mark.parametrize(
    ("internal", "layout", "dtype"),
    [
        (GL.GL_LUMINANCE, GL.GL_LUMINANCE, "uint8"),
        (GL.GL_LUMINANCE16, GL.GL_LUMINANCE, "uint16"),
        (GL.GL_LUMINANCE8_ALPHA8, GL.GL_LUMINANCE_ALPHA, "uint8"),
        (GL.GL_ALPHA8, GL.GL_ALPHA, "uint8"),
        (GL.GL_INTENSITY8, GL.GL_RED, "uint8"),
    ],
)
def test_legacy_formats(cuda, egl_context, internal, layout, dtype):
    egl_context()()
    shape = 3, 8, 2 if layout == GL.GL_LUMINANCE_ALPHA else 1
    old, new = noise(shape, dtype, 1), noise(shape, dtype, 2)
    element = GL.GL_UNSIGNED_BYTE if dtype == "uint8" else GL.GL_UNSIGNED_SHORT
    GL.glBindTexture(GL.GL_TEXTURE_2D, name := GL.glGenTextures(1))
    GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, internal, 8, 3, 0, layout, element, old)
    image = gl.RegisteredImage(name, GL.GL_TEXTURE_2D)
    with image.map() as mapping:
        assert mapping.array().get_descriptor_3d().num_channels == shape[2]
        same(exchange(cuda, mapping.array(), new), old)
    image.unregister()
    found = np.zeros_like(new)
    opengl().glGetTexImage(GL.GL_TEXTURE_2D, 0, layout, element, ctypes.c_void_p(found.ctypes.data))
    same(found, new)


def test_a_persistently_mapped_buffer(cuda):
    flags = (
        GL.GL_MAP_READ_BIT | GL.GL_MAP_WRITE_BIT | GL.GL_MAP_PERSISTENT_BIT | GL.GL_MAP_COHERENT_BIT
    )
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, name := GL.glGenBuffers(1))
    GL.glBufferStorage(GL.GL_ARRAY_BUFFER, 64, None, flags)
    address = GL.glMapBufferRange(GL.GL_ARRAY_BUFFER, 0, 64, flags)
    buffer, data = gl.RegisteredBuffer(name), noise(64, "uint8")
    ctypes.memmove(address, data.ctypes.data, 64)
    with buffer.map() as mapping:
        same(cuda.from_device_like(mapping.device_ptr(), data), data)
        cuda.memset_d8(mapping.device_ptr(), 7, 64)
    same(in_buffer(name, data), np.full(64, 7))
    gl.gl_sync()
    assert ctypes.string_at(address, 64) == bytes([7] * 64)
    gl.unregister_buffer_object(registered_buffer=buffer)


def test_opengl_es(cuda, egl_context):
    egl_context(EGL.EGL_OPENGL_ES_API)()
    assert lw.gl.Context.current().version.startswith("OpenGL ES 3")
    old, new = noise((3, 8, 4), "uint8", 1), noise((3, 8, 4), "uint8", 2)
    with (
        lw.gl.Texture.from_array(old) as texture,
        lw.gl.Buffer.from_array(old, device="cpu", route="staged") as buffer,
    ):
        image = gl.RegisteredImage(texture.gl_name, texture.target)
        memory = gl.RegisteredBuffer(buffer.gl_name)
        with image.map() as picture, memory.map() as mapping:
            same(exchange(cuda, picture.array(), new), old)
            same(cuda.from_device_like(mapping.device_ptr(), old), old)
        gl.cuda_gl_sync()
        same(texture.read(device="cpu"), new)
        image.unregister()
        memory.unregister()
    assert opengl().glGetError() == 0


@pytest.mark.parametrize("where", ["here", "thread", "thread with the CUDA context"])
def test_another_context_of_the_share_group(cuda, egl_context, where):
    first, second = egl_context(), egl_context(sharing=True)
    first()
    old, new = noise((3, 8, 4), "uint8", 1), noise((3, 8, 4), "uint8", 2)
    image = gl.RegisteredImage(texture := gl_texture(old), GL.GL_TEXTURE_2D)
    buffer = gl.RegisteredBuffer(name := gl_buffer(old))
    own = cuda.Context.get_current()
    GL.glFinish()

    def work():
        second()
        if where.endswith("context"):
            own.push()
        try:
            with image.map() as picture, buffer.map() as mapping:
                same(exchange(cuda, picture.array(), new), old)
                cuda.memcpy_htod(mapping.device_ptr(), new)
            image.unregister()
            gl.gl_sync()
        finally:
            if where.endswith("context"):
                own.pop()
            egl_context.release()

    work() if where == "here" else on_another_thread(work)
    first()
    same(in_texture(texture, old.shape), new)
    same(in_buffer(name, old), new)
    buffer.unregister()


@pytest.mark.parametrize("start", ["", "import torch; torch.ones(1, device='cuda')"])
def test_an_array_is_pycudas_without_init(start):
    gpu_library("pycuda.driver")
    printed = run_python(f"""
        import numpy as np, lightwell as lw, pycuda.driver as cuda
        from lightwell import pycuda_gl
        {start}
        lw.gl.Context.headless()
        texture = lw.gl.Texture.create((2, 1), "r8")
        image = pycuda_gl.RegisteredImage(texture.gl_name, texture.target)
        for value in (1, 2):
            with image.map() as mapping:
                copy, source = cuda.Memcpy2D(), np.full(2, value, "uint8")
                copy.set_src_host(source)
                copy.set_dst_array(mapping.array())
                copy.width_in_bytes = copy.src_pitch = 2
                copy.height = 1
                copy(aligned=False)
                print(type(mapping.array()) is cuda.Array, end=" ")
            print(texture.read(device="cpu").numpy(), end=" ")
            pycuda_gl.init()
    """)
    assert printed == "True [[1 1]] True [[2 2]]"


@pytest.mark.parametrize("start", ["import pycuda.gl.autoinit", "pycuda.gl.init()"])
def test_beside_torch_and_mapped_at_exit(start):
    gpu_library("pycuda.driver")
    printed = run_python(f"""
        import lightwell as lw, lightwell.pycuda_gl
        lightwell.pycuda_gl.install()
        lw.gl.Context.headless()
        import pycuda.driver as cuda, pycuda.gl, torch
        {start}
        texture = lw.gl.Texture.create((2, 1), "r32f")
        image = pycuda.gl.RegisteredImage(texture.gl_name, texture.target)
        tensor, mapping, copy = torch.tensor([1.0, 2], device="cuda"), image.map(), cuda.Memcpy2D()
        copy.set_src_device(tensor.data_ptr())
        copy.set_dst_array(mapping.array(0, 0))
        copy.width_in_bytes = copy.src_pitch = 8
        copy.height = 1
        copy(aligned=False)
        mapping.unmap()
        print(texture.read(device="cpu").numpy(), cuda.have_gl_ext())
        mapping = image.map()
    """)
    assert printed == "[[1. 2.]] True"


def test_cupy_without_pycuda():
    gpu_library("cupy")
    printed = run_python("""
        import sys
        sys.modules["pycuda"] = None
        import cupy, lightwell as lw
        from lightwell import pycuda_gl as gl
        lw.gl.Context.headless()
        gl.init()
        texture = lw.gl.Texture.from_array(cupy.array([[1, 2]], "uint8"))
        image = gl.RegisteredImage(texture.gl_name, texture.target)
        with image.map() as mapping:
            cupy.asarray(mapping)[1] = 7
        source = cupy.array([9], "uint8")
        with image.map() as mapping:
            runtime, array = cupy.cuda.runtime, mapping.array().handle
            runtime.memcpy2DToArray(array, 0, 0, source.data.ptr, 1, 1, 1, runtime.memcpyDefault)
        print(texture.read().numpy())
    """)
    assert printed == "[[9 7]]"
