"""PyAV's frames. Nothing here imports PyAV."""

import struct
import sys
from typing import Any

import numpy as np

from ._arrays import View
from ._desc import FrameDesc, desc_of, layout_of
from ._errors import InvalidArgument
from ._native import core

# The numbers of ITU-T H.273, and FFmpeg's for the range.
_MATRICES = {1: "bt709", 5: "bt601", 6: "bt601", 9: "bt2020"}
_UNSPECIFIED = 2
_RANGES = {1: "limited", 2: "full"}


def is_av_frame(given: object) -> bool:
    av = sys.modules.get("av")
    return av is not None and isinstance(given, av.VideoFrame)


def _peak_nits(frame: Any) -> float | None:
    """MaxCLL, or else the mastering display's peak."""
    peaks = []
    if light := frame.side_data.get("CONTENT_LIGHT_LEVEL"):
        peaks.append(struct.unpack_from("I", bytes(light))[0])
    if display := frame.side_data.get("MASTERING_DISPLAY_METADATA"):
        numerator, denominator, _, is_given = struct.unpack_from("4i", bytes(display), 72)
        peaks.append(numerator / denominator if is_given and denominator else 0)
    return next((float(nits) for nits in peaks if 1 <= nits <= 10000), None)


def fixed_tags(frame: Any) -> tuple[tuple[str, str], ...]:
    """Those that PyAV gives no way to change."""
    is_jpeg = frame.format.name.startswith("yuvj")
    return (("range", "full"), ("siting", "center")) if is_jpeg else (("siting", "left"),)


def _describe(frame: Any) -> FrameDesc:
    fixed = dict(fixed_tags(frame))
    format = frame.format.name.replace("yuvj", "yuv")
    if format not in core.formats():
        raise InvalidArgument(
            f"the PyAV frame is {format}, which clframe does not have; reformat it"
        )
    family = layout_of(desc_of((format, frame.width, frame.height))).family
    matrix = "bt709"
    if family == "yuv":
        if frame.colorspace not in {*_MATRICES, _UNSPECIFIED}:
            raise InvalidArgument(
                f"the PyAV frame's colorspace is number {frame.colorspace}; clframe has BT.601, BT.709 and BT.2020"
            )
        matrix = _MATRICES.get(frame.colorspace, "bt601" if frame.height <= 576 else "bt709")
    codes = fixed.get("range", None if family == "rgb" else _RANGES.get(frame.color_range))
    transfer, primaries = core.light_of_numbers(frame.color_trc, frame.color_primaries)
    peak = _peak_nits(frame) if transfer == "pq" else None
    siting = fixed["siting"]
    return desc_of(
        (format, frame.width, frame.height, 1, matrix, codes, siting, transfer, primaries, peak)
    )


class _Rows:
    """PyAV's own buffers are wrong for a plane that is stored bottom-up, as after vflip."""

    def __init__(self, plane: Any, row_bytes: int, rows: int) -> None:
        self._plane = plane
        self.__array_interface__ = {
            "version": 3,
            "typestr": "|u1",
            "data": (plane.buffer_ptr, False),
            "shape": (rows, row_bytes),
            "strides": (plane.line_size, 1),
        }


def view_of_frame(frame: Any, is_written: bool) -> View:
    desc = _describe(frame)
    if is_written:
        # A decoder may still refer to the pixels.
        frame.make_writable()
    planes = list(zip(frame.planes, layout_of(desc).planes, strict=False))
    arrays = tuple(np.asarray(_Rows(plane, *size)) for plane, size in planes)
    spacing = [(0, plane.line_size, 0) for plane, _ in planes]
    return View(desc, core.View.make(desc._handle, arrays, spacing))


def set_tags(frame: Any, desc: FrameDesc, source: object) -> None:
    """The time stamp comes from the source, if that has one."""
    family = layout_of(desc).family
    matrix, frame.color_trc, frame.color_primaries = core.tag_numbers(desc)
    frame.colorspace = 0 if family == "rgb" else matrix
    frame.color_range = (
        1 if (desc.range or ("limited" if family == "yuv" else "full")) == "limited" else 2
    )
    if is_av_frame(source):
        like: Any = source
        frame.pts = like.pts
        if like.time_base is not None:
            frame.time_base = like.time_base
