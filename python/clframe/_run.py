"""The steps of every operation that makes new pictures."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Concatenate, ParamSpec, Protocol, cast, overload

import numpy as np

from . import _av
from ._arrays import Array, labelled, name_of
from ._call import SHARED_KEYWORDS, Call, Operand, Source, checked_size, listed
from ._desc import FrameDesc, Move, Size, TagItems, moved, result_of
from ._errors import InvalidArgument
from ._frames import Frame
from ._native import core
from ._runtime import choose_target
from ._shapes import Shape, array_type, desc_of_array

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


@lru_cache(maxsize=256)
def _plan_of_array(
    shape: Shape,
    dtype: np.dtype[Any],
    size: Size | None,
    format: str | None,
    resamples: bool,
    move: Move | None,
) -> tuple[Any, FrameDesc, tuple[Shape, str]]:
    """For the commonest call, from one plain array to a new one: what the two hold."""
    handle = desc_of_array(shape, name_of(dtype, "source"), None, None, "source")._handle
    made = result_of(handle, size, format, ()) if resamples else moved(handle, move, format)
    return handle, made, array_type(made)


def _after(move: Move | None, source: Operand) -> FrameDesc:
    return moved(source._named._handle, move, None) if move else source._named


def run(
    function: Callable[[Any, list[Any], list[Any], dict[str, Any]], None],
    source: Source,
    out: Any,
    options: dict[str, Any],
    *,
    size: Any = None,
    format: str | None = None,
    resamples: bool = False,
    usual: TagItems = (),
    move: Move | None = None,
    others: Callable[[Call], list[Operand]] | None = None,
    is_partial: bool = False,
) -> Any:
    """One source or a list of them, to as many results. `others` are read after the sources."""
    size = checked_size(size)
    if (
        type(source) is np.ndarray
        and (out is None and others is None)
        and SHARED_KEYWORDS.isdisjoint(options)
    ):
        desc, result_desc, result_type = _plan_of_array(
            source.shape, source.dtype, size, format, resamples, move
        )
        if view := core.View.of_array(desc, source):
            array = np.empty(*result_type)
            written = core.View.of_array(result_desc._handle, array)
            function(choose_target(None, None, None)._handle, [view], [written], options)
            return labelled(array, result_desc)

    call = Call(options, resamples)
    outs = () if out is None else listed(out)
    for given in outs:
        # It may also be a source, or one of the others.
        if _av.is_av_frame(given):
            _av.make_writable(given)
    sources = [call.source(given) for given in listed(source)]
    read = [own._handle for own in (sources + others(call) if others else sources)]

    if out is None:
        made = [
            call.new_result(call.result(_after(move, own), size, format, usual), own)
            for own in sources
        ]
        function(call.target._handle, read, [handle for _, handle in made], options)
        return [result for result, _ in made] if isinstance(source, (list, tuple)) else made[0][0]
    if len(outs) != len(sources):
        raise InvalidArgument(f"there are {len(sources)} source(s), and out has {len(outs)}")
    results = [
        call.given_result(
            given, _after(move, own), size, format, usual=usual, like=like, is_partial=is_partial
        )
        for given, own, like in zip(outs, sources, listed(source), strict=True)
    ]
    function(call.target._handle, read, [own._handle for own in results], options)
    call.finish()
    return out
