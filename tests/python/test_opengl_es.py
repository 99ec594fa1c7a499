"""The package in OpenGL ES. Each case has a process, as a missing function would end that."""

import os

import pytest
from support import run_python

START = """
        import ctypes, warnings, numpy as np, lightwell as lw
        from lightwell.gl._opengl import library
        warnings.simplefilter("ignore", lw.FallbackWarning)
        egl, pointer = ctypes.CDLL("libEGL.so.1"), ctypes.c_void_p
        egl.eglGetCurrentDisplay.restype = egl.eglCreateContext.restype = pointer
        desktop = lw.gl.Context.headless()
        display = pointer(egl.eglGetCurrentDisplay())
        version_3 = (ctypes.c_int * 3)(0x3098, 3, 0x3038)
        made = pointer(egl.eglCreateContext(display, None, None, version_3))
        assert egl.eglMakeCurrent(display, None, None, made)
"""


@pytest.mark.parametrize("mesa_version", ["3.0", None])
def test_textures_buffers_and_figures(mesa_version):
    code = """
        version = lw.gl.Context.current().version
        assert version.startswith("OpenGL ES 3.")
        pixels = np.arange(48, dtype="uint8").reshape(3, 8, 2)
        texture = lw.gl.Texture.create((8, 3), "luminance_alpha8")
        texture.write(pixels)
        assert (texture.read(device="cpu").numpy() == pixels).all()
        assert (lw.gl.Buffer.from_array(pixels).read(device="cpu").numpy() == pixels).all()

        figure = lw.Figure((8, 3), bare=True)
        figure.image(pixels[..., 0])
        for format in ("rgba8", "rgba16f", "rgb8"):
            target = lw.gl.Texture.create((8, 3), format)
            try:
                figure.render_to_texture(target)
            except lw.ArgumentError as error:
                is_old = version.startswith("OpenGL ES 3.0")
                assert ("3.1 or later" if is_old else "use GL_RGBA8") in str(error), error
                assert is_old or format == "rgb8"
            else:
                target.read_into(shown := np.empty((3, 8, 4), "uint8"))
                assert (np.sort(shown, axis=0) == np.sort(figure.render().numpy(), axis=0)).all()
        print(library().glGetError())
    """
    assert run_python(START + code, MESA_GLES_VERSION_OVERRIDE=mesa_version) == "0"


def test_a_missing_loader_is_named(tmp_path):
    (tmp_path / "libGLESv2.so.2").touch()
    code = """
        try:
            lw.gl.Context.current()
        except lw.UnavailableError as error:
            print(error)
    """
    path = f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    assert run_python(START + code, LD_LIBRARY_PATH=path).endswith("install libgles2")


def test_a_persistent_mapping_without_memory_barriers():
    """Desktop OpenGL before 4.2 can lack a function too."""
    code = """
        import ctypes, numpy as np, lightwell as lw
        from lightwell.gl._opengl import library
        lw.gl.Context.headless()
        gl, name, size = library(), ctypes.c_uint(), ctypes.c_size_t(4)
        array_buffer, coherent_both_ways = 0x8892, 0xC3
        gl.glGenBuffers(1, ctypes.byref(name))
        gl.glBindBuffer(array_buffer, name)
        gl.glBufferStorage(array_buffer, size, None, coherent_both_ways)
        gl.glMapBufferRange.restype = ctypes.c_void_p
        address = gl.glMapBufferRange(array_buffer, ctypes.c_size_t(0), size, coherent_both_ways)
        lw.gl.Buffer.adopt(name.value).write(np.arange(4, dtype="uint8"))
        print(list(ctypes.string_at(address, 4)))
    """
    hidden = "-GL_ARB_shader_image_load_store -GL_EXT_shader_image_load_store"
    printed = run_python(code, MESA_GL_VERSION_OVERRIDE="3.3", MESA_EXTENSION_OVERRIDE=hidden)
    assert printed == "[0, 1, 2, 3]"
