"""From pictures to a model's input."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arrays import Memory, View, new_array, view_of
from ._call import Call, Operand, Source, checked_size, listed
from ._desc import Point, Rect, Size, TensorDesc, Window
from ._errors import InvalidArgument
from ._frames import Tensor
from ._native import core
from ._options import TensorOptions
from ._runtime import context_of
from ._values import Homography, moved_points


@dataclass(frozen=True)
class TensorItem:
    """What goes into one slot: a box of a picture, a window of it, or what a matrix makes of it.

    All three count the stored pixels. The slot shows a box or a window upright.
    """

    frame: Source
    box: Rect | None = None
    window: Window | None = None
    matrix: Homography | ArrayLike | None = None
    pixel_aspect: float = 1.0


class Placement(NamedTuple):
    """Where an item went: slot position = frame position * scale + offset.

    Positions in the frame count its stored pixels.
    """

    content: Rect
    """The part of the slot that is not padding."""
    scale_x: float
    """This and the next three are NaN where the picture is turned or tilted."""
    scale_y: float
    offset_x: float
    offset_y: float
    matrix: Homography | None
    """The item's, or else the one that shows a turned frame upright."""

    def to_slot(self) -> Homography:
        """From the frame to the slot."""
        return Homography(core.to_slot(self))

    @overload
    def frame_point(self, point: Point) -> Point: ...  # type: ignore[overload-overlap]
    @overload
    def frame_point(self, point: ArrayLike) -> NDArray[np.float64]: ...
    def frame_point(self, point: ArrayLike) -> Any:
        """From a position in the slot, such as a detection's corner, to that in the frame.

        It also takes an array whose last axis is x and y, such as Nx2, and gives one of that shape.
        """
        return moved_points(core.frame_points, self, point)

    def window(self, rect: Rect, mask_scale: float = 1.0) -> Window:
        """Where a rectangle of the frame lies in a mask of `mask_scale` times the slot's size."""
        x, y, width, height = core.slot_window(self, rect, mask_scale)
        return x, y, width, height


def _desc_of_array(memory: Memory, layout: Literal["nchw", "nhwc"]) -> TensorDesc:
    shape = memory.shape
    if len(shape) != 4 or shape[1 if layout == "nchw" else 3] not in {1, 3, 4}:
        raise InvalidArgument(
            f"out has the shape {shape}, which is no {layout} tensor of 1, 3 or 4 channels"
        )
    count, channels, height, width = (
        shape if layout == "nchw" else (shape[0], shape[3], *shape[1:3])
    )
    return TensorDesc(width, height, count, layout, memory.dtype, channels)


def to_tensor(
    sources: Source,
    size: Size | None = None,
    *,
    layout: Literal["nchw", "nhwc"] | None = None,
    dtype: DTypeLike | None = None,
    channels: int | None = None,
    out: Any = None,
    **options: Unpack[TensorOptions],
) -> tuple[Any, list[Placement]]:
    """Resizes, converts to RGB and normalises pictures or TensorItems, each into the next slot.

    A slot shows its picture upright, deinterlaced and in SDR. The default is three channels of
    float32 in NCHW, and a value is (colour from 0 to 1 - `mean`) / `std`. The keywords are these:

    - `filter`, `antialias`, `edge`, `bicubic_b`, `bicubic_c`, `lanczos_lobes` and `alpha` are those
      of resize.
    - `fit` is stretch, letterbox or cover. A letterbox lies at `anchor`, with `pad` beside it.
    - `background` shows through transparent pixels. It and `pad` are colours or grays, up to 255.
    - `order` is rgb or bgr. `quantization` is a scale and a zero point, for uint8 and int8.
    - `transfer`, `primaries`, `source_peak_nits`, `destination_peak_nits`, `white_nits`,
      `tone_map`, `lut`, `linear_light` and `dither` are those of convert.
    - `in_format`, `in_matrix` and the like say what the sources hold.

    A TensorItem chooses a box or a window of its picture.

    Returns the batch, and a Placement for each slot. The batch is a NumPy array for sources on the
    host, and otherwise a Tensor. `out` may be either, or another library's CUDA tensor.
    """
    keywords: dict[str, Any] = dict(options)
    call = Call(keywords)
    indexes: dict[int, int] = {}
    operands: list[Operand] = []
    items: list[tuple[int, TensorItem | None]] = []
    for given in listed(sources):
        item = given if isinstance(given, TensorItem) else None
        if item and not isinstance(item.matrix, Homography | None):
            item = replace(item, matrix=Homography(item.matrix))
        # Many boxes of one array take one upload.
        picture = item.frame if item else given
        if (index := indexes.setdefault(id(picture), len(operands))) == len(operands):
            operands.append(call.source(picture))
        items.append((index, item))
    slots = sum(operands[index]._named.count for index, _ in items)

    width, height = checked_size(size) or (None, None)
    asked = {
        "width": width,
        "height": height,
        "layout": layout,
        "dtype": dtype and np.dtype(dtype).name,
        "channels": channels,
    }
    chosen: dict[str, Any] = {name: value for name, value in asked.items() if value is not None}
    if out is None:
        if size is None:
            raise TypeError("to_tensor() needs a size, or out")
        desc = TensorDesc(count=max(slots, 1), **chosen)
        kinds = {own._is_cuda if isinstance(own, View) else None for own in operands}
        if kinds <= {False}:
            out, storage = new_array(desc.storage, desc.shape)
            out = out[:slots]
        else:
            out = Tensor(desc, context_of(call.target), cuda=True in kinds)
            storage = out.storage._handle
    else:
        if isinstance(out, Tensor):
            desc, result = out.desc, call.operand(out, "out")
        else:
            memory = Memory(out, "out")
            desc = _desc_of_array(memory, layout or "nchw")
            result = call.operand(view_of(memory, desc.storage, "out"), "out", is_written=True)
        if replace(desc, **chosen) != desc:
            raise InvalidArgument(
                f"out has the shape {desc.shape} and the dtype {desc.dtype}, and this call asks for {chosen}"
            )
        storage = result._handle

    handles = [own._handle for own in operands]
    placed = core.to_tensor(
        call.target._handle, handles, items, storage, desc, slots == desc.count, keywords
    )
    call.finish()
    return out, [
        Placement(content, scale_x, scale_y, offset_x, offset_y, matrix and Homography(matrix))
        for content, scale_x, scale_y, offset_x, offset_y, matrix in placed
    ]
