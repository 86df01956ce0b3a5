"""What an array holds, by its shape and its dtype. Nothing here has memory."""

import contextlib
import math
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from ._desc import FrameDesc, Size, layout_of
from ._errors import InvalidArgument
from ._native import core

Shape: TypeAlias = tuple[int, ...]

# For one to four channels.
_USUAL_FORMATS = {
    "uint8": ("gray", "u8x2", "rgb24", "rgba"),
    "uint16": ("gray16le", "u16x2", "rgb48le", "rgba64le"),
    "float32": ("grayf32le", "f32x2", "rgbf32le", "rgbaf32le"),
} | {
    dtype: tuple(f"{prefix}x{channels}" for channels in range(1, 5))
    for dtype, prefix in {"int8": "s8", "int16": "s16", "int32": "s32", "float16": "f16"}.items()
}


@lru_cache(maxsize=256)
def array_type(desc: FrameDesc) -> tuple[Shape, str]:
    """The shape and the dtype of the tightly packed array."""
    return tuple(core.shape_of(desc._handle)), layout_of(desc).dtype


def _guesses(shape: Shape, format: str) -> list[tuple[int, int, int]]:
    """The widths, heights and counts that an array of that format might have."""
    stacked_rows = array_type(FrameDesc(format, 48, 4))[0][0]
    found = []
    for count, rest in ((1, shape), (shape[0], shape[1:])) if shape else ():
        if len(rest) in {2, 3}:
            found += [(rest[1], rest[0], count), (rest[-1], rest[-2], count)]
            found.append((rest[1], rest[0] * 4 // stacked_rows, count))
    return found


@lru_cache(maxsize=256)
def desc_of_array(
    shape: Shape, dtype: str, format: str | None, size: Size | None, name: str
) -> FrameDesc:
    """What an array holds. `name` is for messages."""
    if 0 in shape:
        raise InvalidArgument(f"{name} has the shape {shape}, which holds no pixels")
    if format is None:
        if dtype not in _USUAL_FORMATS:
            raise TypeError(
                f"{name} has the dtype {dtype}; clframe takes {', '.join(_USUAL_FORMATS)}"
            )
        channels = 1 if len(shape) == 2 else shape[-1] if len(shape) in {3, 4} else 0
        if not 1 <= channels <= 4:
            raise InvalidArgument(
                f"{name} has the shape {shape}; a picture is HxW or HxWxC, and a batch NxHxWxC, with 1 to 4 channels"
            )
        count, height, width = shape[:3] if len(shape) == 4 else (1, *shape[:2])
        if size is None:
            return FrameDesc(_USUAL_FORMATS[dtype][channels - 1], width, height, count)
        format = _USUAL_FORMATS[dtype][channels - 1]
    wanted = layout_of(FrameDesc(format, 48, 4)).dtype
    if dtype != wanted and not (size and dtype == "uint8"):
        raise TypeError(f"{name} has the dtype {dtype}, and {format} needs {wanted}")
    if size:
        picture_bytes = FrameDesc(format, *size)._handle.packed_bytes()
        count, rest = divmod(math.prod(shape) * np.dtype(dtype).itemsize, picture_bytes)
        if rest:
            raise InvalidArgument(
                f"{name} has the shape {shape}, and {format} at {size[0]}x{size[1]} takes {picture_bytes} bytes a picture"
            )
        return FrameDesc(format, *size, count)
    for width, height, count in _guesses(shape, format):
        with contextlib.suppress(InvalidArgument):
            desc = FrameDesc(format, width, height, count)
            if shape in {(own := array_type(desc)[0]), (*own, 1), (1, *own), (1, *own, 1)}:
                return desc
    example = array_type(FrameDesc(format, 1920, 1080))[0]
    raise InvalidArgument(
        f"{name} has the shape {shape}, which is no {format} picture; at 1920x1080 that is {example}. "
        "For other layouts, give clframe.view() the size or the planes"
    )
