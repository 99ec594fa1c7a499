"""A borrowed torch tensor is never read after torch frees its memory."""

import contextlib
import ctypes
import gc
import weakref

import lightwell as lw
import numpy as np
import pytest
from support import gpu_library, library, run_job


@pytest.mark.parametrize("place", [pytest.param("cpu", marks=pytest.mark.frameworks), "cuda"])
def test_a_borrowed_tensor_is_never_read_after_it_is_freed(place):
    torch = (library if place == "cpu" else gpu_library)("torch")

    def level():
        _takers_of_freed_memory = [torch.full((2048, 2048), 250.0, device=place) for _ in range(2)]
        return figure.render().numpy()[4, 4, 0]

    model = torch.nn.Linear(2048, 2048, device=place).requires_grad_(False)
    model.weight.fill_(100)
    figure = lw.Figure((8, 8), bare=True)
    image = figure.image(model.weight, "gray", 0, 256, copy=False)
    model.half()
    assert level() == 100

    tensor = torch.full((2048, 2048), 50.0, device=place)
    image.update(tensor[5:])
    tensor.resize_(4096, 2048)
    is_told = pytest.warns(lw.FallbackWarning, match="old values")
    with is_told if place == "cpu" else contextlib.nullcontext():
        assert level() == 50
    image.update(tensor.fill_(60))
    assert level() == 60

    tensor.untyped_storage().resize_(0)
    if place == "cpu":
        assert level() == 60
    else:
        with pytest.raises(lw.MisuseError, match="freed"):
            figure.render()
    image.update(model.weight)
    assert level() == 100


@pytest.mark.frameworks
def test_a_borrowed_tensor_may_be_freed_during_a_frame():
    library("torch")
    code = """
        import time, torch, lightwell as lw
        tensor = torch.zeros(4096, 4096)
        storage, figure = tensor.untyped_storage(), lw.Figure((8, 8), bare=True)
        image = figure.image(tensor, "gray", 0, 256, copy=False)
        with figure.show(headless=True, budget=1, fps=1000) as view:
            for step in range(30):
                image.update(tensor)
                time.sleep(step / 2000)
                storage.resize_(0)
                storage.resize_(4 * tensor.numel())
                tensor.fill_(8 * step + 8)
                assert abs(int(view.read().numpy()[4, 4, 0]) - 8 * step) <= 1
        print("done")
    """
    job = run_job(code)
    assert (job.returncode, job.stdout) == (0, "done\n"), job.stderr
    assert job.stderr.count("\n") == job.stderr.count("shows the old values") <= 1


@pytest.mark.frameworks
def test_a_borrowed_tensor_whose_size_is_the_cpus_number_in_torch():
    torch = library("torch")
    for _ in range(20):
        tensor, figure = torch.full((120, 136), 50.0), lw.Figure((8, 8), bare=True)
        figure.image(tensor, "gray", 0, 256, copy=False)
        tensor.untyped_storage().resize_(16)
        with pytest.warns(lw.FallbackWarning, match="old values"):
            assert figure.render().numpy()[4, 4, 0] == 50


@pytest.mark.frameworks
@pytest.mark.parametrize("source", ["numpy", "mapped file"])
def test_a_borrowed_tensor_on_foreign_memory_may_be_moved_to_shared_memory(source, tmp_path):
    torch = library("torch")
    if source == "numpy":
        elements = np.full((2048, 2048), 50, "float32")
        tensor, is_alive = torch.from_numpy(elements), weakref.ref(elements)
        del elements
    else:
        torch.save(torch.full((2048, 2048), 50.0), tmp_path / "tensor.pt")
        tensor, is_alive = torch.load(tmp_path / "tensor.pt", mmap=True), None
    figure = lw.Figure((8, 8), bare=True)
    figure.image(tensor, "gray", 0, 256, copy=False)
    tensor.share_memory_().fill_(200)
    with pytest.warns(lw.FallbackWarning, match="old values"):
        assert figure.render().numpy()[4, 4, 0] == 50
    if is_alive:
        assert is_alive() is not None
        del figure
        gc.collect()
        assert is_alive() is None


def allocated_bytes():
    class Mallinfo(ctypes.Structure):
        _fields_ = [("counts", ctypes.c_size_t * 10)]

    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = Mallinfo
    _, _, _, _, mapped, _, _, on_heaps, _, _ = mallinfo().counts
    return mapped + on_heaps


@pytest.mark.frameworks
@pytest.mark.parametrize("first", ["tensor", "figure"])
@pytest.mark.parametrize("is_resized", [False, True])
def test_a_borrowed_tensors_memory_goes_with_its_last_owner(is_resized, first):
    torch = library("torch")

    def blocks():
        gc.collect()
        return round((allocated_bytes() - before) / 4096**2 / 4)

    gc.collect()
    before = allocated_bytes()
    owners = {"tensor": torch.ones(4096, 4096), "figure": lw.Figure((8, 8), columns=2)}
    for column in range(2):
        owners["figure"][0, column].image(owners["tensor"], copy=False)
    if is_resized:
        owners["tensor"].resize_(4097, 4096)
    assert blocks() == 1 + is_resized
    del owners[first]
    assert blocks() == 1 + (is_resized and first == "tensor")
    owners.clear()
    assert blocks() == 0
