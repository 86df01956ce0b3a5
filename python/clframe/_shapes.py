"""How the shape and the strides of an array stand to a description. Nothing here has memory."""

import contextlib
import math
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from ._desc import FrameDesc, Size, layout_of
from ._errors import InvalidArgument

Shape: TypeAlias = tuple[int, ...]
Spacing: TypeAlias = tuple[tuple[int, int, int], ...]
"""Each plane's offset, pitch and picture stride, in bytes."""

# For one to four channels.
_USUAL_FORMATS = {
    "uint8": ("gray", "u8x2", "rgb24", "rgba"),
    "uint16": ("gray16le", "u16x2", "rgb48le", "rgba64le"),
    "float32": ("grayf32le", "f32x2", "rgbf32le", "rgbaf32le"),
} | {
    dtype: tuple(f"{prefix}x{channels}" for channels in range(1, 5))
    for dtype, prefix in {"int8": "s8", "int16": "s16", "int32": "s32", "float16": "f16"}.items()
}

_LONGEST_PITCH = 1 << 20


@lru_cache(maxsize=256)
def array_type(desc: FrameDesc) -> tuple[Shape, str]:
    """The shape and the dtype of the tightly packed array."""
    dtype, _, planes = layout_of(desc)
    item_bytes = np.dtype(dtype).itemsize
    row, rows = planes[0][0] // item_bytes, planes[0][1]
    samples = sum(row_bytes * count for row_bytes, count in planes) // item_bytes
    shape: Shape
    if len(planes) == 1:
        has_channels = row > desc.width and row % desc.width == 0 and row <= 4 * desc.width
        shape = (rows, desc.width, row // desc.width) if has_channels else (rows, row)
    elif len(set(planes)) == 1:
        shape = (len(planes), rows, row)
    else:
        shape = (samples // row, row) if samples % row == 0 else (samples,)
    return (desc.count, *shape) if desc.count > 1 else shape, dtype


def _without_ones(shape: Shape) -> Shape:
    return tuple(side for side in shape if side != 1)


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
        picture_bytes = packed_bytes(FrameDesc(format, *size))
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


def packed_bytes(desc: FrameDesc) -> int:
    return desc.count * sum(row_bytes * rows for row_bytes, rows in layout_of(desc).planes)


def _is_dense(shape: Shape, strides: Shape, item_bytes: int) -> bool:
    return all(
        side == 1 or stride == item_bytes * math.prod(shape[axis + 1 :])
        for axis, (side, stride) in enumerate(zip(shape, strides, strict=True))
    )


@lru_cache(maxsize=256)
def packed_spacing(desc: FrameDesc) -> Spacing:
    found, offset = [], 0
    for row_bytes, rows in layout_of(desc).planes:
        found.append((offset, row_bytes, packed_bytes(desc) // desc.count))
        offset += row_bytes * rows
    return tuple(found)


@lru_cache(maxsize=256)
def spacing_of(desc: FrameDesc, shape: Shape, strides: Shape, dtype: str) -> Spacing | None:
    """Where the planes lie in an array of the right size; None unless it has rows of whole pixels."""
    item_bytes = np.dtype(dtype).itemsize
    if _is_dense(shape, strides, item_bytes):
        return packed_spacing(desc)
    own = array_type(desc)[0]
    if _without_ones(shape) != _without_ones(own):
        return None
    given = iter(stride for side, stride in zip(shape, strides, strict=True) if side != 1)
    steps = [next(given) if side != 1 else 0 for side in own]
    planes = layout_of(desc).planes
    stride = steps.pop(0) if desc.count > 1 else 0
    own = own[-len(steps) :]
    is_planar = len(planes) > 1 and len(own) == 3
    rows_axis = 1 if is_planar else 0
    pitch = steps[rows_axis] if own[rows_axis] > 1 else planes[0][0]
    if (
        len({row_bytes for row_bytes, _ in planes}) > 1
        or not _is_dense(own[rows_axis + 1 :], tuple(steps[rows_axis + 1 :]), item_bytes)
        or not planes[0][0] <= abs(pitch) <= _LONGEST_PITCH
        or (desc.count > 1 and abs(stride) < abs(pitch) * own[rows_axis])
    ):
        return None
    return tuple(
        (
            index * steps[0] if is_planar else pitch * sum(rows for _, rows in planes[:index]),
            pitch,
            stride,
        )
        for index in range(len(planes))
    )
