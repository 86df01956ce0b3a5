"""The operations that make new pictures.

Each takes one source, or a list of them for a list of results, and writes into `out` if that is
given. An array of four dimensions is a batch.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._call import Call, Operand, Source, listed
from ._desc import Size
from ._errors import InvalidArgument
from ._native import core
from ._options import (
    BlurOptions,
    ConvertOptions,
    DeinterlaceOptions,
    FlipOptions,
    MirrorOptions,
    ResizeOptions,
    RotateOptions,
    ScaleOptions,
    SourceOptions,
    WarpOptions,
)
from ._run import operation, run
from ._values import Function, Homography

Axis: TypeAlias = Literal["vertical", "horizontal"]

# Fields have no meaning once their rows are moved freely.
_PROGRESSIVE = (("scan", "progressive"),)


@operation
def resize(
    source: Source,
    size: Size | None = None,
    *,
    format: str | None = None,
    out: Any = None,
    **options: Unpack[ResizeOptions],
) -> Any:
    """Resamples to `size`, which is (width, height), and converts to `format` in the same pass.

    `filter` is nearest, bilinear, bicubic (the default), lanczos or area, and `antialias` is on.
    `crop` or `window` chooses a part of the stored pixels. `fit` is stretch, letterbox or cover,
    with `background` beside the picture. alpha="independent" suits a premultiplied picture. The
    result is upright, and the keywords for tags and light are those of `convert`.
    """
    return run(core.resize, source, out, dict(options), size=size, format=format, resamples=True)


@operation
def scale(
    source: Source,
    size: Size | None = None,
    *,
    format: str | None = None,
    out: Any = None,
    **options: Unpack[ScaleOptions],
) -> Any:
    """The quick 2x2 sampler: `resize` with bilinear and no antialiasing, as `cv2.resize` does."""
    return run(core.scale, source, out, dict(options), size=size, format=format, resamples=True)


@operation
def convert(
    source: Source, format: str | None = None, *, out: Any = None, **options: Unpack[ConvertOptions]
) -> Any:
    """Changes the format or the tags. The result is upright, and has the size that is shown.

    `matrix`, `range`, `siting`, `transfer`, `primaries`, `scan` and `orientation` describe the
    result. HDR becomes SDR where the format drops to 8 bits, unless a `transfer` is named; `lut` and
    `dither` follow that. `background` shows through a source whose alpha the format lacks.
    `in_format`, `in_matrix` and the like say what the source holds.
    """
    return run(core.convert, source, out, dict(options), format=format, resamples=True)


@operation
def warp(
    source: Source,
    homography: Homography | Sequence[Homography] | ArrayLike,
    size: Size | None = None,
    *,
    format: str | None = None,
    out: Any = None,
    **options: Unpack[WarpOptions],
) -> Any:
    """Moves the upright picture by a 2x3 or 3x3 matrix, or by a list with one for each picture.

    `filter` is nearest, bilinear (the default) or bicubic. `edge` is constant, which shows
    `background`, or clamp or mirror. The keywords for tags and light are those of `convert`.
    """
    given: Any = homography
    is_list = any(isinstance(own, Homography) for own in listed(given)) or np.ndim(given) == 3
    many = given if is_list and not isinstance(given, Homography) else [given]
    matrices = [own if isinstance(own, Homography) else Homography(own) for own in many]
    return run(
        partial(core.warp, matrices),
        source,
        out,
        dict(options),
        size=size,
        format=format,
        resamples=True,
        usual=_PROGRESSIVE,
    )


@operation
def remap(
    source: Source,
    positions: Source,
    *,
    format: str | None = None,
    out: Any = None,
    **options: Unpack[WarpOptions],
) -> Any:
    """Reads each pixel at the source position that `positions` holds for it, as HxWx2 float32.

    OpenCV's maps need 0.5 added. NaN gives the background. The keywords are those of `warp`.
    """
    size = Call({}).operand(positions, "positions", "f32x2").desc.size
    return run(
        core.remap,
        source,
        out,
        dict(options),
        size=size,
        format=format,
        resamples=True,
        usual=_PROGRESSIVE,
        others=lambda call: [call.operand(positions, "positions")],
    )


@operation
def blur(
    source: Source, sigma: float | None = None, *, out: Any = None, **options: Unpack[BlurOptions]
) -> Any:
    """A Gaussian of `sigma` pixels, or else a square with the side `box`."""
    return run(core.blur, source, out, {**options, "sigma": sigma})


@operation
def mirror(
    source: Source, axis: Axis = "vertical", *, out: Any = None, **options: Unpack[MirrorOptions]
) -> Any:
    """The picture followed by its reflection, below it or to its right."""
    return run(core.mirror, source, out, {**options, "axis": axis}, move=(core.mirrored, axis))


@operation
def flip(
    source: Source, axis: Axis = "vertical", *, out: Any = None, **options: Unpack[FlipOptions]
) -> Any:
    """The reflection of the stored pixels, tagged upright. "vertical" swaps top and bottom."""
    return run(core.flip, source, out, {**options, "axis": axis}, move=(core.flipped, axis))


@operation
def rotate(
    source: Source, angle: int = 90, *, out: Any = None, **options: Unpack[RotateOptions]
) -> Any:
    """Turns the stored pixels clockwise by a multiple of 90 degrees, and tags them upright."""
    return run(core.rotate, source, out, {**options, "angle": angle}, move=(core.rotated, angle))


@operation
def copy(source: Source, *, out: Any = None, **options: Unpack[SourceOptions]) -> Any:
    """The same pictures in another place, such as a view of a larger frame."""
    return run(core.copy, source, out, dict(options))


@operation
def invert(source: Source, *, out: Any = None, **options: Unpack[SourceOptions]) -> Any:
    """Flips every bit of every colour sample, and keeps alpha. `out` may be the source."""
    return run(core.invert, source, out, dict(options))


@operation
def deinterlace(
    source: Source,
    previous: Source = None,
    next: Source = None,
    *,
    first_field: Literal["top", "bottom"] | None = None,
    second_field: bool = False,
    out: Any = None,
    **options: Unpack[DeinterlaceOptions],
) -> Any:
    """Keeps the rows of the first field, or of the second, and makes the others.

    With the frame before or the one after, they adapt to motion. With neither, they come from that
    field alone. The order is that of the source's tag. PyAV's frames do not give theirs, so they
    need `first_field` for a neighbour or for `second_field`.
    """

    def neighbors(call: Call) -> list[Operand]:
        if previous is None and next is None:
            return []
        sides = {
            "previous": next if previous is None else previous,
            "next": previous if next is None else next,
        }
        if any(len(listed(side)) != len(listed(source)) for side in sides.values()):
            raise InvalidArgument(
                "previous and next must each have as many frames as there are sources"
            )
        return [call.source(given, name) for name, side in sides.items() for given in listed(side)]

    fields = {"first_field": first_field, "second_field": second_field}
    return run(
        core.deinterlace,
        source,
        out,
        {**options, **fields},
        move=(core.deinterlaced,),
        others=neighbors,
    )


@operation
def transform(
    a: Source,
    function: str | Function,
    b: Source = None,
    *,
    parameters: Mapping[str, float] | None = None,
    mask: Source = None,
    format: str | None = None,
    out: Any = None,
    **options: Unpack[SourceOptions],
) -> Any:
    """Sets each sample to an expression, or to a function of `clframe.builtin`.

    An expression is OpenCL C over a, b, x, y, c and the parameters, such as "a * gain + 16". It is
    code, and runs unchecked: never take one from somebody you do not trust. Where `mask` is 0, `out`
    keeps its samples, and a new result has those of `a`. Alpha is that of `a`, unless the expression
    names it or c.
    """
    if not isinstance(function, str | Function):
        raise TypeError(
            f"function must be an expression or a built-in, not {type(function).__name__}"
        )
    own = core.Function.expression(function) if isinstance(function, str) else function._handle
    seconds = () if b is None else listed(b)

    def others(call: Call) -> list[Operand]:
        masks = (
            []
            if mask is None
            else [call.operand(mask.view(np.uint8) if _is_boolean(mask) else mask, "mask")]
        )
        return [call.source(given, "b") for given in seconds] + masks

    compute = partial(core.transform, own, dict(parameters or {}), mask is not None, out is None)
    if (
        format is None
        and isinstance(out, np.ndarray)
        and out.dtype != getattr(a, "dtype", out.dtype)
    ):
        format = Call({}).operand(out, "out").desc.format
    return run(
        compute, a, out, dict(options), format=format, others=others, is_partial=mask is not None
    )


def _is_boolean(given: object) -> bool:
    return isinstance(given, np.ndarray) and given.dtype == np.bool_
