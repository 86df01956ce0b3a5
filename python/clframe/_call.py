"""What all operations do with their sources, their `out`, and the keywords that they share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Concatenate, ParamSpec, Protocol, TypeAlias, TypeVar, cast, overload

import numpy as np

from . import _av
from ._arrays import Array, Picture, View, labelled, name_of, new_array, view_of_array, write_back
from ._desc import FrameDesc, Size, desc_of, layout_of
from ._errors import InvalidArgument
from ._frames import Frame, Tensor
from ._native import core
from ._runtime import Context, Stream, choose_target, context_of
from ._shapes import Shape, array_type, describe, packed_spacing, spacing_of

Source: TypeAlias = Any
"""An array, anything with the buffer protocol or DLPack, a PyAV frame, a View or a Frame."""
Operand: TypeAlias = View | Frame
TagItems: TypeAlias = tuple[tuple[str, Any], ...]

_P = ParamSpec("_P")


class Operation(Protocol[_P]):
    """Frames give Frames and the rest arrays, unless `out` is given, which is then returned."""

    @overload
    def __call__(self, source: Frame, /, *args: _P.args, **kwargs: _P.kwargs) -> Frame: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, source: list[Any] | tuple[Any, ...], /, *args: _P.args, **kwargs: _P.kwargs
    ) -> list[Any]: ...
    @overload
    def __call__(self, source: object, /, *args: _P.args, **kwargs: _P.kwargs) -> Array: ...


def operation(function: Callable[Concatenate[Source, _P], Any]) -> Operation[_P]:
    return cast(Operation[_P], function)


_TAGS = ("matrix", "range", "siting", "transfer", "primaries")
_SOURCE_TAGS = {f"in_{tag}": tag for tag in _TAGS}
_SHARED = {*_TAGS, *_SOURCE_TAGS, "in_format", "map", "linear_light", "stream", "context"}
_HDR = {"pq", "hlg"}
_MATRIX_OF_PRIMARIES = {"bt2020": "bt2020", "bt601-525": "bt601", "bt601-625": "bt601"}


@lru_cache(maxsize=256)
def tagged(desc: FrameDesc, tags: TagItems) -> FrameDesc:
    return replace(desc, **dict(tags))


def _usual_primaries(transfer: str | None) -> str:
    return "bt2020" if transfer in _HDR else "bt709"


@lru_cache(maxsize=256)
def _with_assumed_light(desc: FrameDesc) -> FrameDesc:
    transfer = desc.transfer or ("bt709" if layout_of(desc).family == "yuv" else "srgb")
    return replace(desc, transfer=transfer, primaries=desc.primaries or _usual_primaries(transfer))


@lru_cache(maxsize=256)
def _said_of_source(desc: FrameDesc, tags: TagItems) -> FrameDesc:
    made, given = tagged(desc, tags), dict(tags)
    is_new_hdr = made.transfer in _HDR and desc.transfer not in _HDR
    return replace(made, matrix="bt2020") if is_new_hdr and "matrix" not in given else made


@lru_cache(maxsize=256)
def converted(
    source: FrameDesc, size: Size | None, format: str | None, tags: TagItems
) -> FrameDesc:
    """The usual description of a result."""
    made = source.with_format(format or source.format).resized(*(size or source.size))
    given = dict(tags)
    if "transfer" in given or "primaries" in given:
        mapped = tagged(made, tags)
        primaries = mapped.primaries if "primaries" in given else _usual_primaries(mapped.transfer)
        made = replace(
            made,
            primaries=primaries,
            peak_nits=made.peak_nits if mapped.transfer == made.transfer else None,
        )
        if primaries != source.primaries and layout_of(made).family == "yuv":
            made = replace(made, matrix=_MATRIX_OF_PRIMARIES.get(primaries or "", "bt709"))
    return tagged(made, tags)


def checked_size(size: Any) -> Size | None:
    if size is None:
        return None
    try:
        width, height = size
        return width.__index__(), height.__index__()
    except (TypeError, ValueError, AttributeError):
        raise TypeError(
            f"size must be two integers, the width and the height, not {size!r}"
        ) from None


class Call:
    """Takes the shared keywords out of `options`, and turns the caller's objects into operands."""

    __slots__ = (
        "_context",
        "_frames_context",
        "_has_light",
        "_in_format",
        "_in_tags",
        "_stream",
        "_written",
        "tags",
    )

    def __init__(self, options: dict[str, Any], converts: bool = False) -> None:
        self._stream = options.pop("stream", None)
        self._context = options.pop("context", None)
        self._in_format = options.pop("in_format", None)
        self._frames_context: Context | None = None
        self._written: list[View] = []
        self._in_tags: TagItems = ()
        self.tags: TagItems = ()
        self._has_light = False
        if not options.keys().isdisjoint(_SOURCE_TAGS):
            self._in_tags = tuple(
                (tag, value)
                for key, tag in _SOURCE_TAGS.items()
                if (value := options.pop(key, None))
            )
        if converts and options:
            if options.get("transfer") or options.get("primaries"):
                options.setdefault("map", True)
            self._has_light = bool(options.get("map") or options.get("linear_light"))
            if not options.keys().isdisjoint(_TAGS):
                self.tags = tuple(
                    (tag, value) for tag in _TAGS if (value := options.pop(tag, None))
                )

    def operand(
        self, given: Source, name: str, format: str | None = None, is_written: bool = False
    ) -> Operand:
        if isinstance(given, np.ndarray):
            own = view_of_array(given, name, format)
        elif isinstance(given, Frame | Tensor):
            frame = given.storage if isinstance(given, Tensor) else given
            self._frames_context = self._frames_context or frame.context
            return _in_format(frame, format, name)
        elif isinstance(given, View):
            own = _in_format(given, format, name)
        elif _av.is_av_frame(given):
            own = _in_format(_av.view_of_frame(given, is_written), format, name)
        else:
            own = view_of_array(given, name, format)
        if own._copies:
            own._refresh()
        if is_written and (own._copies or self._written):
            self._written.append(own)
        return own

    def source(self, given: Source, name: str = "source", is_written: bool = False) -> Operand:
        """An operand that the `in_` keywords describe."""
        is_plain = not (self._in_tags or self._has_light)
        if (
            is_plain
            and type(given) is View
            and not given._copies
            and self._in_format in (None, given.desc.format)
        ):
            return given
        own = self.operand(given, name, self._in_format, is_written)
        desc = _said_of_source(own.desc, self._in_tags) if self._in_tags else own.desc
        return retagged(own, _with_assumed_light(desc) if self._has_light else desc)

    @property
    def target(self) -> Context | Stream:
        return choose_target(self._stream, self._context, self._frames_context)

    def new_result(self, desc: FrameDesc, like: Operand) -> tuple[Any, Any]:
        """What the caller gets, and its handle."""
        if isinstance(like, View) and not like._is_cuda:
            array, handle = new_array(desc)
            return labelled(array, desc), handle
        frame = Frame(desc, context_of(self.target), cuda=isinstance(like, View))
        return frame, frame._handle

    def finish(self) -> None:
        write_back(self._written)


