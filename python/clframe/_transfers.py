"""Between arrays, frames and PyAV, and what each of them holds."""

from typing import Any, Literal, TypeVar, Unpack, overload

from numpy.typing import NDArray

from . import _av
from . import _core as core
from ._core import Context, Frame, View
from ._desc import FrameDesc, Size, Tags
from ._operations import Source, convert
from ._options import SourceOptions
from ._runtime import Placing

_Out = TypeVar("_Out")


def view(
    data: Any,
    format: str | None = None,
    size: Size | None = None,
    *,
    layout: Literal["hwc", "chw", "nhw"] | None = None,
    **tags: Unpack[Tags],
) -> View:
    """Says what an array holds, or a tuple of arrays, one for each plane.

    One array has the planes stacked, as in OpenCV: NV12 at 1080p has the shape (1620, 1920). With
    `size`, it may also be plain bytes. `layout` is what calls take as `in_layout`. The tags are the
    members of FrameDesc.

        decoded = clframe.view((luma, chroma), "nv12", matrix="bt601")
    """
    if _av.is_av_frame(data):
        raise TypeError(
            "a PyAV frame needs no view; give it to a call, with keywords such as in_transfer"
        )
    return core.view(data, format, size, layout, tags)


def pinned(desc: FrameDesc, context: Context | None = None) -> NDArray[Any]:
    """An array that a GPU reaches directly, so that transfers run at the link's speed."""
    return core.pinned(desc, context)


def describe(source: Source, **options: Unpack[SourceOptions]) -> FrameDesc:
    """What every call takes the source for, with the same `in_` keywords.

    The size is that of the stored pixels; `describe(frame).upright().size` is the one that is shown.
    """
    return core.labelled("describe", source, options).desc


def _check_frame(given: object, name: str) -> None:
    if not isinstance(given, Frame):
        raise TypeError(f"{name} must be a clframe.Frame, not {type(given).__name__}")


def upload(source: Source, *, out: Frame | None = None, **options: Unpack[SourceOptions]) -> Frame:
    """Copies pictures to a Frame. Their memory is free again once this returns."""
    if out is not None:
        _check_frame(out, "out")
    return core.transfer("upload", source, out, options)


@overload
def download(frame: Frame, *, out: None = None, **options: Unpack[Placing]) -> NDArray[Any]: ...
@overload
def download(frame: Frame, *, out: _Out, **options: Unpack[Placing]) -> _Out: ...
def download(frame: Frame, *, out: Any = None, **options: Unpack[Placing]) -> Any:
    """Copies a Frame to an array, a View or a PyAV frame, and waits."""
    _check_frame(frame, "frame")
    if out is None:
        out = core.array_like(frame)
    return core.transfer("download", frame, out, options)


def to_av(source: Source, *, like: Any = None, **options: Unpack[SourceOptions]) -> Any:
    """A new PyAV frame with the source's pixels and tags.

    From `like`, the frame that the source came from, it takes the time stamp and the duration. It
    also takes the HDR metadata, where that still holds.

    An operation can also write straight into a PyAV frame that is given as `out`.
    """
    if like is not None and not _av.is_av_frame(like):
        raise TypeError(f"like must be a PyAV frame, not {type(like).__name__}")
    placing = Placing(stream=options.get("stream"), context=options.get("context"))
    own = core.labelled("to_av", source, options)
    if tags := _av.storable_tags(own.desc):
        kept: dict[str, Any] = {"scan": own.desc.scan, "orientation": own.desc.orientation}
        own = core.labelled("to_av", convert(own, **(kept | tags), **placing), {})
    made = _av.new_frame(own.desc, like)
    core.transfer("to_av", own, made, placing)
    _av.set_tags(made, own.desc, like)
    return made
