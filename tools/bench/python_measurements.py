"""Times the measurements beside OpenCV's and FFmpeg's.

They go from arrays to numbers, and every side has its default threads.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import count, cycle
from typing import Any

import av
import cv2
import numpy as np
from numpy.typing import NDArray
from timing import report

import clframe


def in_turn(
    call: Callable[..., object], pictures: list[Any], arity: int = 1
) -> Callable[[], object]:
    """Each call gets the next pictures, so large ones are no longer in the cache."""
    following = cycle(pictures)
    return lambda: call(*(next(following) for _ in range(arity)))


def opencv_stats(*planes: Any) -> object:
    """minMaxLoc takes one channel, so this leaves out telling the channels' extremes apart."""
    return [(cv2.meanStdDev(own), cv2.minMaxLoc(own.reshape(len(own), -1))) for own in planes]


def opencv_histogram(*planes: Any) -> object:
    return [
        cv2.calcHist([own], [channel], None, [256], [0, 256])
        for own in planes
        for channel in range(own.shape[2])
    ]


def ffmpeg_ssim(like: av.VideoFrame) -> Callable[[av.VideoFrame, av.VideoFrame], object]:
    graph = av.filter.Graph()
    inputs = [
        graph.add_buffer(
            width=like.width, height=like.height, format=like.format, time_base=like.time_base
        )
        for _ in range(2)
    ]
    ssim = graph.add("ssim")
    for index, own in enumerate(inputs):
        own.link_to(ssim, 0, index)
    ssim.link_to(graph.add("buffersink"))
    graph.configure()
    times = count()

    def measure(a: av.VideoFrame, b: av.VideoFrame) -> object:
        a.pts = b.pts = next(times)
        inputs[0].push(a)
        inputs[1].push(b)
        return graph.pull()

    return measure


def measurements(format: str, width: int, height: int) -> None:
    name = f"{format} {width}x{height}"
    shape = (height * 3 // 2, width) if format == "nv12" else (height, width, 3)
    random = np.random.default_rng(1)
    noise = [random.integers(0, 256, shape, np.uint8) for _ in range(8)]

    def planes(array: Any) -> list[Any]:
        return (
            [array[:height, :, None], array[height:].reshape(-1, width // 2, 2)]
            if format == "nv12"
            else [array]
        )

    def beside_opencv(title: str, ours: Any, theirs: Any, arrays: list[Any]) -> None:
        report(
            f"{title} {name}",
            {
                "clframe": in_turn(partial(ours, in_format=format), arrays),
                "cv2": in_turn(lambda own: theirs(*planes(own)), arrays),
            },
        )

    def means(picture: NDArray[Any], in_format: str) -> Any:
        return clframe.stats(picture, in_format=in_format).mean

    def psnr(a: NDArray[Any], b: NDArray[Any]) -> Any:
        return clframe.compare(a, b, in_format=format, ssim=False).psnr

    def ssim(a: NDArray[Any], b: NDArray[Any]) -> Any:
        return clframe.compare(a, b, in_format=format).ssim

    beside_opencv("stats", means, opencv_stats, noise)
    beside_opencv("histogram of noise", clframe.histogram, opencv_histogram, noise)
    beside_opencv(
        "histogram of one colour",
        clframe.histogram,
        opencv_histogram,
        [own * 0 + 99 for own in noise],
    )
    report(
        f"compare without SSIM {name}",
        {
            "clframe": in_turn(psnr, noise, 2),
            "cv2": in_turn(cv2.PSNR, noise, 2),
        },
    )
    # FFmpeg's filter takes only planar formats, so it gets the same samples in those.
    planar = "yuv420p" if format == "nv12" else "gbrp"
    frames = [av.VideoFrame.from_ndarray(own, format).reformat(format=planar) for own in noise]
    frames[0].time_base = Fraction(1, 25)
    report(
        f"SSIM {name}",
        {
            "clframe": in_turn(ssim, noise, 2),
            "FFmpeg": in_turn(ffmpeg_ssim(frames[0]), frames, 2),
        },
    )


if __name__ == "__main__":
    print(clframe.default_context(), "OpenCV", cv2.__version__, "FFmpeg", av.ffmpeg_version_info)
    measurements("nv12", 3840, 2160)
    measurements("rgb24", 500, 375)
