"""What all operations do with their sources, their `out`, and the keywords that they share."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

import numpy as np

from . import _av
from ._arrays import Picture, View, labelled, new_array, view_of_array, write_back
from ._desc import FrameDesc, Size, TagItems, is_format, moved, range_of, result_of, tagged
from ._errors import InvalidArgument
from ._frames import Frame, Tensor
from ._label import Label, Storage, with_light
from ._runtime import Context, Stream, choose_target, context_of

Source: TypeAlias = Any
"""An array, anything with the buffer protocol or DLPack, a PyAV frame, a View or a Frame."""
Operand: TypeAlias = View | Frame

_TAGS = ("matrix", "range", "siting", "transfer", "primaries", "scan", "orientation")
_SOURCE_TAGS = {f"in_{tag}": tag for tag in _TAGS}
SHARED_KEYWORDS = {*_TAGS, *_SOURCE_TAGS, "in_format", "stream", "context"}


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
    """Takes the shared keywords out of `options`, and turns the caller's objects into operands.

    With `resamples`, the keywords that name tags describe the results.
    """

    __slots__ = (
        "_av_results",
        "_context",
        "_frames_context",
        "_in_format",
        "_in_tags",
        "_lights",
        "_resamples",
        "_source_peak_nits",
        "_stream",
        "_tags",
        "_written",
    )

    def __init__(self, options: dict[str, Any], resamples: bool = False) -> None:
        self._stream = options.pop("stream", None)
        self._context = options.pop("context", None)
        self._in_format = options.pop("in_format", None)
        self._resamples = resamples
        self._frames_context: Context | None = None
        self._written: list[View] = []
        self._lights: dict[Storage, FrameDesc] = {}
        self._av_results: list[tuple[Any, FrameDesc, Source]] = []
        self._in_tags: TagItems = ()
        self._tags: TagItems = ()
        self._source_peak_nits = None
        if not options.keys().isdisjoint(_SOURCE_TAGS):
            self._in_tags = tuple(
                (tag, value)
                for key, tag in _SOURCE_TAGS.items()
                if (value := options.pop(key, None))
            )
        if resamples and options:
            if not options.keys().isdisjoint(_TAGS):
                self._tags = tuple(
                    (tag, value) for tag in _TAGS if (value := options.pop(tag, None))
                )
            if peak := options.get("destination_peak_nits"):
                self._tags += (("peak_nits", peak),)
            self._source_peak_nits = options.get("source_peak_nits")

    def operand(
        self,
        given: Source,
        name: str,
        format: str | None = None,
        is_written: bool = False,
        said: TagItems = (),
    ) -> Operand:
        """Its handle says what it holds now, or what the caller has `said` of that."""
        if not isinstance(given, np.ndarray) and _av.is_av_frame(given):
            if is_written:
                _av.make_writable(given)
            return _in_format(_av.view_of_frame(given, said), format, name)
        own = self._as_named(given, name, format, is_written)
        if said:
            return retagged(own, tagged(own.desc._handle, said))
        return retagged(own, own.desc) if own._storage else own

    def _as_named(self, given: Source, name: str, format: str | None, is_written: bool) -> Operand:
        if isinstance(given, (Frame, Tensor)):
            frame = given.storage if isinstance(given, Tensor) else given
            self._frames_context = self._frames_context or frame.context
            return _in_format(frame, format, name) if format else frame
        is_view = isinstance(given, View)
        own: View = (
            _in_format(given, format, name) if is_view else view_of_array(given, name, format)
        )
        if own._copies:
            own._refresh()
        if is_written and (own._copies or self._written):
            self._written.append(own)
        return own

    def source(self, given: Source, name: str = "source", is_written: bool = False) -> Operand:
        """An operand that the `in_` keywords describe."""
        if (
            type(given) is View
            and not (self._in_tags or given._copies or given._storage)
            and self._in_format in (None, given._named.format)
        ):
            return given
        return self.operand(given, name, self._in_format, is_written, self._in_tags)

    @property
    def target(self) -> Context | Stream:
        return choose_target(self._stream, self._context, self._frames_context)

    def result(
        self,
        source: FrameDesc,
        size: Size | None,
        format: str | None,
        usual: TagItems = (),
    ) -> FrameDesc:
        """The description of a result. The call's own tags override the `usual` ones."""
        if not self._resamples:
            return moved(source._handle, None, format) if format else source
        return result_of(self._with_peak(source)._handle, size, format, usual + self._tags)

    def new_result(self, desc: FrameDesc, like: Operand) -> tuple[Any, Any]:
        """What the caller gets, and its handle."""
        if isinstance(like, View) and not like._is_cuda:
            array, handle = new_array(desc)
            return labelled(array, desc), handle
        frame = Frame(desc, context_of(self.target), cuda=isinstance(like, View))
        return frame, frame._handle

    def given_result(
        self,
        out: Any,
        source: FrameDesc,
        size: Size | None = None,
        format: str | None = None,
        *,
        usual: TagItems = (),
        like: Source = None,
        is_partial: bool = False,
    ) -> Operand:
        """The operand for `out`, which `finish` tags with what it then holds.

        For a call that resamples, `out` decides the size and the format unless they are given. For
        the others, `source` is already moved. `is_partial` says that some of `out` stays as it is.
        """
        own: Operand
        if (label := _label_of(out)) is not None:
            own = _in_format(self._as_named(out, "out", None, True), format, "out")
            own = retagged(own, self._labelled_result(label, source, is_partial))
        elif _av.is_av_frame(out):
            _av.make_writable(out)
            own = _av.view_of_result(out, self._with_peak(source), self._tags, self._resamples)
            self._av_results.append((out, _in_format(own, format, "out").desc, like))
        else:
            try:
                own = self.operand(out, "out", format or source.format, True)
            except (TypeError, InvalidArgument):
                if format or not self._resamples:
                    raise
                own = self.operand(out, "out", None, True)
            made = self.result(source, own.desc.size, own.desc.format, usual)
            if (made.size, made.count) == (own.desc.size, own.desc.count):
                own = retagged(own, made)
        size = size if self._resamples else source.size
        if own._named.count != source.count or size not in (None, own._named.size):
            wanted = self.result(source, size, format, usual)
            raise InvalidArgument(f"out has the shape of {own.desc}, and this call makes {wanted}")
        return own

    def finish(self) -> None:
        write_back(self._written)
        for storage, desc in self._lights.items():
            storage.written = desc
        for frame, desc, like in self._av_results:
            _av.set_tags(frame, desc, like)

    def _with_peak(self, source: FrameDesc) -> FrameDesc:
        if not self._source_peak_nits:
            return source
        return tagged(source._handle, (("peak_nits", self._source_peak_nits),))

    def _labelled_result(self, label: Label, source: FrameDesc, is_partial: bool) -> FrameDesc:
        """What the library is told of an `out` that says what it holds."""
        storage, desc = label._shared_storage(), label._named
        # A part has to match the light of the rest.
        rest = self._lights.get(storage) or storage.written
        if rest and (is_partial or not label._is_whole):
            desc = with_light(desc._handle, rest._handle)
        if self._tags:
            desc = _agreeing(desc._handle, self._tags)
        if self._resamples:
            source = _light_of_result(self._with_peak(source)._handle, desc._handle)
        self._lights[storage] = with_light(desc._handle, source._handle)
        return desc


