"""What python.md and recipes.md show."""

import av
import numpy as np
import pytest

import clframe


def near(array, values, distance=1):
    return np.abs(np.asarray(array, float) - values).max() <= distance


def flat(*pixel, size=(4, 4)):
    return np.full((size[1], size[0], len(pixel)), pixel, np.uint8)


def test_arrays():
    size = clframe.fitted_within((8, 4), (4, 4))
    small = clframe.resize(flat(9, 8, 7, 99, size=(8, 4)), size, filter="lanczos", alpha="straight")
    assert small.shape == (2, 4, 4) and near(small, (9, 8, 7, 99))
    nv12 = clframe.convert(flat(0, 0, 255), "nv12", in_format="bgr24")
    assert nv12.shape == (6, 4) and nv12.desc.format == "nv12" and near(nv12[:4], 62.6)
    assert near(clframe.convert(nv12, format="rgb24"), (255, 0, 0))
    with pytest.raises(clframe.InvalidArgument):
        clframe.resize(small, (0, 4))


def test_hdr_to_sdr():
    planes = np.full((3, 2, 2), 512, np.uint16)
    planes[0] = 573
    hdr = clframe.view(planes, "yuv444p10le", matrix="bt2020", transfer="pq", primaries="bt2020")
    frame = clframe.to_av(hdr)
    frame.pts = 42
    sdr = clframe.convert(frame, "yuv420p", transfer="bt709", dither=True)
    result = clframe.to_av(sdr, like=frame)
    assert (result.pts, result.color_trc) == (42, 1) and near(result.to_ndarray()[:2], 214)


def test_a_ladder_with_a_logo():
    layer = clframe.Layer(clframe.upload(flat(255, 255, 255, 255)), x=0, y=0, opacity=0.8)
    sizes = [clframe.FrameDesc("yuv420p", *size) for size in [(4, 4), (2, 2)]]

    def work(frame):
        largest, *smaller = frame.destinations
        clframe.resize(frame.source, out=largest, fit="letterbox")
        clframe.overlay(largest, layer)
        clframe.resize([largest] * len(smaller), out=smaller)

    black = np.array([[16] * 8] * 8 + [[128] * 8] * 4, np.uint8)
    frames = [av.VideoFrame.from_ndarray(black, "yuv420p")] * 2
    with clframe.Pipeline(work, sizes) as pipeline:
        made = [(out.destination, clframe.to_av(out.picture)) for out in pipeline.map(frames)]
    assert [(index, frame.width) for index, frame in made] == [(0, 4), (1, 2)] * 2
    assert near(made[-1][1].to_ndarray()[:2], 191.2)


def test_tensors():
    frame = flat(255, 51, 0, size=(4, 2))
    batch, placements = clframe.to_tensor(
        [frame], (4, 4), fit="letterbox", pad=102, filter="bilinear", antialias=False
    )
    assert batch.shape == (1, 3, 4, 4) and near(batch[0, 0, :, 0], (0.4, 1, 1, 0.4), 0.001)
    assert tuple(placements[0].frame_point((2, 2))) == (2, 1)
    matrix = clframe.Homography.similarity([(1, 1), (3, 1)], [(0.5, 0.5), (1.5, 0.5)])
    items = [clframe.TensorItem(frame, matrix=matrix)]
    faces = clframe.to_tensor(items, (2, 1), filter="bilinear", mean=0.5, std=0.5)[0]
    assert near(faces[0, :, 0, 0], (1, -0.6, -1), 0.002)


def test_staying_on_the_device():
    with clframe.Stream():
        frame = clframe.upload(flat(0, 0, 0))
        clframe.fill(frame, (255, 128, 0))
        small = clframe.resize(frame, (2, 2))
    assert near(small.numpy(), (255, 128, 0))
