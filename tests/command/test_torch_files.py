"""Files that torch writes, by itself or through the safetensors package."""

import numpy as np
import pytest
from oracle import assert_same, noise
from python_line import shown_by

pytestmark = pytest.mark.frameworks
torch = pytest.importorskip("torch")
save_file = pytest.importorskip("safetensors.torch").save_file

FIELD = torch.from_numpy(noise("float32"))
FLOAT8 = ["e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0fnu"]


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "bool", "complex64"])
def test_types(lightwell, tmp_path, dtype):
    values = torch.complex(FIELD, FIELD.flip(0)) if dtype == "complex64" else FIELD.relu()
    tensor = values.to(getattr(torch, dtype))
    save_file({"step": torch.tensor(3), "w": tensor}, tmp_path / "m.safetensors", {"format": "pt"})
    expected = lightwell.bare((tensor.float() if dtype == "bfloat16" else tensor).numpy())
    assert_same(lightwell.bare("m.safetensors:w"), expected)


@pytest.mark.parametrize("name", FLOAT8)
def test_every_float8(lightwell, tmp_path, name):
    codes = torch.arange(256).to(torch.uint8).reshape(16, 16)
    tensor = codes.view(getattr(torch, f"float8_{name}"))
    save_file({"w": tensor}, tmp_path / "m.safetensors")
    # Each range of sizes gets the whole colormap in turn.
    limits = [2.0**power for power in (-124, -14, -10, -6, -2, 2, 6, 10, 14, 126)]
    for options in [(), ("--norm", "log"), *((f"--vmin={-x}", f"--vmax={x}") for x in limits)]:
        expected = lightwell.bare(tensor.float().numpy(), *options)
        assert_same(lightwell.bare("m.safetensors", *options), expected, codes)


def test_float4_is_not_in_the_way(lightwell, tmp_path):
    packed = torch.zeros(4, 4, dtype=torch.uint8).view(torch.float4_e2m1fn_x2)
    save_file({"packed": packed, "w": FIELD}, tmp_path / "m.safetensors")
    assert "'F4' holds packed floats" in lightwell.refusal("m.safetensors:packed")
    assert_same(lightwell.bare("m.safetensors:w"), lightwell.bare(FIELD.numpy()))


@pytest.mark.parametrize("is_zip", [True, False])
@pytest.mark.parametrize(
    ("name", "saved", "key"),
    [
        ("it's.pt", FIELD, None),
        ("a.pth", {"step": 3, "w": FIELD}, "w"),
        ("a.bin", {"w": FIELD}, "w"),
    ],
    ids=["tensor", "checkpoint", "weights"],
)
def test_pt(lightwell, tmp_path, name, saved, key, is_zip):
    torch.save(saved, tmp_path / name, _use_new_zipfile_serialization=is_zip)
    assert np.array_equal(shown_by(lightwell, name, "a PyTorch file", key), FIELD)


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_torchscript(lightwell, tmp_path):
    model = torch.nn.Linear(3, 4)
    torch.jit.trace(model, torch.ones(3)).save(tmp_path / "a.pt")
    shown = shown_by(lightwell, "a.pt", "a PyTorch file of TorchScript", "weight")
    assert np.array_equal(shown, model.weight.detach())
