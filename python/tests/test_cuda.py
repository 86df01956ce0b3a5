"""Beside PyTorch on an NVIDIA GPU."""

import os

import numpy as np
import pytest

import clframe

LETTERBOX = {"fit": "letterbox", "pad": 114, "filter": "bilinear", "antialias": False}


@pytest.fixture
def torch():
    module = pytest.importorskip("torch")
    if not module.cuda.is_available():
        pytest.skip("PyTorch has no CUDA device")
    with clframe.Context("NVIDIA CUDA"):
        yield module


def test_other_devices_refuse_by_name():
    with pytest.raises(clframe.DeviceNotFound, match=r"share memory with CUDA.*not run by NVIDIA"):
        clframe.Tensor(clframe.TensorDesc(8, 8), clframe.Context("cpu"), cuda=True)
    with pytest.raises(BufferError, match="cuda=True"):
        np.from_dlpack(clframe.Tensor(clframe.TensorDesc(8, 8)))


def test_surfaces_give_the_bytes_of_the_cpu(torch, noise):
    pictures = [noise(162, 256)[:, :192], noise(72, 64)]
    surfaces = [
        torch.zeros(162, 256, dtype=torch.uint8).cuda()[:, :192],
        torch.from_numpy(pictures[1]).cuda(),
    ]
    surfaces[0].copy_(torch.from_numpy(pictures[0]))
    wanted, _ = clframe.to_tensor(
        pictures, (64, 64), in_format="nv12", context=clframe.Context("cpu"), **LETTERBOX
    )
    batch, _ = clframe.to_tensor(surfaces, (64, 64), in_format="nv12", **LETTERBOX)
    shared = torch.from_dlpack(batch)
    assert shared.data_ptr() == torch.from_dlpack(batch).data_ptr()
    assert torch.from_dlpack(batch[1]).data_ptr() == shared[1].data_ptr()
    del batch
    assert np.array_equal(shared.cpu(), wanted)
    own = torch.zeros(2, 3, 64, 64).cuda()
    clframe.to_tensor(surfaces, out=own, in_format="nv12", **LETTERBOX)
    assert np.array_equal(own.cpu(), wanted)


def test_pictures_go_both_ways(torch, noise):
    picture = noise(30, 40, 3)
    on_gpu = torch.from_numpy(picture).cuda()
    assert np.array_equal(torch.from_dlpack(clframe.invert(on_gpu)).cpu(), ~picture)
    assert np.array_equal(clframe.upload(on_gpu), picture)
    clframe.draw(on_gpu[5:], [(0, 0, 40, 2)], (1, 2, 3))
    picture[5:7] = 1, 2, 3
    assert np.array_equal(on_gpu.cpu(), picture)
    with pytest.raises(ValueError, match="strides"):
        clframe.invert(on_gpu[:, ::2])
    with pytest.raises(clframe.DeviceNotFound):
        clframe.invert(on_gpu, context=clframe.Context("cpu"))


def test_nothing_is_stale_or_leaks_in_ten_thousand_rounds(torch):
    surfaces = [torch.zeros(64, 64, 3, dtype=torch.uint8).cuda() for _ in range(4)]
    desc = clframe.TensorDesc(64, 64, 4, "nhwc", "uint8")
    side = torch.cuda.Stream()
    wrong = torch.zeros((), dtype=torch.int64).cuda()

    def used():
        torch.cuda.synchronize()
        with open("/proc/self/statm") as pages:
            return (
                len(os.listdir("/proc/self/fd")),
                torch.cuda.mem_get_info()[0],
                int(pages.read().split()[1]) * 4096,
            )

    for turn in range(10_000):
        if turn % 100 == 0:
            batch = clframe.Tensor(desc, cuda=True)
            shared = torch.from_dlpack(batch)
        with torch.cuda.stream(side):
            for surface in surfaces:
                surface.random_(256)
            clframe.to_tensor(surfaces, out=batch)
            wrong += (shared != torch.stack(surfaces)).sum()
        if turn == 999:
            before = used()
    descriptors, free_bytes, host_bytes = used()
    assert wrong.item() == 0
    assert descriptors == before[0]
    assert free_bytes >= before[1]
    assert host_bytes < before[2] + (4 << 20)
