"""torch's tensors and JAX's arrays, on the CPU and on a GPU."""

import lightwell as lw
import numpy as np
import pytest
from support import colours, eventually, gpu_library, library, noise, same


@pytest.fixture(params=[pytest.param("cpu", marks=pytest.mark.frameworks), "cuda"])
def place(request):
    return request.param


@pytest.fixture
def torch(place):
    return (library if place == "cpu" else gpu_library)("torch")


@pytest.fixture
def jax(place):
    jax = (library if place == "cpu" else gpu_library)("jax")
    with jax.default_device(jax.devices(place)[0]):
        yield jax


def check_a_live_view(field, roll, place):
    """The README's loop, beside the same steps in NumPy."""
    expected = noise()
    with lw.show(field, cmap="magma", vmin=-8, vmax=8, bare=True, headless=True) as view:
        same(view.read(), colours(expected, -8, 8, "magma"))
        for _ in range(5):
            field = (field + roll(field, 1, 0) + roll(field, 1, 1)) / 4
            expected = (expected + np.roll(expected, 1, 0) + np.roll(expected, 1, 1)) / 4
            eventually(lambda: view.due)
            view.update(field)
            same(view.read(), colours(expected, -8, 8, "magma"))
        assert view.figure.device.startswith(place)


def test_a_live_view_of_a_tensor(torch, place):
    check_a_live_view(torch.from_numpy(noise()).to(place), torch.roll, place)


def test_a_live_view_of_a_jax_array(jax, place):
    check_a_live_view(jax.device_put(noise()), jax.numpy.roll, place)


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "float16", "bfloat16", "float64"])
def test_torch_types_and_strides(torch, dtype, place):
    tensor = torch.from_numpy(noise()).to(place, getattr(torch, dtype))[1::2, ::3].T
    pixels = torch.from_dlpack(lw.colorize(tensor, vmin=-8, vmax=8))
    assert pixels.device == tensor.device
    values = (tensor.float() if dtype == "bfloat16" else tensor).cpu().numpy()
    same(pixels.cpu(), colours(values, -8, 8))


def test_torchs_special_tensors(torch, place):
    field = torch.from_numpy(noise())
    same(lw.colorize(torch.nn.Parameter(field.to(place)) * 1), colours(noise()))
    wave = torch.complex(field, -field).to(place)
    same(lw.colorize(wave.conj().imag), colours(noise()))
    same(lw.colorize(wave.conj()), lw.colorize(torch.complex(field, field).to(place)).numpy())
    for tensor in (field.to_sparse(), field.to("meta"), field.to(torch.float8_e4m3fn)):
        with pytest.raises(TypeError):
            lw.colorize(tensor)


def test_jax_with_donation(jax, place):
    negate = jax.jit(lambda x: -x, donate_argnums=0)
    field = jax.device_put(noise())
    figure = lw.Figure(bare=True)
    image = figure.image(field, vmin=-8, vmax=8)
    for _ in range(3):
        field = negate(field)
        image.update(field)
    field = negate(field)
    frame = jax.numpy.from_dlpack(figure.render())
    assert frame.device == field.device
    assert figure.device == {"cpu": "cpu", "cuda": "cuda:0"}[place]
    same(np.asarray(frame), colours(-noise(), -8, 8))
    halves = jax.device_put(noise().astype(jax.numpy.bfloat16))
    for array in (halves, np.asarray(halves)):
        same(lw.colorize(array, vmin=-8, vmax=8), colours(np.asarray(halves, "float32"), -8, 8))
