"""Sharing, with PyOpenGL, moderngl and pyglet as the other side."""

import gc
import threading

import lightwell as lw
import moderngl
import numpy as np
import pytest
from lightwell.gl import Batch, Buffer, Context, FramebufferReader, Ring, Texture
from OpenGL import EGL, GL
from OpenGL.arrays.vbo import VBO
from support import colours, noise, run_python, same

# NVIDIA's OpenGL cannot use the CPU's memory in place, and says so.
pytestmark = pytest.mark.filterwarnings("ignore:.*cpu.*:lightwell.FallbackWarning")


def gl_buffer(array):
    name = GL.glGenBuffers(1)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, name)
    GL.glBufferData(GL.GL_ARRAY_BUFFER, array.nbytes, array, GL.GL_DYNAMIC_DRAW)
    return name


def in_buffer(name, like):
    """What the GPU sees: NVIDIA's driver may answer a direct read from the host."""
    gl_buffer(np.zeros_like(like))
    GL.glBindBuffer(GL.GL_COPY_READ_BUFFER, name)
    GL.glCopyBufferSubData(GL.GL_COPY_READ_BUFFER, GL.GL_ARRAY_BUFFER, 0, 0, like.nbytes)
    data = GL.glGetBufferSubData(GL.GL_ARRAY_BUFFER, 0, like.nbytes)
    return np.frombuffer(bytes(data), like.dtype).reshape(like.shape)


def in_texture(name, shape, level=0):
    GL.glBindTexture(GL.GL_TEXTURE_2D, name)
    data = GL.glGetTexImage(GL.GL_TEXTURE_2D, level, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
    return np.frombuffer(bytes(data), "uint8").reshape(*shape[:2], 4)


@pytest.fixture
def modern():
    theirs = moderngl.create_context(standalone=True, backend="egl")
    ours = Context.current()
    yield theirs
    ours.close()
    # moderngl destroys its context without unbinding it.
    EGL.eglMakeCurrent(EGL.eglGetCurrentDisplay(), None, None, None)
    theirs.release()


def test_a_kept_copy_is_never_written_and_a_dropped_one_is_used_again(context, device):
    name = gl_buffer(np.zeros(8, "float32"))
    buffer = Buffer.adopt(name, (8,), "float32", device=device.name)
    kept = []
    for value in range(4):
        with buffer.map("overwrite") as mapping:
            kept.append(device.take(mapping))
            kept[-1][...] = value
    assert [device.get(tensor)[0] for tensor in kept] == [0, 1, 2, 3]

    del kept
    before = lw.counters()
    for value in range(4):
        with buffer.map("overwrite") as mapping:
            tensor = device.take(mapping)
            tensor[...] = value
    assert (lw.counters() - before).allocations == 0


def test_an_overwrite_that_is_dropped_unfinished_changes_nothing(context, device):
    data = noise((8,))
    name = gl_buffer(data)
    Buffer.adopt(name, (8,), "float32", device=device.name).map("overwrite")
    same(in_buffer(name, data), data)
    ring = Ring((8,), "float32", device=device.name)
    ring.acquire()
    assert ring.waiting_frames == 0


def test_an_object_of_another_sort_is_not_adopted(modern):
    with pytest.raises(TypeError, match="Sampler"):
        Buffer.adopt(modern.sampler())


def test_a_created_buffer_hands_out_its_real_memory(context, device):
    data = noise((33, 3))
    buffer = Buffer.create((33, 3), "float32", device=device.name)
    before = lw.counters()
    with buffer.map("overwrite") as mapping:
        assert not mapping.is_copy and buffer.is_mapped
        first = device.take(mapping)
        first[...] = device.put(data)
    same(in_buffer(buffer.gl_name, data), data)
    with buffer.map():
        first *= 2
    spent = lw.counters() - before
    assert (spent.copied_bytes, spent.handoffs) == (0, 2)
    same(in_buffer(buffer.gl_name, data), 2 * data)
    if device.name != "cpu":
        assert (buffer.route, spent.host_bytes) == ("imported", 0)

    buffer.close()
    context.close()
    del buffer, mapping
    gc.collect()
    first += 1
    same(device.get(first), 2 * data + 1)


def test_a_direct_read_by_opengl_sees_every_write(context, device):
    buffer = Buffer.create(100, "int32", device=device.name)
    for number in range(1, 7):
        if number % 3 == 0:
            buffer.write(device.put(np.full(100, number, "int32")))
        else:
            with buffer.map() if number % 3 == 1 else Batch([buffer]).map() as mapping:
                device.take(mapping if number % 3 == 1 else mapping[0])[...] = number
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer.gl_name)
        data = GL.glGetBufferSubData(GL.GL_ARRAY_BUFFER, 0, 400)
        same(np.frombuffer(bytes(data), "int32"), np.full(100, number))


