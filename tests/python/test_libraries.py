"""torch, CuPy and Numba on a GPU, and their streams."""

import lightwell as lw
import numpy as np
import pytest
from support import colours, gpu_library, noise, run_python, same

LONG_NAP = 40_000_000  # Cycles: about 20 ms, far longer than the calls that race with it.


@pytest.fixture
def torch():
    return gpu_library("torch")


@pytest.fixture
def cupy():
    return gpu_library("cupy")


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def image_of(array, **options):
    figure = lw.Figure(bare=True)
    return figure, figure.image(array, vmin=-8, vmax=8, **options)


def test_a_pinned_tensor(torch):
    same(lw.colorize(torch.from_numpy(noise()).pin_memory()), colours(noise()))


def test_a_steady_loop_never_touches_the_host(torch, cupy):
    for field in (torch.from_numpy(noise()).cuda(), cupy.asarray(noise())):
        figure, image = image_of(field)
        for step in range(8):
            if step == 4:
                before = lw.counters()
            image.update(field)
            torch.from_dlpack(figure.render())
            cupy.from_dlpack(lw.colorize(field))
        assert lw.counters() - before == (0, 0, 0, 0, 0)


@pytest.mark.parametrize("wrap", [lambda tensor: tensor, OnlyDlpack], ids=["torch", "dlpack"])
def test_an_update_is_ordered_on_a_side_stream(torch, wrap):
    fields = [torch.from_numpy(noise(seed=seed)).cuda() for seed in range(4)]
    field = torch.zeros_like(fields[0])
    figure, image = image_of(field)
    torch.cuda.synchronize()
    for seed, source in enumerate(fields):
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(LONG_NAP)
            field.copy_(source)
            image.update(wrap(field))
            field.zero_()
        same(figure.render(), colours(noise(seed=seed), -8, 8))
        torch.cuda.synchronize()


def test_a_tensor_of_another_stream_may_be_freed_at_once(torch):
    field = torch.from_numpy(noise()).cuda()
    figure, image = image_of(torch.zeros_like(field))
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(LONG_NAP)
        image.update(field)
    del field
    reused = [torch.zeros(23, 37, device="cuda") for _ in range(20)]
    same(figure.render(), colours(noise(), -8, 8))
    assert not reused[0].any()


def test_a_frame_is_not_reused_while_another_stream_reads_it(torch):
    fields = [torch.from_numpy(noise(seed=seed)).cuda() for seed in range(4)]
    figure, image = image_of(fields[0])
    side, results = torch.cuda.Stream(), []
    with torch.cuda.stream(side):
        torch.from_dlpack(figure.render()).clone()
    for field in fields:
        image.update(field)
        with torch.cuda.stream(side):
            frame = torch.from_dlpack(figure.render())
            torch.cuda._sleep(LONG_NAP)
            results.append(frame.clone())
            del frame
    torch.cuda.synchronize()
    for seed, result in enumerate(results):
        same(result.cpu(), colours(noise(seed=seed), -8, 8))


@pytest.mark.parametrize("adopted", [False, True])
@pytest.mark.parametrize("maps_on_side", [False, True])
def test_a_mapping_waits_for_a_side_stream(torch, context, adopted, maps_on_side):
    from test_gl import gl_buffer, in_buffer

    like, side = np.zeros(1000, "int32"), torch.cuda.Stream()
    buffer = lw.gl.Buffer.adopt(gl_buffer(like)) if adopted else lw.gl.Buffer.create(4000)
    for number in range(1, 4):
        with (
            torch.cuda.stream(side if maps_on_side else None),
            buffer.map(dtype=torch.int32) as mapping,
            torch.cuda.stream(side),
        ):
            tensor = torch.from_dlpack(mapping)
            torch.cuda._sleep(LONG_NAP)
            tensor.fill_(number)
        same(in_buffer(buffer.gl_name, like), like + number)


def test_cupy_flips_and_short_lived_streams(cupy):
    with cupy.cuda.Stream(non_blocking=True):
        field = cupy.asarray(noise())[::-1, ::-2]
        figure, _ = image_of(field, copy=False)
    del field
    frame = figure.render()
    del figure, _
    for pixels in (cupy.from_dlpack(frame), cupy.asarray(frame)):
        same(pixels.get(), colours(noise()[::-1, ::-2], -8, 8))
    same(np.from_dlpack(frame, device="cpu"), pixels.get())
    with pytest.raises(TypeError, match=r"\.numpy\(\)"):
        np.asarray(frame)


def test_a_cupy_kernel_writes_a_surface(cupy, context):
    source = """extern "C" __global__ void fill(cudaSurfaceObject_t surface) {
        surf2Dwrite(float(threadIdx.x + 10 * threadIdx.y), surface, threadIdx.x * 4, threadIdx.y);
    }"""
    texture = lw.gl.Texture.create((7, 5), "r32f")
    with texture.map("overwrite", direct=True) as mapping:
        cupy.RawKernel(source, "fill")((1,), (7, 5), (np.uint64(mapping.surface_object),))
    same(texture.read(), np.add.outer(10 * np.arange(5), np.arange(7)))


def test_numba(monkeypatch):
    monkeypatch.setattr(np, "row_stack", np.vstack, raising=False)  # numba-cuda still wants it.
    cuda = gpu_library("numba.cuda")
    field = cuda.to_device(noise(), stream=cuda.stream())
    same(cuda.as_cuda_array(lw.colorize(field)).copy_to_host(), colours(noise()))


def test_forked_data_loader_workers_beside_a_live_view(torch):
    printed = run_python("""
        import warnings, torch, lightwell as lw
        warnings.simplefilter("ignore", DeprecationWarning)
        view = lw.show(torch.zeros(8, 8, device="cuda"), "gray", 0, 255, bare=True, headless=True)
        data = [torch.full((8, 8), float(number)) for number in range(200, 256)]
        options = dict(batch_size=None, num_workers=2, multiprocessing_context="fork")
        for _ in range(2):
            for batch in torch.utils.data.DataLoader(data, **options):
                view.update(batch.cuda())
        print(view.read().numpy()[0, 0])
    """)
    assert printed == "[255 255 255 255]"


def test_a_list_of_losses_is_stacked_without_a_wait(torch):
    losses = list(torch.from_numpy(noise(300)).cuda().requires_grad_() * 1)
    line = lw.Figure().line(losses)
    torch.cuda.set_sync_debug_mode("error")
    try:
        line.update([float("nan"), *losses])
    finally:
        torch.cuda.set_sync_debug_mode("default")


def test_a_list_of_cupy_scalars(cupy):
    from test_torch_and_jax import check_history

    check_history(list(cupy.asarray(noise(70))), noise(70), "cuda")


def test_a_list_of_colours_follows_the_points_to_their_gpu(torch):
    figure = lw.Figure((2, 1), bare=True)
    figure.scatter(torch.tensor([[0.5, 0.5], [1.5, 0.5]]).cuda(), c=["red", (0, 0, 1)], size=0)
    figure.limits((0, 2), (0, 1))
    same(figure.render(), [[[255, 0, 0, 255], [0, 0, 255, 255]]])
