"""Pictures in other libraries' memory."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, Self, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

from ._desc import FrameDesc, Size, Tags, is_format, layout_of
from ._errors import InvalidArgument
from ._label import Label
from ._native import core
from ._parts import desc_of_part
from ._runtime import Context, Local, checked, current_context
from ._shapes import Shape, array_type, desc_of_array

Array: TypeAlias = NDArray[Any]

_DLPACK_CUDA = 2


class Picture(np.ndarray[Any, np.dtype[Any]]):
    """A NumPy array that knows its format and tags, so that the next call needs no telling.

    A result is one of these wherever its shape and dtype do not say all. A view of whole pictures
    keeps `desc`, and so does a crop of packed RGB or gray. Any other part of it, or anything
    computed from it, has no `desc` and counts as a plain array.
    """

    _own_label: Label | None = None
    _whole: "Picture | None" = None
    """What it is a view of, until its label has been worked out."""

    def __array_finalize__(self, source: Any) -> None:
        # NumPy may still change the shape, the strides and the dtype after this.
        if isinstance(source, Picture) and source._label and np.may_share_memory(self, source):
            self._whole = source

    @property
    def _label(self) -> Label | None:
        if (whole := self._whole) is not None:
            label = whole._label
            if label and (named := desc_of_part(label._named, whole, self)):
                self._own_label = Label(named)
                self._own_label._make_view_of(label)
            self._whole = None
        return self._own_label

    @property
    def desc(self) -> FrameDesc | None:
        """What it holds."""
        return label.desc if (label := self._label) else None

    @desc.setter
    def desc(self, desc: FrameDesc | None) -> None:
        self._own_label, self._whole = Label(desc) if desc else None, None

    def copy(self, order: Any = "C") -> Self:
        """A copy, which keeps `desc`."""
        made = super().copy(order)
        made.desc = self.desc
        return made

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return _described, (np.asarray(self), self.desc)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array


def _described(array: Array, desc: FrameDesc | None) -> Picture:
    made = array.view(Picture)
    made._own_label = Label(desc) if desc else None
    return made


@lru_cache(maxsize=256)
def _speaks_for_itself(desc: FrameDesc) -> bool:
    try:
        return desc_of_array(*array_type(desc), None, None, "") == desc
    except (TypeError, InvalidArgument):
        return False


def labelled(array: Array, desc: FrameDesc) -> Array:
    return array if _speaks_for_itself(desc) else _described(array, desc)


def from_bytes(data: Array, desc: FrameDesc) -> Array:
    shape, dtype = array_type(desc)
    return labelled(data.view(dtype).reshape(shape), desc)


def pinned(desc: FrameDesc, context: Context | None = None) -> Array:
    """An array that a GPU reaches directly, so that transfers run at the link's speed."""
    return from_bytes(
        core.pinned(current_context(context)._handle, checked(desc, FrameDesc, "desc")), desc
    )


class Memory:
    """Any library's array. `array` is None for one in CUDA's memory."""

    __slots__ = "array", "dtype", "handle", "shape", "strides"

    def __init__(self, given: Any, name: str) -> None:
        self.array = given if isinstance(given, np.ndarray) else _on_host(given, name)
        if self.array is None:
            self.handle = core.Memory(given)
            self.shape, self.strides, self.dtype = self.handle.spacing()
            if min(self.strides, default=0) < 0:
                raise self.unusable(name)
        else:
            self.shape, self.strides = self.array.shape, self.array.strides
            self.dtype = name_of(self.array.dtype, name)
            self.handle = self.array

    def unusable(self, name: str) -> InvalidArgument:
        return InvalidArgument(
            f"{name} has the strides {self.strides}; in CUDA's memory, its rows must be contiguous"
        )


@lru_cache(maxsize=64)
def name_of(dtype: np.dtype[Any], name: str) -> str:
    if dtype.kind == "b":
        raise TypeError(
            f"{name} has the dtype bool; for a picture in black and white, multiply it by np.uint8(255)"
        )
    if dtype.kind not in "iuf":
        raise TypeError(f"{name} has the dtype {dtype}; clframe takes integers and floats")
    if not dtype.isnative:
        raise TypeError(f"{name} has the dtype {dtype}, which is not in the host's byte order")
    return dtype.name


def _on_host(given: Any, name: str) -> Array | None:
    has_dlpack = hasattr(given, "__dlpack_device__")
    if has_dlpack and given.__dlpack_device__()[0] == _DLPACK_CUDA:
        return None
    try:
        # A buffer always says whether it is read-only, so it comes first.
        return np.asarray(memoryview(given))
    except (TypeError, BufferError):
        if not has_dlpack:
            raise TypeError(
                f"{name} must be an array, a PyAV frame or a clframe.Frame, not {type(given).__name__}"
            ) from None
    return _from_dlpack(given)


def _from_dlpack(given: Any) -> Array:
    """NumPy makes the array read-only before 2.2.5, and for an exporter older than DLPack 1.0."""
    array: Array = np.from_dlpack(given)
    if array.flags.writeable:
        return array
    try:
        # The older protocol cannot say "read-only", so an exporter refuses it for such memory.
        given.__dlpack__()
    except BufferError:
        return array
    interface = {**array.__array_interface__, "data": (array.ctypes.data, False)}
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=array))