@lru_cache(maxsize=256)
def _agreeing(handle: Any, tags: TagItems) -> FrameDesc:
    """The description of an `out`, with the tags that a call names for it."""
    desc = tagged(handle, ())
    made = tagged(handle, (("matrix", desc.matrix), *tags))
    for tag, value in tags:
        own: Any = range_of(desc) if tag == "range" else getattr(desc, tag)
        if own is not None and replace(made, **{tag: own}) != made:
            keyword = "destination_peak_nits" if tag == "peak_nits" else tag
            raise InvalidArgument(
                f"{keyword}={value!r} contradicts out, whose {tag} is {own}; drop the keyword to "
                f"convert to the tags of out, or give an out that is described with {tag}={value!r}"
            )
    return made


@lru_cache(maxsize=256)
def _light_of_result(source: Any, out: Any) -> FrameDesc:
    """A description with the light that resampling gives to `out`. Both are handles."""
    desc = tagged(out, ())
    named = tuple((tag, getattr(desc, tag)) for tag in ("transfer", "primaries", "peak_nits"))
    return result_of(source, desc.size, desc.format, (("matrix", "bt709"), *named))


_Operand = TypeVar("_Operand", bound=Operand)


def _in_format(own: _Operand, format: str | None, name: str) -> _Operand:
    if not is_format(own._named, format):
        raise InvalidArgument(f"{name} is {own.desc.format}, and not {format}")
    return own


def retagged(own: Operand, desc: FrameDesc) -> Operand:
    if desc is own._named or desc._members == own._named._members:
        return own
    # A loop asks for the same again.
    last: Operand | None = vars(own).get("_last_retagged")
    if last is None or last._named._members != desc._members:
        last = vars(own)["_last_retagged"] = own._retagged(desc)
    return last


def listed(given: Any) -> Sequence[Any]:
    return given if isinstance(given, (list, tuple)) else (given,)


def _label_of(given: object) -> Label | None:
    """That of something which says what it holds."""
    if isinstance(given, Label):
        return given
    if isinstance(given, Picture):
        return given._label
    return given.storage if isinstance(given, Tensor) else None
