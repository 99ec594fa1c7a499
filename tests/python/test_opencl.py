"""PyOpenCL's arrays in figures, and OpenGL's objects in PyOpenCL. On a GPU if OpenCL has one."""

import gc
import weakref

import lightwell as lw
import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest
from OpenGL import GL
from pyopencl import cltypes
from support import colours, noise, same

SOURCE = """
kernel void add(global uchar* bytes, uchar amount) { bytes[get_global_id(0)] += amount; }
kernel void paint(write_only image2d_t image) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(image, at, (float4)(at.x, at.y, 0, 255) / 255);
}"""


@pytest.fixture(scope="module")
def queue():
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    return cl.CommandQueue(cl.Context([max(devices, key=lambda d: d.type == cl.device_type.GPU)]))


@pytest.fixture(scope="module")
def kernels(queue):
    return {
        each.function_name: each for each in cl.Program(queue.context, SOURCE).build().all_kernels()
    }


def on_gpu(queue):
    return queue.device.type == cl.device_type.GPU


def cost(action):
    before = lw.counters()
    action()
    return lw.counters() - before


def test_a_plot_has_matplotlibs_colours_and_counts_its_copy(queue):
    field = noise((23, 37))
    array = cla.to_device(queue, field)
    same(lw.colorize(array), colours(field))
    spent = cost(lambda: lw.colorize(array))
    counted = (0, field.nbytes) if on_gpu(queue) else (field.nbytes, 0)
    assert (spent.host_bytes, spent.copied_bytes) == counted


@pytest.mark.parametrize(
    "view",
    [lambda x: x[3:, 5:], lambda x: x[::-2, ::3], lambda x: x.T],
    ids=["offset", "steps", "T"],
)
def test_a_view_is_plotted_as_numpys_is(queue, view):
    field = noise((23, 37))
    same(lw.colorize(view(cla.to_device(queue, field))), colours(view(field)))


def test_complex_and_empty_arrays_and_several_at_once(queue):
    def picture(put):
        figure = lw.Figure(size=(200, 150))
        figure.image(put((noise(seed=1) + 1j * noise(seed=2)).astype("complex64")))
        figure.scatter(put(noise(50, seed=3) + 15), put(noise(50, seed=4) + 10))
        figure.line(put(noise(0)))
        return figure.render().numpy()

    same(picture(lambda x: cla.to_device(queue, x)), picture(lambda x: x))


@pytest.mark.parametrize(("count", "stored"), [(3, 4), (4, 4)])
def test_a_vector_type_is_one_more_axis(queue, count, stored):
    texels = noise((5, 7, stored), "uint8")
    vectors = texels.view(cltypes.vec_types[np.dtype("uint8"), count])[..., 0]
    same(lw.colorize(cla.to_device(queue, vectors)), lw.colorize(texels[..., :count]))


@pytest.mark.parametrize("flag", ["HOST_NO_ACCESS", "HOST_WRITE_ONLY"])
def test_a_buffer_that_the_host_may_not_read_is_plotted(queue, flag):
    field = noise((23, 37))
    flags = getattr(cl.mem_flags, flag) | cl.mem_flags.COPY_HOST_PTR
    buffer = cl.Buffer(queue.context, flags, hostbuf=field)
    array = cla.Array(queue, field.shape, field.dtype, data=buffer)
    same(lw.colorize(array[3:]), colours(field[3:]))


def test_bad_arrays_and_queues_are_named(queue, context):
    array = cla.to_device(queue, noise())
    with pytest.raises(ValueError, match="with_queue"):
        lw.colorize(array.with_queue(None))
    with pytest.raises(TypeError, match="no shape or queue"):
        lw.colorize(array.data)
    with pytest.raises(ValueError, match="reaches outside its OpenCL buffer"):
        lw.colorize(cla.Array(queue, (99, 99), "float32", data=array.data))
    buffer = lw.gl.Buffer.create((23, 37), "float32")
    with pytest.raises(ValueError, match="read-only"):
        buffer.read_into(array)
    with pytest.raises(TypeError, match="map_opencl"):
        buffer.map(stream=queue)
    with pytest.raises(TypeError, match=r"pyopencl\.CommandQueue"):
        buffer.map_opencl(queue.context)


def test_a_created_buffer_is_its_real_memory_and_outlives_its_owner(queue, kernels, context):
    data = noise((5, 7), "uint8")
    buffer = lw.gl.Buffer.create(data.shape, "uint8")
    with buffer.map_opencl(queue, "overwrite") as mapping:
        mapping.array.set(data)
    before = lw.counters()
    with buffer.map_opencl(queue) as mapping:
        assert not mapping.is_copy
        kernels["add"](queue, (data.size,), None, mapping.buffer, np.uint8(3))
        kept = mapping.array
    spent = lw.counters() - before
    assert (spent.handoffs, spent.host_bytes, spent.copied_bytes) == (1, 0, 0)
    assert buffer.route == ("imported" if on_gpu(queue) else "host_mapped")
    same(buffer.read(), data + 3)
    with pytest.raises(lw.RuleError, match="use_after_unmap"):
        _ = mapping.array
    buffer.close()
    del buffer, mapping
    gc.collect()
    same(kept.get(), data + 3)


