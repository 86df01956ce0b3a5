"""Between arrays, frames and PyAV."""

from typing import Any, TypeVar, Unpack, overload

from . import _av
from ._arrays import Array, View
from ._call import Call, Source, retagged
from ._errors import InvalidArgument
from ._frames import Frame
from ._native import core
from ._operations import copy
from ._options import SourceOptions
from ._runtime import Placing, checked, context_of

_Out = TypeVar("_Out")


def _call_of(function: str, options: Any) -> Call:
    call = Call(options)
    if options:
        raise TypeError(f"{function}() got an unexpected keyword argument {min(options)!r}")
    return call


def upload(source: Source, *, out: Frame | None = None, **options: Unpack[SourceOptions]) -> Frame:
    """Copies pictures to a Frame. Their memory is free again once this returns."""
    call = _call_of("upload", options)
    own = call.source(source)
    if out is None:
        out = Frame(own.desc, context_of(call.target))
    else:
        call.operand(checked(out, Frame, "out"), "out")
    if isinstance(own, View) and not own._is_cuda:
        core.transfer(call.target._handle, out._handle, own._handle, True)
    else:
        core.copy(call.target._handle, [own._handle], [out._handle], {})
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
    call.operand(frame, "frame")
    own = call.operand(out, "out", frame.desc.format, True)
    if (own.desc.size, own.desc.count) != (frame.desc.size, frame.desc.count):
        raise InvalidArgument(f"out has the shape of {own.desc}, and the frame is {frame.desc}")
    if isinstance(own, View) and not own._is_cuda:
        core.transfer(call.target._handle, frame._handle, retagged(own, frame.desc)._handle, False)
    else:
        core.copy(call.target._handle, [frame._handle], [retagged(own, frame.desc)._handle], {})
    call.finish()
    if _av.is_av_frame(out):
        _av.set_tags(out, frame.desc, None)
    return out


def to_av(source: Source, *, like: Any = None, **options: Unpack[SourceOptions]) -> Any:
    """A new PyAV frame with the source's pixels and tags, and with the time stamp of `like`.

    An operation can also write straight into a PyAV frame that is given as `out`.
    """
    import av

    own = Call(dict(options)).source(source)
    made = av.VideoFrame(own.desc.width, own.desc.height, own.desc.format)
    placing = Placing(stream=options.get("stream"), context=options.get("context"))
    if isinstance(own, Frame):
        download(own, out=made, **placing)
    else:
        copy(own, out=made, **placing)
    _av.set_tags(made, own.desc, like)
    return made
