"""torch's tensors and JAX's arrays, on the CPU and on a GPU."""

from collections import deque

import lightwell as lw
import numpy as np
import pytest
from support import colours, eventually, gpu_library, library, noise, run_python, same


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
    for tensor in (field.to_sparse(), field.to("meta"), field.to("meta", torch.float8_e4m3fn)):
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


def drawn(*arrays, **options):
    figure = lw.Figure((120, 90), bare=True)
    figure.line(*arrays, **options)
    return figure.device, figure.render().numpy()


def check_history(history, values, place):
    """A list of 0-d arrays is drawn on their device, and what is beside it goes there too."""
    steps = [step * step for step in range(len(values))]
    days = np.array(steps, "datetime64[D]")
    for first in ([], [steps], [np.array(steps)], [days]):
        device, frame = drawn(*first, deque(history))
        assert device.startswith(place)
        same(frame, drawn(*first, values)[1])
    pairs = [[item, item] for item in history]
    same(drawn(pairs)[1], drawn(np.stack([values, values], 1))[1])
    # Python's numbers keep their precision beside them.
    figure = lw.Figure(bare=True)
    figure.scatter([(1.7e9 + 1, history[0]), (1.7e9 + 2, history[1])])
    assert figure.get_limits()[0] == (1.7e9 + 1, 1.7e9 + 2)
    with pytest.raises(lw.ArgumentError, match=r"one shape.*\(1,\)"):
        drawn([history[0], history[1].reshape(1)])


@pytest.mark.parametrize("requires_grad", [False, True])
def test_a_list_of_losses(torch, place, requires_grad):
    values = noise(70)
    weights = torch.tensor(values, device=place, requires_grad=requires_grad)
    check_history(list(weights * 1), values, place)


def test_a_list_of_jax_scalars(jax, place):
    values = noise(140)
    history = [jax.device_put(value) for value in values]
    check_history(history, values, "cpu")


FLOAT8 = ["float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz", "float8_e8m0fnu"]


def check_every_value(array, values):
    for value, index in zip(values, range(256), strict=True):
        if np.isfinite(value) and index % 5 == 1:
            assert lw.Figure().image(array[index : index + 1, None]).get_clim() == (value, value)
    same(
        lw.colorize(array.reshape(16, 16), vmin=-2, vmax=2), colours(values.reshape(16, 16), -2, 2)
    )


@pytest.mark.parametrize("name", FLOAT8)
def test_torchs_float8(torch, place, name):
    tensor = torch.arange(256).to(torch.uint8).view(getattr(torch, name))
    check_every_value(tensor.to(place), tensor.float().numpy())
    assert lw.colorize(tensor.to(place).reshape(16, 16)).device.startswith(place)
    with pytest.warns(lw.FallbackWarning, match="converted copy"):
        lw.Figure().line(tensor.to(place), copy=False)


@pytest.mark.parametrize("name", ["float8_e4m3fn", "float8_e5m2"])
def test_jaxs_and_numpys_float8(jax, name):
    array = np.arange(256, dtype="uint8").view(getattr(jax.numpy, name))
    for each in (array, jax.device_put(array)):
        check_every_value(each, array.astype("float32"))


@pytest.mark.filterwarnings("error::lightwell.FallbackWarning")
def test_a_borrowed_jax_array_can_be_donated(jax):
    negate = jax.jit(lambda x: -x, donate_argnums=0)
    field = -jax.device_put(-noise())
    figure = lw.Figure(bare=True)
    image = figure.image(field, vmin=-8, vmax=8, copy=False)
    for sign in (1, -1, 1):
        donated, field = field, negate(field)
        assert donated.is_deleted()
        same(figure.render(), colours(sign * noise(), -8, 8))
        image.update(field)


def test_a_vast_jax_array_is_borrowed_with_a_warning(jax, monkeypatch):
    monkeypatch.setattr("lightwell._operands.device_memory", lambda device: 1000)
    with pytest.warns(lw.FallbackWarning, match="cannot donate.*copy='picture'"):
        lw.Figure().image(jax.device_put(noise()), copy=False)


@pytest.mark.frameworks
def test_jax_arrays_on_several_devices():
    library("jax")
    printed = run_python(
        """
        import re, jax, numpy as np, lightwell as lw
        from jax.sharding import Mesh, NamedSharding, PartitionSpec
        field = np.arange(48, dtype="float32").reshape(6, 8)
        def shows(array):
            return np.array_equal(lw.colorize(array).numpy(), lw.colorize(field).numpy())
        def spread(*axes):
            mesh = Mesh(jax.devices(), ["d"])
            return jax.device_put(field, NamedSharding(mesh, PartitionSpec(*axes)))
        print(len(spread().devices()), shows(spread()))
        x = spread("d")
        try:
            shows(x)
        except lw.ArgumentError as error:
            whole, part = re.findall(r"with (.*?\\))(?:, or|$)", str(error))
            print(shows(eval(whole)), lw.colorize(eval(part)).shape)
        """,
        XLA_FLAGS="--xla_force_host_platform_device_count=2",
        JAX_PLATFORMS="cpu",
    )
    assert printed.splitlines() == ["2 True", "True (3, 8, 4)"]
