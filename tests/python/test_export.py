"""Export and import of descriptors, and the ring between processes."""

import os
import pickle
import subprocess

import lightwell as lw
import numpy as np
import pytest
from OpenGL import GL
from support import noise, python_command, same


def read_in_gl(name, size):
    GL.glBindBuffer(GL.GL_COPY_READ_BUFFER, name)
    return np.frombuffer(GL.glGetBufferSubData(GL.GL_COPY_READ_BUFFER, 0, size), "uint8")


def open_descriptors():
    return len(os.listdir("/proc/self/fd"))


@pytest.fixture
def socket(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A socket's path must be short.
    return "ring"


def test_what_is_unknown_of_the_device_is_none(context):
    info = context.device_info()
    on_gpu = context.device != "cpu"
    assert (info.pci is not None) == on_gpu
    assert not on_gpu or (info.vendor_id, len(info.uuid)) == (0x10DE, 16)


def test_another_process_writes_a_created_buffer_in_place(context):
    data = noise(999, "uint8")
    buffer = lw.gl.Buffer.from_array(data)
    with lw.gl.Export(buffer) as export:
        assert not export.is_shadow and export.layout.size == 999
        assert export.flush("importer") is None
        fd = export.descriptor()
        assert not os.get_inheritable(fd)
        importer = f"""
            import pickle, sys, lightwell as lw
            array = lw.gl.ImportedArray({fd}, pickle.load(sys.stdin.buffer))
            lw.gl.Context.headless()
            lw.gl.Buffer.from_array(array.numpy()[::-1]).read_into(array)
            array.numpy()"""
        layout = pickle.dumps(export.layout)
        subprocess.run(
            python_command(importer), input=layout, pass_fds=[fd], check=True, timeout=99
        )
        os.close(fd)
        export.flush("gl")
    same(read_in_gl(buffer.gl_name, 999), data[::-1])


def test_a_texture_needs_consent_to_a_shadow_that_flush_updates(context):
    first, second = noise((3, 7, 4), "uint8", 1), noise((3, 7, 4), "uint8", 2)
    texture = lw.gl.Texture.from_array(first)
    with pytest.raises(lw.UnavailableError, match="shadow"):
        lw.gl.Export(texture)
    export = lw.gl.Export(texture.gl_name, "2d", access="read", allow_shadow=True)
    assert (export.is_shadow, export.layout.width, export.layout.gl_target) == (
        True,
        7,
        GL.GL_TEXTURE_2D,
    )
    with open(export.descriptor(), "rb") as file:
        array = lw.gl.ImportedArray(file.fileno(), export.layout)
        in_gl = lw.gl.ImportedObject(file.fileno(), export.layout)
    texture.write(second)
    same(array, first)
    array.wait(export.flush(fence=True))
    same(array, second)
    in_gl.wait()
    assert in_gl.target == GL.GL_ARRAY_BUFFER
    same(read_in_gl(in_gl.gl_name, second.size), second.ravel())


def test_bad_exports_and_imports_are_named_and_leak_nothing(context):
    export = lw.gl.Export(lw.gl.Buffer.create(64))
    layout, fd = export.layout, export.descriptor()
    lw.gl.ImportedArray(fd, layout)
    before = open_descriptors()
    for error, words, action in [
        (ValueError, "target must be", lambda: lw.gl.Export(1)),
        (ValueError, "987654", lambda: lw.gl.Export(987654, "buffer")),
        (ValueError, "'importer', 'gl'|'importer' or 'gl'", lambda: export.flush("up")),
        (TypeError, "MemoryLayout", lambda: lw.gl.ImportedArray(fd, tuple(layout))),
        (TypeError, "gl.Export", lambda: lw.gl.Export.flush_all([layout])),
        (ValueError, "not a file descriptor", lambda: lw.gl.ImportedArray(-1, layout)),
        (ValueError, "width", lambda: lw.gl.ImportedArray(fd, layout._replace(width=1 << 40))),
        (ValueError, "layout", lambda: lw.gl.ImportedArray(fd, layout._replace(size=1 << 40))),
        (TypeError, "Fence", lambda: lw.gl.ImportedArray(fd, layout).wait(3)),
    ]:
        with pytest.raises(error, match=words):
            action()
    assert open_descriptors() == before
    os.close(fd)
    export.close()
    with pytest.raises(lw.MisuseError, match="closed"):
        export.descriptor()


def test_numbered_frames_reach_another_process_until_the_sender_is_killed(context, socket):
    sender = f"""
        import itertools, time, numpy as np, lightwell as lw
        sender = lw.gl.RingSender({socket!r}, (5, 7), "uint8")
        while not sender.has_viewer:
            time.sleep(0.01)
        for number in itertools.count():
            assert sender.write(np.full((5, 7), number % 256, "uint8"), timeout=60)"""
    with subprocess.Popen(python_command(sender)) as process:
        try:
            receiver = lw.gl.RingReceiver(socket, timeout=60, strict=True)
            for number in range(20):
                frame = receiver.take_next(timeout=60)
                assert (frame.number, frame.shape) == (number, (5, 7))
                same(read_in_gl(frame.gl_name, 35), np.full(35, number))
        finally:
            process.kill()
    while receiver.take_latest(timeout=60):
        pass
    assert not receiver.is_connected


def test_a_frame_is_an_array_and_is_not_sent_if_its_block_raises(context, socket, device):
    with pytest.raises(lw.UnavailableError):
        lw.gl.RingReceiver(socket)
    with lw.gl.RingSender(socket, 16, device=device.name) as sender:
        with pytest.raises(KeyError), sender.acquire():
            raise KeyError
        with sender.acquire() as slot:
            device.take(slot)[:] = 7
        with pytest.raises(lw.MisuseError, match="acquire another"):
            slot.send()
        with pytest.raises(TypeError, match="holds uint8"):
            sender.write(noise(16))
        with lw.gl.RingReceiver(socket, timeout=60) as receiver:
            frame = receiver.take_next(timeout=60)
            assert frame.number == 0
            same(read_in_gl(frame.gl_name, 16), np.full(16, 7))
    del slot
    assert not os.path.exists(socket)