@pytest.mark.parametrize("direct", [False, True])
def test_an_adopted_buffer(context, device, direct):
    data = noise((100_000,))
    name = gl_buffer(data)
    buffer = Buffer.adopt(name, dtype="float32", device=device.name)
    before = lw.counters()
    with buffer.map(direct=direct) as mapping:
        assert mapping.is_copy != direct
        tensor = device.take(mapping)
        tensor += 1
    spent = lw.counters() - before
    assert (spent.copied_bytes, spent.host_bytes) == (0 if direct else 2 * data.nbytes, 0)
    assert buffer.route == ("host_mapped" if device.name == "cpu" else "registered")
    same(in_buffer(name, data), data + 1)
    with pytest.raises(lw.RuleError) as caught:
        device.take(mapping)
    assert caught.value.rule == "use_after_unmap"
    if not direct:
        buffer.close()
        GL.glDeleteBuffers(1, [name])
        same(device.get(tensor), data + 1)


def test_parts_reads_and_failed_blocks_keep_the_rest(context, device):
    data = np.arange(12, dtype="int32")
    buffer = Buffer.adopt(name := gl_buffer(data), device=device.name)
    with buffer.map("overwrite", dtype="int32", shape=(-1, 2), offset=32) as mapping:
        assert mapping.shape == (2, 2)
        device.take(mapping)[...] = -1
    data[8:] = -1
    with pytest.raises(KeyError), buffer.map() as mapping:
        device.take(mapping)[...] = 0
        raise KeyError
    with buffer.map("read", dtype=np.int32) as mapping:
        same(mapping, data)
    same(in_buffer(name, data), data)


@pytest.mark.parametrize("adopted", [False, True])
def test_write_and_read_with_any_strides(context, device, adopted):
    whole = noise((6, 5, 8), "float64")
    expected = np.ascontiguousarray(whole[::2, :, 1::3].swapaxes(0, 1))
    options = {"shape": expected.shape, "dtype": "float64", "device": device.name}
    zeros = np.zeros_like(expected)
    buffer = Buffer.adopt(gl_buffer(zeros), **options) if adopted else Buffer.create(**options)
    buffer.write(device.put(whole)[::2, :, 1::3].swapaxes(0, 1))
    same(in_buffer(buffer.gl_name, expected), expected)
    assert buffer.read().device == device.name
    same(buffer.read(), expected)

    buffer.write(expected[::-1])
    out, on_host = device.put(np.zeros((5, 3, 6))), np.zeros((5, 3, 6))
    buffer.read_into(out[..., ::2])
    buffer.read_into(on_host[..., ::2])
    for result in (device.get(out), on_host):
        same(result[..., ::2], expected[::-1])
        assert not result[..., 1::2].any()


def test_textures(context, device):
    pixels = noise((9, 13, 4), "uint8")
    texture = Texture.from_array(device.put(pixels), flip=True)
    assert (texture.format, texture.size, texture.shape) == ("rgba8", (13, 9), (9, 13, 4))
    same(in_texture(texture.gl_name, pixels.shape), pixels[::-1])
    texture.write(device.put(pixels))
    texture.write(device.put(np.full((2, 3), 7, "uint8")), at=(4, 1))
    pixels[1:3, 4:7] = 7, 7, 7, 255
    with texture.map(device=device.name) as mapping:
        tensor = device.take(mapping)
        tensor[0] = 1
    pixels[0] = 1
    same(in_texture(texture.gl_name, pixels.shape), pixels)
    same(texture.read(flip=True, device=device.name), pixels[::-1])
    texture.close()
    same(device.get(tensor), pixels)


