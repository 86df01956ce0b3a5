"""Between arrays, frames and PyAV, and what each of them holds."""

from typing import Any, TypeVar, Unpack, overload

from . import _av
from ._arrays import Array, View
from ._call import Call, Operand, Source
from ._desc import FrameDesc
from ._frames import Frame
from ._native import core
from ._operations import convert, copy
from ._options import SourceOptions
from ._runtime import Placing, checked, context_of

_Out = TypeVar("_Out")


def _call_of(function: str, options: Any) -> Call:
    call = Call(options)
    if options:
        raise TypeError(f"{function}() got an unexpected keyword argument {min(options)!r}")
    return call


def describe(source: Source, **options: Unpack[SourceOptions]) -> FrameDesc:
    """What every call takes the source for, with the same `in_` keywords.

    The size is that of the stored pixels; `describe(frame).upright().size` is the one that is shown.
    """
    return _call_of("describe", options).source(source).desc


def _transfer(call: Call, source: Operand, result: Operand) -> None:
    """One of the two is a Frame, or both are."""
    frame, other = (result, source) if isinstance(result, Frame) else (source, result)
    if isinstance(other, View) and not other._is_cuda:
        core.transfer(call.target._handle, frame._handle, other._handle, frame is result)
    else:
        core.copy(call.target._handle, [source._handle], [result._handle], {})
    call.finish()


def upload(source: Source, *, out: Frame | None = None, **options: Unpack[SourceOptions]) -> Frame:
    """Copies pictures to a Frame. Their memory is free again once this returns."""
    call = _call_of("upload", options)
    own = call.source(source)
    if out is None:
        out = Frame(own.desc, context_of(call.target))
        _transfer(call, own, out)
    else:
        _transfer(call, own, call.given_result(checked(out, Frame, "out"), own.desc))
    return out


@overload
def download(frame: Frame, *, out: None = None, **options: Unpack[Placing]) -> Array: ...
@overload
def download(frame: Frame, *, out: _Out, **options: Unpack[Placing]) -> _Out: ...
def download(frame: Frame, *, out: Any = None, **options: Unpack[Placing]) -> Any:
    """Copies a Frame to an array, a View or a PyAV frame, and waits."""
    call = _call_of("download", options)
    checked(frame, Frame, "frame")
    if out is None:
        return frame.numpy()
    own = call.operand(frame, "frame")
    _transfer(call, own, call.given_result(out, own.desc))
    return out


def to_av(source: Source, *, like: Any = None, **options: Unpack[SourceOptions]) -> Any:
    """A new PyAV frame with the source's pixels and tags.

    From `like`, the frame that the source came from, it takes the time stamp and the duration. It
    also takes the field order and the HDR metadata, where they still hold.

    An operation can also write straight into a PyAV frame that is given as `out`.
    """
    if like is not None and not _av.is_av_frame(like):
        raise TypeError(f"like must be a PyAV frame, not {type(like).__name__}")
    placing = Placing(stream=options.get("stream"), context=options.get("context"))
    own = _call_of("to_av", options).source(source)
    if tags := _av.storable_tags(own.desc):
        kept: dict[str, Any] = {"scan": own.desc.scan, "orientation": own.desc.orientation}
        own = Call({}).source(convert(own, **(kept | tags), **placing))
    made = _av.new_frame(own.desc, like)
    if isinstance(own, Frame):
        download(own, out=made, **placing)
    else:
        copy(own, out=made, **placing)
    _av.set_tags(made, own.desc, like)
    return made
