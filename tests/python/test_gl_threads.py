"""Sharing between the contexts of a share group, and with threads that have no context."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import lightwell as lw
import numpy as np
import pytest
from lightwell import pycuda_gl
from lightwell.gl import Batch, Buffer, Context, Ring, Texture
from OpenGL import EGL, GL
from support import gpu_library
from test_gl import gl_buffer, in_buffer, in_texture

# NVIDIA's OpenGL cannot use the CPU's memory in place, and says so.
pytestmark = pytest.mark.filterwarnings("ignore:.*cpu.*:lightwell.FallbackWarning")

LONG_ENOUGH = 20


@pytest.fixture
def thread():
    with ThreadPoolExecutor(1) as pool:
        yield pool


@contextlib.contextmanager
def second_context(thread, shares):
    """Makes a context current on the thread, and tells Lightwell nothing of it."""
    display, first = EGL.eglGetCurrentDisplay(), EGL.eglGetCurrentContext()

    def make_current(native):
        assert EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, native)

    def begin():
        EGL.eglBindAPI(EGL.EGL_OPENGL_API)
        wanted = [EGL.EGL_CONTEXT_MAJOR_VERSION, 4, EGL.EGL_CONTEXT_MINOR_VERSION, 5, EGL.EGL_NONE]
        shared = first if shares else EGL.EGL_NO_CONTEXT
        native = EGL.eglCreateContext(display, EGL.EGLConfig(), shared, (EGL.EGLint * 5)(*wanted))
        make_current(native)
        return native

    def end(native):
        Context.current().close()
        make_current(EGL.EGL_NO_CONTEXT)
        EGL.eglDestroyContext(display, native)

    native = thread.submit(begin).result()
    try:
        yield
    finally:
        thread.submit(end, native).result()


def numbered(number, shape=(6, 8, 4)):
    return np.full(shape, number, "uint8")


def test_objects_serve_every_context_of_their_group(context, device, thread):
    buffer = Buffer.create((6, 8, 4), "uint8", device=device.name)
    texture = Texture.create((8, 6), device=device.name)
    buffer.write(numbered(1))
    GL.glFinish()

    def work():
        with buffer.map() as mapping:
            device.take(mapping)[...] += 1
        texture.write(device.put(numbered(5)))
        with Batch([buffer, texture]).map() as mappings:
            for mapping in mappings:
                device.take(mapping)[...] += 1
        return Context.current() == context, context.is_current, context.group_is_current

    with second_context(thread, shares=True):
        assert thread.submit(work).result() == (False, False, True)
        assert (in_buffer(buffer.gl_name, numbered(0)) == 3).all()
        assert (in_texture(texture.gl_name, (6, 8)) == 6).all()
        mapping = buffer.map()
        device.take(mapping)[...] = 9
        thread.submit(mapping.unmap).result()
    assert (in_buffer(buffer.gl_name, numbered(0)) == 9).all()

    with (
        second_context(thread, shares=False),
        pytest.raises(lw.RuleError, match="wrong_gl_context"),
    ):
        thread.submit(buffer.map).result()


@pytest.mark.parametrize("module", ["pycuda.driver"])
def test_pycuda_maps_in_a_second_context_on_another_thread(context, thread, module):
    driver = gpu_library(module)
    driver.init()
    own = pycuda_gl.make_context(driver.Device(0))

    def work():
        own.push()
        try:
            with registered.map() as mapping:
                address, size = mapping.device_ptr_and_size()
                driver.memset_d8(address, 7, size)
            GL.glFinish()
            registered.unregister()
        finally:
            own.pop()

    try:
        name = gl_buffer(numbered(0))
        registered = pycuda_gl.RegisteredBuffer(name)
        GL.glFinish()
        with second_context(thread, shares=True):
            thread.submit(work).result()
        assert (in_buffer(name, numbered(0)) == 7).all()
    finally:
        own.pop()


@pytest.mark.parametrize("way", ["write", "acquire", "direct"])
def test_a_thread_with_no_context_fills_a_ring(context, device, thread, way):
    def shape_of(number):
        return (6, 8, 4) if number < 20 else (30, 8, 4)

    def produce():
        for number in range(40):
            ring.resize(shape_of(number))
            assert ring.wait_for_slot(LONG_ENOUGH)
            if way == "write":
                ring.write(device.put(numbered(number, ring.shape)))
            else:
                with ring.acquire(direct=way == "direct") as slot:
                    device.take(slot)[...] = number

    with Ring((6, 8, 4), device=device.name) as ring:
        producer = thread.submit(produce)
        for number in range(40):
            assert ring.wait_for_frame(LONG_ENOUGH), producer.result()
            with ring.take_next() as frame:
                assert (frame.number, frame.shape) == (number, shape_of(number))
                assert (in_buffer(frame.gl_name, numbered(0, frame.shape)) == number).all()
        producer.result()
    assert ring.dropped_frames == 0


def test_a_producer_that_raises_publishes_nothing(context, device, thread):
    def fail():
        with ring.acquire():
            raise KeyError

    ring = Ring(4, device=device.name)
    with pytest.raises(KeyError):
        thread.submit(fail).result()
    assert not ring.wait_for_frame(0.001) and ring.take_next() is None
    assert ring.free_slots == 3


def test_closing_a_ring_frees_it_and_ends_a_wait(context, device, thread):
    ring = Ring(4, slots=1, device=device.name)
    with ring.acquire(), pytest.raises(lw.RuleError, match="close_while_mapped"):
        ring.close()
    with ring.take_next() as frame:
        name = frame.gl_name
    ring.write(np.zeros(4, "uint8"))
    assert not ring.wait_for_slot(0)
    with pytest.raises(ValueError, match="timeout"):
        ring.wait_for_slot(-1)
    waiter = thread.submit(ring.wait_for_slot)
    ring.close()
    ring.close()
    assert not GL.glIsBuffer(name)
    for call in (waiter.result, ring.acquire, ring.take_latest, lambda: ring.resize(8)):
        with pytest.raises(lw.RuleError, match="the ring was closed"):
            call()