@pytest.mark.parametrize(
    ("size", "format", "options", "shape"),
    [
        ((7, 5), "r32f", {}, (5, 7)),
        ((7, 5), "rgb8", {}, (5, 7, 3)),
        ((7, 5), GL.GL_RG16F, {}, (5, 7, 2)),
        ((3, 5, 2), "r16ui", {}, (2, 5, 3)),
        ((8, 8), "rgba8", {"kind": "cube", "levels": 2}, (4, 4, 4)),
    ],
)
def test_texture_layouts(context, device, size, format, options, shape):
    texture = Texture.create(size, format, device=device.name, **options)
    part = {"level": 1, "layer": 3} if options else {}
    data = noise(shape, texture.dtype)
    with texture.map("overwrite", **part) as mapping:
        device.take(mapping)[...] = device.put(data)
    same(texture.read(**part), data)
    with texture.map("read", direct=True, **part) as mapping:
        if device.name == "cpu":
            same(np.from_dlpack(mapping), data)
            assert not np.from_dlpack(mapping).flags.writeable
        else:
            assert mapping.cuda_array and mapping.texture_object()


def test_nv12(context, device):
    texture = Texture.create((4, 2))
    luma, chroma = np.array([[16, 235] * 2] * 2, "uint8"), np.full((1, 2, 2), 128, "uint8")
    texture.write_nv12(device.put(luma), device.put(chroma))
    same(in_texture(texture.gl_name, luma.shape)[0, :2], [[0, 0, 0, 255], [255] * 4])


def test_a_batch_is_one_handoff(context, device):
    data = noise((5, 7, 4), "uint8")
    source = Buffer.adopt(gl_buffer(data), data.shape, device=device.name)
    targets = Buffer.create(data.shape, "uint8"), Texture.create((7, 5))
    batch = Batch([(source, "read"), *targets])
    before = lw.counters()
    with batch.map() as (first, *others):
        for index, mapping in enumerate(others):
            device.take(mapping)[...] = device.take(first) + index
        with pytest.raises(lw.MisuseError, match="unmap the batch"):
            first.unmap()
    assert (lw.counters() - before).handoffs == 1
    same(in_buffer(targets[0].gl_name, data), data)
    same(in_texture(targets[1].gl_name, data.shape), data + 1)


def test_a_ring_carries_whole_frames_in_order(context, device):
    ring = Ring((4, 5), "int32", slots=2, device=device.name)
    assert ring.take_next() is None
    with pytest.raises(KeyError), ring.acquire():
        raise KeyError
    assert ring.waiting_frames == 0
    for start in (0, 2, 4):
        frames = [noise((4, 5), "int32", seed) for seed in (start, start + 1)]
        with ring.acquire() as mapping:
            device.take(mapping)[...] = device.put(frames[0])
        ring.write(device.put(frames[1]))
        with pytest.raises(lw.RuleError, match="ring_full"):
            ring.acquire()
        for expected in frames:
            with ring.take_next() as frame:
                assert frame.is_new and frame.shape == (4, 5)
                same(in_buffer(frame.gl_name, expected), expected)


