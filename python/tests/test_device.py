"""Contexts, streams, frames, kernels and pipelines."""

import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import clframe
from clframe import Frame, FrameDesc

GRAY = FrameDesc("gray", 16, 8)


def test_work_stays_on_the_device(noise):
    picture = noise(2, 8, 16, 3)
    with clframe.Context(clframe.default_context().device) as context, clframe.Stream() as stream:
        frames = clframe.upload(picture)
        inverted = clframe.invert(frames)
        batch, _ = clframe.to_tensor(list(inverted), (16, 8), layout="nhwc", dtype=np.uint8)
    assert stream.context is frames.context is context
    assert context.counters().launches == 2
    assert inverted.event.ready()
    assert inverted.event.timing().duration_ns > 0
    assert np.array_equal(batch, ~picture)
    assert np.array_equal(batch[-1].numpy(), ~picture[1:])
    assert np.array_equal(frames[1].crop((2, 1, 4, 6)).field("bottom"), picture[1, 2:7:2, 2:6])
    assert context.device in clframe.list_devices()
    assert "FrameDesc('rgb24', 16, 8, count=2)" in repr(frames)
    with pytest.raises(ValueError, match="context"):
        clframe.invert(frames, stream=clframe.Stream())
    with pytest.raises(IndexError):
        frames[2]
    with pytest.raises(TypeError, match="belongs to its process"):
        pickle.dumps(frames)


def test_calls_on_a_frame_keep_their_order_across_streams(noise):
    picture = noise(900, 900)
    frame = clframe.upload(picture)
    streams = [clframe.Stream(timings=False) for _ in range(3)]
    for turn in range(31):
        clframe.invert(frame, out=frame, stream=streams[turn % 3])
    assert frame.event.kernel.startswith("invert")
    assert np.array_equal(clframe.download(frame, out=clframe.pinned(frame.desc)), ~picture)


def test_a_borrowed_array_lives_while_its_work_does():
    stream = clframe.Stream()
    memory = np.zeros((2000, 2000), np.uint8)
    watch = weakref.ref(memory)
    frame = Frame.borrow(memory)
    del memory
    for _ in range(9):
        clframe.invert(frame, out=frame, stream=stream)
    result = clframe.copy(frame, stream=stream)
    assert watch() is not None
    del frame
    gc.collect()
    assert watch() is None
    assert (result.numpy() == 255).all()


def test_threads_share_a_context(noise):
    pictures = [noise(40, 50 + index) for index in range(40)]
    with ThreadPoolExecutor(4) as pool:
        for picture, result in zip(pictures, pool.map(clframe.invert, pictures), strict=True):
            assert np.array_equal(result, ~picture)


def test_a_kernel_of_ones_own(noise, tmp_path):
    source = """#include "clframe.h"
    __kernel void shade(__global uchar* data, clframe_plane plane, int add, float gain, uchar top) {
        const int2 at = (int2)(get_global_id(0), get_global_id(1));
        const float value = clframe_load(data, plane, at, 0, 0) * gain * SIGN + add;
        clframe_store(data, plane, at, 0, 0, fmin(value, top));
    }"""
    (tmp_path / "shade.cl").write_text(source)
    picture = noise(8, 16)
    wanted = np.clip(300 - 2 * picture.astype(int), 0, 200)
    frame = clframe.upload(picture)
    clframe.Kernel(source, "shade", defines={"SIGN": -1})((16, 8), picture, 300, 2.0, np.uint8(200))
    kernel = clframe.Kernel.from_file(tmp_path / "shade.cl", "shade", defines={"SIGN": -1})
    kernel((16, 8), frame, 300, 2.0, np.uint8(200), group=4)
    assert np.array_equal(picture, wanted)
    assert np.array_equal(frame, wanted)
    with pytest.raises(clframe.InvalidArgument):
        kernel((16, 8), frame)


def test_a_pipeline_has_neighbours_and_several_destinations():
    def work(frame):
        clframe.invert(frame.source.crop((0, 0, 16, 8)), out=frame.destination)
        clframe.copy(
            (frame.neighbors[1] or frame.source).crop((0, 0, 16, 8)), out=frame.destinations[1]
        )

    pictures = (np.full((8, 16 if number < 20 else 32), number, np.uint8) for number in range(30))
    with clframe.Pipeline(work, [GRAY, GRAY], later=1) as pipeline:
        outputs = list(pipeline.map(pictures))
    assert [(out.number, out.destination, int(out.picture[7, 15])) for out in outputs] == [
        (number, index, value)
        for number in range(30)
        for index, value in enumerate([255 - number, number if number in {19, 29} else number + 1])
    ]
    with pytest.raises(clframe.Error, match="closed"):
        pipeline.finish()


def test_a_pipeline_delivers_the_frames_before_a_failure():
    kept = []

    def work(frame):
        kept.append(frame.source)
        clframe.invert(frame.source, out=frame.destination)
        if frame.number == 5:
            pipeline.finish()

    pipeline = clframe.Pipeline(work, GRAY)
    numbers = []
    with pytest.raises(clframe.FrameError, match="frame 5") as caught:
        for output in pipeline.map([np.zeros((8, 16), np.uint8)] * 9):
            numbers.append(output.number)
    assert numbers == [0, 1, 2, 3, 4]
    assert "in use" in str(caught.value.__cause__)
    with pytest.raises(ValueError, match="taken this frame back"):
        kept[0].numpy()


def test_a_pipeline_may_be_cancelled_by_its_own_work():
    def work(frame):
        pipeline.cancel()

    pipeline = clframe.Pipeline(work, GRAY)
    assert pipeline.submit(np.zeros((8, 16), np.uint8)) == []


def test_prepare_compiles_for_arrays_at_any_strides(noise):
    with clframe.Context() as context:
        desc = clframe.FrameDesc("gray16le", 854, 8)
        clframe.prepare(desc, desc, lambda source, out: clframe.invert(source, out=out))
        before = context.counters()[:2]
        for first in range(3):
            picture = noise(8, 860 + first, dtype=np.uint16)[:, first : first + 854]
            assert np.array_equal(clframe.invert(picture), ~picture)
        assert context.counters()[:2] == before
        with pytest.raises(ZeroDivisionError):
            clframe.prepare(desc, desc, lambda source, out: 1 / 0)
        with pytest.raises(TypeError, match="incompatible function arguments"):
            clframe._core.prepare(desc, desc, None, None)
