"""Times everyday calls on the CPU, from array to array, beside the best libraries for each.

Every library has its default settings and threads, and allocates its result. A peer takes part only
where it does the same work, so OpenCV's bicubic, which does not antialias, only enlarges.
"""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

import av
import cv2
import numpy as np
import pyvips
import torch
from timing import MEAN, QUICK, STD, Contenders, noise, report

import clframe

Races = Iterator[tuple[str, Contenders]]
Size = tuple[int, int]


def by_torch(picture: Any, size: Size, mode: str, **options: Any) -> Any:
    batch = torch.from_numpy(picture)[None].permute(0, 3, 1, 2)
    return torch.nn.functional.interpolate(batch, size[::-1], mode=mode, **options)


def by_vips(picture: Any, size: Size) -> Any:
    image = pyvips.Image.new_from_memory(picture, picture.shape[1], picture.shape[0], 3, "uchar")
    across, down = size[0] / image.width, size[1] / image.height
    return image.resize(across, vscale=down, kernel="cubic", gap=0).write_to_memory()


def by_ffmpeg(picture: Any, given: str, **wanted: Any) -> Any:
    frame = av.VideoFrame.from_numpy_buffer(picture, given)
    return partial(av.video.reformatter.VideoReformatter().reformat, frame, **wanted)


def resizes(rgb: Any, width: int, height: int) -> Races:
    smaller, larger = (width * 10 // 23, height * 10 // 23), (width * 7 // 5, height * 7 // 5)

    def swscale(size: Size, name: str) -> Any:
        return by_ffmpeg(rgb, "rgb24", width=size[0], height=size[1], interpolation=name)

    def opencv(size: Size, interpolation: int) -> Any:
        return partial(cv2.resize, rgb, size, interpolation=interpolation)

    calls: Contenders = {
        "clframe": partial(clframe.scale, rgb, smaller),
        "OpenCV": opencv(smaller, cv2.INTER_LINEAR),
        "PyTorch": partial(by_torch, rgb, smaller, "bilinear"),
    }
    yield "scale", calls
    for name, size in ("bicubic down", smaller), ("bicubic up", larger):
        calls = {
            "clframe": partial(clframe.resize, rgb, size),
            "PyTorch": partial(by_torch, rgb, size, "bicubic", antialias=True),
            "libvips": partial(by_vips, rgb, size),
            "FFmpeg": swscale(size, "BICUBIC"),
        }
        yield name, calls | ({"OpenCV": opencv(size, cv2.INTER_CUBIC)} if size is larger else {})
    calls = {
        "clframe": partial(clframe.resize, rgb, smaller, filter="area"),
        "OpenCV": opencv(smaller, cv2.INTER_AREA),
        "FFmpeg": swscale(smaller, "AREA"),
    }
    yield "area", calls
    calls = {
        "clframe": partial(clframe.resize, rgb, smaller, filter="nearest"),
        "OpenCV": opencv(smaller, cv2.INTER_NEAREST),
        "PyTorch": partial(by_torch, rgb, smaller, "nearest-exact"),
    }
    yield "nearest", calls
    blob = cv2.dnn.Image2BlobParams(1 / 255 / np.array(STD), (640, 640), 255 * np.array(MEAN))
    calls = {
        "clframe": partial(clframe.to_tensor, rgb, (640, 640), mean=MEAN, std=STD, **QUICK),
        "OpenCV": partial(cv2.dnn.blobFromImageWithParams, rgb, blob),
    }
    yield "to_tensor", calls


def conversions(rgb: Any, width: int, height: int) -> Races:
    even = np.ascontiguousarray(rgb[: height // 2 * 2])
    for name, picture, given, wanted, code in (
        ("NV12 to RGB", noise(len(even) * 3 // 2, width), "nv12", "rgb24", cv2.COLOR_YUV2RGB_NV12),
        ("RGB to I420", even, "rgb24", "yuv420p", cv2.COLOR_RGB2YUV_I420),
        ("RGB to gray", rgb, "rgb24", "gray", cv2.COLOR_RGB2GRAY),
    ):
        calls: Contenders = {
            "clframe": partial(clframe.convert, picture, wanted, in_format=given),
            "OpenCV": partial(cv2.cvtColor, picture, code),
            "FFmpeg": by_ffmpeg(picture, given, format=wanted),
        }
        yield name, calls


def others(rgb: Any, width: int, height: int) -> Races:
    turn = clframe.Homography.rotation(10, (width / 2, height / 2))
    affine, other = np.reshape(turn.values[:6], (2, 3)), rgb[::-1].copy()
    pairs: dict[str, tuple[Any, Any]] = {
        "warp": (
            partial(clframe.warp, rgb, turn),
            partial(cv2.warpAffine, rgb, affine, (width, height)),
        ),
        "Gaussian of 1.3": (
            partial(clframe.blur, rgb, 1.3),
            partial(cv2.GaussianBlur, rgb, (9, 9), 1.3),
        ),
        "Gaussian of 8": (
            partial(clframe.blur, rgb, 8),
            partial(cv2.GaussianBlur, rgb, (49, 49), 8),
        ),
        "box of 15": (partial(clframe.blur, rgb, box=15), partial(cv2.blur, rgb, (15, 15))),
        "flip": (partial(clframe.flip, rgb, "horizontal"), partial(cv2.flip, rgb, 1)),
        "turn": (partial(clframe.rotate, rgb), partial(cv2.rotate, rgb, cv2.ROTATE_90_CLOCKWISE)),
        "difference": (
            partial(clframe.transform, rgb, "abs(a - b)", other),
            partial(cv2.absdiff, rgb, other),
        ),
    }
    for name, (ours, theirs) in pairs.items():
        yield name, {"clframe": ours, "OpenCV": theirs}


if __name__ == "__main__":
    print(clframe.default_context())
    pyvips.cache_set_max(0)  # It would hand back the last result.
    for width, height in (500, 375), (1280, 720), (4032, 3024):
        leads = {}
        for races in resizes, conversions, others:
            for name, calls in races(noise(height, width, 3), width, height):
                if times := report(f"{name} of {width}x{height}", calls, seconds=0.1, rest=0.01):
                    ours = times.pop("clframe")
                    leads[name] = min(times.values()) / ours
        if leads:
            print(
                f"Leads at {width}x{height}:",
                *(f"{name} {lead:.2f}," for name, lead in leads.items()),
            )
            print(f"their geometric mean is {statistics.geometric_mean(leads.values()):.2f}")