def test_moderngl_draws_what_was_written_and_is_read_back(modern, device):
    program = modern.program(
        vertex_shader="#version 330\nin vec2 p; void main() { gl_Position = vec4(p, 0, 1); }",
        fragment_shader="""#version 330
            uniform sampler2D t; out vec4 c;
            void main() { c = texelFetch(t, ivec2(gl_FragCoord.xy), 0); }""",
    )
    vertices, texture = modern.buffer(reserve=24), modern.texture((13, 9), 3, alignment=1)
    pixels = noise((9, 13, 3), "uint8")
    Buffer.adopt(vertices).write(device.put(np.array([[-1, -1], [3, -1], [-1, 3]], "float32")))
    Texture.adopt(texture).write(device.put(pixels))
    target = modern.renderbuffer((13, 9))
    framebuffer = modern.framebuffer(target, modern.depth_renderbuffer((13, 9)))
    framebuffer.use()
    framebuffer.clear(depth=0.25)
    texture.use()
    modern.vertex_array(program, vertices, "p").render()
    same(np.frombuffer(framebuffer.read(alignment=1), "uint8").reshape(pixels.shape), pixels)
    same(Texture.adopt(target).read(device=device.name).numpy()[..., :3], pixels)
    color, depth = device.put(np.zeros_like(pixels)), device.put(np.zeros((9, 13), "float32"))
    reader = FramebufferReader()
    reader.read_color(framebuffer, color, flip=True)
    reader.read_depth(framebuffer, depth)
    same(device.get(color), pixels[::-1])
    assert device.get(depth) == pytest.approx(0.25, abs=1e-4)
    with pytest.raises(TypeError, match="expected an OpenGL buffer, not a Texture"):
        Buffer.adopt(texture)


def test_a_figure_draws_into_a_texture(modern, device):
    figure, texture = lw.Figure(bare=True), modern.texture((37, 23), 4)
    image = figure.image(device.put(noise()))
    for seed, flip in enumerate([False, False, True]):
        image.update(device.put(noise(seed=seed)))
        figure.render_to_texture(texture, flip=flip)
        expected = colours(noise(seed=seed))[:: -1 if flip else 1]
        same(np.frombuffer(texture.read(), "uint8").reshape(23, 37, 4), expected)


def test_pyopengls_own_objects(context):
    vbo = VBO(noise())
    vbo.bind()
    same(Buffer.adopt(vbo, (23, 37), "float32").read(), noise())


def test_pyglet():
    pytest.importorskip("pyglet")
    printed = run_python("""
        import numpy as np, pyglet
        pyglet.options["headless"] = True
        from pyglet.graphics.vertexbuffer import BufferObject
        import lightwell as lw
        window = pyglet.window.Window(8, 8, visible=False)
        texture, buffer = pyglet.image.Texture.create(2, 1), BufferObject(4)
        lw.gl.Texture.adopt(texture).write(np.arange(8, dtype="uint8").reshape(1, 2, 4))
        lw.gl.Buffer.adopt(buffer).write(b"abcd")
        print(list(texture.get_image_data().get_bytes()), buffer.map()[:4])
    """)
    assert printed == "[0, 1, 2, 3, 4, 5, 6, 7] [97, 98, 99, 100]"


@pytest.mark.parametrize("harm", ["delete", "replace"])
def test_a_copy_is_not_written_into_storage_that_has_gone(context, harm):
    name = gl_buffer(np.zeros(1 << 24, "uint8"))
    with (
        pytest.raises(lw.Error, match=r"while it (is|was) mapped"),
        Buffer.adopt(name).map(device="cpu"),
    ):
        if harm == "delete":
            GL.glDeleteBuffers(1, [name])
        else:
            GL.glBufferData(GL.GL_ARRAY_BUFFER, 16, None, GL.GL_STATIC_DRAW)
        GL.glFinish()