_Operand = TypeVar("_Operand", View, Frame)


def _in_format(own: _Operand, format: str | None, name: str) -> _Operand:
    if format not in {None, own.desc.format} and own.desc.format != desc_of((format, 1, 1)).format:
        raise InvalidArgument(f"{name} is {own.desc.format}, and not {format}")
    return own


def retagged(own: Operand, desc: FrameDesc) -> Operand:
    return own if desc is own.desc or desc == own.desc else own._retagged(desc)


def listed(given: Any) -> Sequence[Any]:
    return given if isinstance(given, list | tuple) else (given,)


def _says_what_it_holds(given: object) -> bool:
    return isinstance(given, Frame | Tensor | View) or (
        isinstance(given, Picture) and given.desc is not None
    )


def _given_result(
    call: Call,
    out: Any,
    source: FrameDesc,
    result_of: Callable[[FrameDesc], FrameDesc],
    size: Size | None,
    format: str | None,
    is_free: bool,
) -> Operand:
    """`is_free` says that `out` decides the size and the format, unless they are given."""
    is_plain = not _says_what_it_holds(out) and not _av.is_av_frame(out)
    try:
        own = call.operand(out, "out", format or (source.format if is_plain else None), True)
    except (TypeError, InvalidArgument):
        if format or not (is_plain and is_free):
            raise
        own = call.operand(out, "out", None, True)
    wanted = result_of(source)
    if own.desc.count != wanted.count or (own.desc.size != wanted.size and (size or not is_free)):
        raise InvalidArgument(f"out has the shape of {own.desc}, and this call makes {wanted}")
    if _says_what_it_holds(out):
        return retagged(own, tagged(own.desc, call.tags))
    tags = call.tags
    if is_free and not is_plain:
        tags = (*_av.fixed_tags(out), *tags)
    return retagged(own, converted(source, own.desc.size, own.desc.format, tags))