class View(Local, Label):
    """Pictures in arrays, with their description. `clframe.view` makes one. It copies nothing that
    has rows of whole pixels, so it may be kept for as long as the arrays are reused."""

    def __init__(self, desc: FrameDesc, handle: Any, is_cuda: bool = False) -> None:
        self._named = desc
        self._handle = handle
        self._is_cuda = is_cuda
        self._copies: list[tuple[Array, Array]] = []
        self._arrays: Sequence[Array | None] = ()

    def _retagged(self, desc: FrameDesc) -> "View":
        made = View(desc, self._handle.retagged(desc._handle), self._is_cuda)
        made._copies, made._arrays = self._copies, self._arrays
        return made

    def _refresh(self) -> None:
        for original, copy in self._copies:
            copy[...] = original

    def __repr__(self) -> str:
        return f"<clframe.View of {self.desc}{' in CUDA' if self._is_cuda else ''}>"


def write_back(views: Sequence[View]) -> None:
    """Brings the results from copies to the caller's arrays, with later ones on top.

    Arrays that were written directly are written again, since an earlier copy may overlap them.
    """
    results: list[tuple[Array, Array]] = []
    for own in views:
        copies = {id(original): copy for original, copy in own._copies}
        results += [
            (array, copies[id(array)] if id(array) in copies else array.copy())
            for array in own._arrays
            if array is not None and array.flags.writeable
        ]
    for array, result in results:
        array[...] = result


def _packed_copy(memory: Memory, name: str, copies: list[tuple[Array, Array]]) -> Array:
    """Stands in for an array that lacks rows of whole pixels. Each call fills it anew."""
    if memory.array is None:
        raise memory.unusable(name)
    copy = np.empty(memory.shape, memory.dtype)
    copies.append((memory.array, copy))
    # The copy stays writable for us, and is read-only for the call if the original is.
    seen = copy.view()
    seen.flags.writeable = memory.array.flags.writeable
    return seen


def view_of(memory: Memory, desc: FrameDesc, name: str) -> View:
    """For an array that has as many bytes as the description."""
    copies: list[tuple[Array, Array]] = []
    handle = core.View.of_array(desc._handle, memory.handle) or core.View.of_array(
        desc._handle, _packed_copy(memory, name, copies)
    )
    made = View(desc, handle, memory.array is None)
    made._copies, made._arrays = copies, (memory.array,)
    return made


def new_array(desc: FrameDesc, shape: Shape | None = None) -> tuple[Array, Any]:
    """The array, and its handle for a call."""
    own_shape, dtype = array_type(desc)
    array = np.empty(shape or own_shape, dtype)
    return array, core.View.of_array(desc._handle, array)


def _view_of_planes(given: Sequence[Any], format: str, size: Size | None) -> View:
    arrays = [Memory(plane, f"plane {index}") for index, plane in enumerate(given)]
    if not arrays or len(arrays[0].shape) < 2:
        raise InvalidArgument("plane 0 must have rows and columns")
    desc = FrameDesc(format, *(size or (arrays[0].shape[1], arrays[0].shape[0])))
    dtype, _, sizes = layout_of(desc)
    if len(arrays) != len(sizes):
        raise InvalidArgument(
            f"{desc.format} has {len(sizes)} plane(s), but {len(arrays)} were given"
        )
    planes = []
    copies: list[tuple[Array, Array]] = []
    for index, (memory, (row_bytes, rows)) in enumerate(zip(arrays, sizes, strict=True)):
        if memory.dtype != dtype:
            raise TypeError(
                f"plane {index} has the dtype {memory.dtype}, and {desc.format} needs {dtype}"
            )
        row = row_bytes // np.dtype(dtype).itemsize
        if memory.shape[:1] != (rows,) or math.prod(memory.shape[1:]) != row:
            raise InvalidArgument(
                f"plane {index} has the shape {memory.shape}, and needs {rows} rows of {row} samples"
            )
        has_rows = core.has_rows(memory.handle)
        planes.append(memory.handle if has_rows else _packed_copy(memory, f"plane {index}", copies))
    made = View(desc, core.View.of_planes(desc._handle, planes), arrays[0].array is None)
    made._copies, made._arrays = copies, [memory.array for memory in arrays]
    return made


def view_of_array(
    given: Any, name: str, format: str | None = None, size: Size | None = None
) -> View:
    memory = Memory(given, name)
    known = given.desc if isinstance(given, Picture) else None
    if known is None:
        return view_of(memory, desc_of_array(memory.shape, memory.dtype, format, size, name), name)
    if (format or size) and not (is_format(known, format) and size in {None, known.size}):
        said = desc_of_array(memory.shape, memory.dtype, format or known.format, size, name)
        if layout_of(said).family == layout_of(known).family:
            said = replace(known.resized(*said.size), format=said.format, count=said.count)
        known = said
    return view_of(memory, known, name)


def view(
    data: Any, format: str | None = None, size: Size | None = None, **tags: Unpack[Tags]
) -> View:
    """Says what an array holds, or a tuple of arrays, one for each plane.

    One array has the planes stacked, as in OpenCV: NV12 at 1080p has the shape (1620, 1920). With
    `size`, it may also be plain bytes. The tags are the members of FrameDesc.

        decoded = clframe.view((luma, chroma), "nv12", matrix="bt601")
    """
    size = (size[0], size[1]) if size is not None else None
    if not isinstance(data, tuple | list):
        made = view_of_array(data, "the array", format, size)
    elif format is None:
        raise TypeError("planes need a format")
    else:
        made = _view_of_planes(data, format, size)
    return made._retagged(made.desc.with_tags(**tags)) if tags else made