@pytest.mark.filterwarnings("ignore::lightwell.FallbackWarning")
def test_an_adopted_buffer_never_dangles_and_a_part_leaves_the_rest(queue, context):
    data = noise(40, "int16")
    queue = cl.CommandQueue(context.opencl_context(queue.device))
    name = GL.glGenBuffers(1)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, name)
    GL.glBufferData(GL.GL_ARRAY_BUFFER, data, GL.GL_DYNAMIC_DRAW)
    adopted = lw.gl.Buffer.adopt(name, dtype="int16")
    with adopted.map_opencl(queue, "overwrite", shape=4, offset=6) as mapping:
        assert mapping.is_copy == (adopted.route != "staged")
        mapping.array.set(np.arange(4, dtype="int16"))
        kept = mapping.array
    data[3:7] = range(4)
    same(adopted.read(), data)
    adopted.close()
    GL.glDeleteBuffers(1, [name])
    same(kept.get(), np.arange(4))


def test_a_texture_is_an_image_or_an_array(queue, kernels, context):
    texture = lw.gl.Texture.create((7, 3))
    with texture.map_opencl(queue, "overwrite") as mapping:
        kernels["paint"](queue, (7, 3), None, mapping.image)
        with pytest.raises(lw.MisuseError, match="not both"):
            _ = mapping.array
    x, y = np.meshgrid(range(7), range(3))
    painted = np.stack([x, y, 0 * x, 0 * x + 255], axis=-1).astype("uint8")
    same(texture.read(), painted)
    with texture.map_opencl(queue) as mapping:
        same(mapping.array.get(), painted)
        mapping.array.set(painted[::-1].copy())
    same(texture.read(), painted[::-1])
    texture.write(cla.to_device(queue, painted))
    same(texture.read(), painted)


@pytest.mark.parametrize(("format", "shape"), [("r8", (3, 7)), ("rgb8", (3, 7, 3))])
def test_a_textures_array_has_the_textures_shape(queue, context, format, shape):
    texture, texels = lw.gl.Texture.create((7, 3), format), noise(shape, "uint8")
    texture.write(texels)
    with texture.map_opencl(queue, "read") as mapping:
        copy = lw.gl.Buffer.from_array(mapping)
    same(copy.read(), texels)


def test_a_mapping_lasts_while_its_array_or_image_does_and_no_longer(queue, kernels, context):
    texture, texels = lw.gl.Texture.create((7, 3)), noise((3, 7, 4), "uint8")
    texture.map_opencl(queue).array[:].set(texels)
    same(texture.read(), texels)
    kernels["paint"](queue, (7, 3), None, texture.map_opencl(queue).image)
    same(texture.read().numpy()[2, 6], [6, 2, 0, 255])
    with texture.map_opencl(queue) as mapping:
        kept = mapping.array
        assert kept.events is mapping.array.events
    ended = weakref.ref(mapping)
    del mapping
    assert ended() is None


def test_a_batch_is_one_handoff(queue, context):
    data = noise((3, 7), "float32")
    buffer, texture = lw.gl.Buffer.from_array(data), lw.gl.Texture.create((7, 3), "r32f")
    batch = lw.gl.Batch([(buffer, "read"), (texture, "overwrite")])

    def step():
        with batch.map_opencl(queue) as (source, target):
            cl.enqueue_copy(queue, target.buffer, source.buffer, byte_count=data.nbytes)
            with pytest.raises(lw.MisuseError, match="unmap the batch"):
                source.unmap()

    assert cost(step).handoffs == 1
    same(texture.read(), data)


def test_a_ring_publishes_unless_the_block_raises(queue, context):
    ring = lw.gl.Ring(16, "uint8")
    with ring.acquire_opencl(queue) as slot:
        slot.array.set(noise(16, "uint8"))
    with pytest.raises(KeyError), ring.acquire_opencl(queue):
        raise KeyError
    assert ring.waiting_frames == 1
    with ring.take_next() as frame:
        GL.glBindBuffer(GL.GL_COPY_READ_BUFFER, frame.gl_name)
        same(GL.glGetBufferSubData(GL.GL_COPY_READ_BUFFER, 0, 16), noise(16, "uint8"))


def test_an_export_imports_into_opencl(queue, kernels, context):
    data = noise(100, "uint8")
    buffer = lw.gl.Buffer.from_array(data)
    export = lw.gl.Export(buffer)
    with open(export.descriptor(), "rb") as file:
        imported = lw.gl.ImportedOpenCl(file.fileno(), export.layout, queue)
    imported.acquire(export.flush("importer", fence=True))
    same(imported.array.get(), data)
    kernels["add"](queue, (data.size,), None, imported.buffer, np.uint8(1))
    imported.release()
    export.flush("gl")
    same(buffer.read(), data + 1)


def test_an_out_of_order_queue_keeps_numbered_frames(queue, kernels, context):
    unordered = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    queue, size = cl.CommandQueue(queue.context, properties=unordered), 1 << 16
    buffer = lw.gl.Buffer.create(size, "uint8")
    buffer.write(np.zeros(size, "uint8"))
    for number in range(1, 50):
        with buffer.map_opencl(queue) as mapping:
            kernels["add"](queue, (size,), None, mapping.buffer, np.uint8(1))
        GL.glBindBuffer(GL.GL_COPY_READ_BUFFER, buffer.gl_name)
        same(GL.glGetBufferSubData(GL.GL_COPY_READ_BUFFER, 0, size), np.full(size, number))