def test_rules_and_refusals(context):
    buffer = Buffer.create(4, "float32")
    with buffer.map() as mapping:
        for call, rule in [
            (buffer.map, "already_mapped"),
            (lambda: buffer.gl_name, "gl_use_while_mapped"),
            (context.close, "close_while_mapped"),
        ]:
            with pytest.raises(lw.RuleError, match=rule):
                call()
        assert "mapped" in repr(buffer) and "float32 (4,)" in repr(mapping)
    for call, kind, words in [
        (lambda: buffer.write(np.zeros(4)), TypeError, "float32.*float64"),
        (lambda: buffer.write(np.zeros(5, "float32")), ValueError, "does not fit"),
        (lambda: buffer.map("w"), ValueError, "'read', 'write', 'overwrite'"),
        (lambda: buffer.map(offset=2), ValueError, "multiple of 4"),
        (lambda: buffer.map(device="gpu"), ValueError, "'cpu', 'cuda'"),
        (lambda: Buffer.create(0), ValueError, "positive"),
        (lambda: Buffer.create((1 << 40, 1 << 40)), lw.TooLargeError, "1 TiB"),
        (lambda: Buffer(16), TypeError, "create"),
        (lambda: Buffer.adopt(9999), ValueError, "does not name a buffer"),
        (lambda: Buffer.adopt("one"), TypeError, "not str"),
        (lambda: Texture.create((4, 4), "rgba9"), ValueError, "rgba9.*rgba8"),
        (lambda: Texture.create((4, 4)).write(np.zeros((5, 5))), ValueError, "5x5"),
    ]:
        with pytest.raises(kind, match=words):
            call()
        assert not buffer.is_mapped


def test_a_fallback_is_a_python_warning_or_in_strict_mode_an_error(context):
    name = GL.glGenBuffers(1)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, name)
    GL.glBufferStorage(GL.GL_ARRAY_BUFFER, 16, None, 0)
    with pytest.raises(lw.UnavailableError):
        Buffer.adopt(name, device="cpu", strict=True).read()
    buffer = Buffer.adopt(name, device="cpu")
    with pytest.warns(lw.FallbackWarning) as caught:
        buffer.read()
    assert caught[0].filename == __file__
    assert buffer.route == "staged" and "cannot be mapped" in buffer.route_report.refused[0].reason


def test_contexts_nest_and_restore():
    with pytest.raises(lw.MisuseError, match="no OpenGL context"):
        Context.current()
    with Context.headless() as outer:
        inner = Context.headless()
        assert Context.current() == inner != outer
        inner.close()
        assert outer.is_current
    assert not outer.is_current
    with outer:
        buffer = Buffer.create(4)
    with pytest.raises(lw.RuleError, match="no_gl_context"):
        buffer.map()
    outer.close()
    assert repr(buffer) == "<lightwell.gl.Buffer, closed>"


def test_another_thread_may_collect_but_not_map(context, device):
    buffer = Buffer.create(16, device=device.name)
    name = buffer.gl_name
    mapping = Buffer.adopt(gl_buffer(noise()), device=device.name).map()
    things, errors = [buffer, buffer.map(), mapping, device.take(mapping)], []
    del buffer, mapping

    def elsewhere():
        for call in (things[0].map, things[1].unmap):
            try:
                call()
            except lw.RuleError as error:
                errors.append(error.rule)
        del call
        things.clear()
        gc.collect()

    thread = threading.Thread(target=elsewhere)
    thread.start()
    thread.join()
    assert errors == ["wrong_thread"] * 2
    assert GL.glIsBuffer(name)
    with context:
        assert not GL.glIsBuffer(name)


def test_exit_with_everything_alive_and_mapped(device):
    library = "numpy" if device.name == "cpu" else "torch"
    run_python(f"""
        import warnings, {library} as library, numpy, lightwell as lw
        warnings.simplefilter("ignore", lw.FallbackWarning)
        lw.gl.Context.headless()
        where = dict(device="{device.name}")
        owned = lw.gl.Buffer.create(64, **where)
        adopted = lw.gl.Buffer.adopt(lw.gl.Buffer.create(64), **where)
        ring, texture = lw.gl.Ring(64, **where), lw.gl.Texture.create((4, 4), **where)
        batch = lw.gl.Batch([lw.gl.Buffer.create(8, **where)]).map()
        mappings = [owned.map(), adopted.map(), ring.acquire(), texture.map(), batch[0]]
        library.kept = [library.from_dlpack(mapping) for mapping in mappings]
        view = lw.show(library.kept[3], headless=True, copy=False)
        capsule = view.figure.render().__dlpack__()
    """)