@lru_cache(maxsize=256)
def _plan_of_array(
    shape: Shape, strides: Shape, dtype: np.dtype[Any], size: Size | None, format: str | None
) -> tuple[Any, ...] | None:
    """For the commonest call, from one plain array to a new one. None if the array needs a copy."""
    name = name_of(dtype, "source")
    desc = describe(shape, name, None, None, "source")
    spacing = spacing_of(desc, shape, strides, name)
    made = converted(desc, size, format, ())
    return spacing and (desc._handle, spacing, made, array_type(made), packed_spacing(made))


def run(
    function: Callable[[Any, list[Any], list[Any], dict[str, Any]], None],
    source: Source,
    out: Any,
    options: dict[str, Any],
    *,
    size: Any = None,
    format: str | None = None,
    converts: bool = False,
    reshape: Callable[[FrameDesc], FrameDesc] | None = None,
    others: Callable[[Call], list[Operand]] | None = None,
) -> Any:
    """One source or a list of them, to as many results. `others` are read after the sources."""
    size = checked_size(size)
    if (
        type(source) is np.ndarray
        and (out is None and reshape is None and others is None)
        and _SHARED.isdisjoint(options)
        and (plan := _plan_of_array(source.shape, source.strides, source.dtype, size, format))
    ):
        desc, spacing, result_desc, result_type, result_spacing = plan
        array = np.empty(*result_type)
        function(
            choose_target(None, None, None)._handle,
            [core.View.make(desc, (source,), spacing)],
            [core.View.make(result_desc._handle, (array,), result_spacing)],
            options,
        )
        return labelled(array, result_desc)

    call = Call(options, converts)
    sources = [call.source(given) for given in listed(source)]
    read = [own._handle for own in (sources + others(call) if others else sources)]

    def result_of(desc: FrameDesc) -> FrameDesc:
        return converted(reshape(desc) if reshape else desc, size, format, call.tags)

    if out is None:
        made = [call.new_result(result_of(own.desc), own) for own in sources]
        function(call.target._handle, read, [handle for _, handle in made], options)
        return [result for result, _ in made] if isinstance(source, list | tuple) else made[0][0]
    if len(listed(out)) != len(sources):
        raise InvalidArgument(f"there are {len(sources)} source(s), and out has {len(listed(out))}")
    results = [
        _given_result(call, given, own.desc, result_of, size, format, converts)
        for given, own in zip(listed(out), sources, strict=True)
    ]
    function(call.target._handle, read, [own._handle for own in results], options)
    call.finish()
    for given, own, like in zip(listed(out), results, listed(source), strict=True):
        if _av.is_av_frame(given):
            _av.set_tags(given, own.desc, like)
    return out
