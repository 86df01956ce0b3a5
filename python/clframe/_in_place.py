"""The operations that change a picture where it lies, and return it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar, Unpack

from ._call import Call, Source, listed
from ._desc import Rect
from ._native import core
from ._options import BlurOptions, OverlayOptions, SourceOptions
from ._values import Color

_Target = TypeVar("_Target")


@dataclass(frozen=True)
class DrawItem:
    """A rectangle, anywhere. Its outline lies inside it, and a thickness of 0 fills it."""

    rect: Rect
    color: Color | None = None
    thickness: int = 0


@dataclass(frozen=True)
class Layer:
    """A picture with its top left corner at x, y. With `color`, it is a gray mask for that colour."""

    frame: Source
    x: int = 0
    y: int = 0
    opacity: float = 1.0
    premultiplied: bool = False
    color: Color | None = None


def fill(picture: _Target, color: Color | None = None, **options: Unpack[SourceOptions]) -> _Target:
    """Sets every pixel of a picture, or of a list of them. The default is opaque black."""
    keywords: dict[str, Any] = {**options, "color": color}
    call = Call(keywords)
    handles = [call.source(given, "the picture", True)._handle for given in listed(picture)]
    core.fill(call.target._handle, [], handles, keywords)
    call.finish()
    return picture


def blur_rects(
    picture: _Target,
    rects: Iterable[Rect],
    sigma: float | None = None,
    **options: Unpack[BlurOptions],
) -> _Target:
    """Blurs rectangles in their order, each widened to whole chroma cells and read alone."""
    keywords: dict[str, Any] = {**options, "sigma": sigma}
    call = Call(keywords)
    own = call.source(picture, "the picture", True)
    core.blur_rects(call.target._handle, own._handle, rects, keywords)
    call.finish()
    return picture


def draw(
    picture: _Target,
    items: Iterable[DrawItem | Rect],
    color: Color | None = None,
    thickness: int = 0,
    **options: Unpack[SourceOptions],
) -> _Target:
    """Draws rectangles, later ones on top. Plain ones take `color` and `thickness`."""
    keywords: dict[str, Any] = dict(options)
    call = Call(keywords)
    own = call.source(picture, "the picture", True)
    marks = [
        item if isinstance(item, DrawItem) else DrawItem(item, color, thickness) for item in items
    ]
    core.draw(call.target._handle, own._handle, marks, keywords)
    call.finish()
    return picture


def overlay(
    picture: _Target,
    layers: Layer | list[Layer] | tuple[Layer, ...],
    **options: Unpack[OverlayOptions],
) -> _Target:
    """Blends layers over a picture, in their order.

    Each is converted to the picture's tags, and in HDR its white lies at `white_nits`. A layer with
    no pixels draws nothing. alpha="independent" suits a premultiplied picture.
    """
    keywords: dict[str, Any] = dict(options)
    call = Call(keywords)
    own = call.source(picture, "the picture", True)
    if not all(isinstance(layer, Layer) for layer in listed(layers)):
        raise TypeError("layers must be a clframe.Layer, or a list of them")
    shown = [layer for layer in listed(layers) if 0 not in getattr(layer.frame, "shape", ())]
    frames = [call.operand(layer.frame, "a layer")._handle for layer in shown]
    core.overlay(call.target._handle, own._handle, frames, shown, keywords)
    call.finish()
    return picture
