"""The replacement for pycuda.gl, with real PyCUDA built without OpenGL, and with none."""

import gc

import lightwell as lw
import numpy as np
import pytest
from lightwell import pycuda_gl as gl
from OpenGL import GL
from support import colours, gpu_library, has_gpu, noise, run_python, same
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


def test_flags():
    for flags in (gl.graphics_map_flags, gl.graphics_register_flags):
        assert flags() is flags and flags(2) is flags.WRITE_DISCARD is flags.values[2]
        assert (flags.NONE, flags.READ_ONLY, flags.WRITE_DISCARD) == (0, 1, 2)
    assert gl.graphics_register_flags.SURFACE_LDST | gl.graphics_register_flags.TEXTURE_GATHER == 12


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
