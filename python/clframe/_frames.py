"""Pictures and tensors on a device."""

import operator
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, Self, Unpack

import numpy as np

from ._arrays import Array, View, labelled, new_array, view_of_array
from ._desc import FrameDesc, Rect, Tags, TensorDesc, desc_of
from ._errors import InvalidArgument
from ._label import Label
from ._native import core
from ._runtime import Context, Event, Local, checked, choose_target, current_context
from ._shapes import Shape, array_type


def _run_of(index: int | slice, count: int) -> tuple[int, int]:
    """The first and the number."""
    if not isinstance(index, slice):
        return range(count)[operator.index(index)], 1
    chosen = range(count)[index]
    if chosen.step != 1:
        raise InvalidArgument("a view takes pictures that follow each other, so its step must be 1")
    return chosen.start, len(chosen)


class _OnDevice(Local):
    def numpy(self) -> Array:
        raise NotImplementedError

    def _exported(self) -> tuple["Frame", Shape]:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError

    def __getitem__(self, index: int | slice) -> Self:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Self]:
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError(f"a {type(self).__name__} is on its device, and has to be copied")
        return np.asarray(self.numpy(), dtype)

    def _shared(self) -> tuple["Frame", Shape]:
        frame, shape = self._exported()
        if not frame._handle.is_shared():
            raise BufferError(
                f"DLPack needs a {type(self).__name__} that was made with cuda=True; numpy() copies this one"
            )
        return frame, shape

    def __dlpack_device__(self) -> tuple[int, int]:
        return 2, self._shared()[0].context._handle.cuda_device()

    def __dlpack__(
        self, *, copy: bool | None = None, dl_device: tuple[int, int] | None = None, **_: object
    ) -> Any:
        frame, shape = self._shared()
        if copy or (dl_device is not None and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError("clframe exports its memory where it lies, and makes no copy")
        return frame._handle.export(shape)


class Frame(_OnDevice, Label):
    """Pictures on a device, with unspecified contents at first.

    Views share the storage. Calls on a frame and its views run in the order in which they are made,
    on whichever streams. With `cuda`, PyTorch and CuPy can take it through DLPack with no copy.
    """

    def __init__(
        self, desc: FrameDesc, context: Context | None = None, *, cuda: bool = False
    ) -> None:
        self.context = current_context(context)
        self._named = checked(desc, FrameDesc, "desc")
        self._handle = core.Frame.allocate(self.context._handle, desc._handle, cuda)

    @classmethod
    def _of(cls, context: Context, handle: Any) -> Self:
        made = cls.__new__(cls)
        made.context, made._named, made._handle = context, desc_of(handle.desc()), handle
        return made

    def _view(self, handle: Any) -> Self:
        made = self._of(self.context, handle)
        made._make_view_of(self)
        return made

    @classmethod
    def borrow(cls, memory: Any, context: Context | None = None) -> Self:
        """A frame whose storage is a writable array or View, with no copy on a CPU device.

        The frame keeps the array alive. Leave the array alone while work on the frame is under way;
        `download(frame, out=memory)` waits for that, and brings it up to date.
        """
        own = memory if isinstance(memory, View) else view_of_array(memory, "memory")
        if own._copies:
            raise InvalidArgument(
                "memory does not have rows of whole pixels; upload() takes any strides"
            )
        context = current_context(context)
        return cls._of(context, core.Frame.borrow(context._handle, own._retagged(own.desc)._handle))

    @property
    def event(self) -> Event | None:
        """That of the latest call on this frame, or on any view of its storage."""
        handle = self._handle.event()
        return Event(handle) if handle else None

    def numpy(self) -> Array:
        """Waits for the calls on it, and copies it to a new array."""
        array, handle = new_array(self.desc)
        core.transfer(choose_target(None, None, self.context)._handle, self._handle, handle, False)
        return labelled(array, self.desc)

    def __len__(self) -> int:
        return self._named.count

    def __getitem__(self, index: int | slice) -> Self:
        """A view of some of its pictures."""
        return self._view(self._handle.pictures(*_run_of(index, len(self))))

    def crop(self, rect: Rect) -> Self:
        """A view of a rectangle of every picture. It may not split a chroma cell."""
        return self._view(self._handle.crop(rect))

    def plane(self, index: int) -> Self:
        """A view of one plane."""
        return self._of(self.context, self._handle.retagged(self.desc._handle).plane(index))

    def field(self, which: Literal["top", "bottom"]) -> Self:
        """A view of every second row."""
        return self._view(self._handle.field(which))

    def with_tags(self, **tags: Unpack[Tags]) -> Self:
        """A view that says something else of the same codes."""
        return self._retagged(self.desc.with_tags(**tags))

    def _retagged(self, desc: FrameDesc) -> Self:
        return self._of(self.context, self._handle.retagged(desc._handle))

    def _exported(self) -> tuple["Frame", Shape]:
        return self, array_type(self.desc)[0]

    def __repr__(self) -> str:
        return f"<clframe.Frame of {self.desc} on {self.context.device.name}>"


class Tensor(_OnDevice):
    """A model's input on a device. With `cuda`, `torch.from_dlpack` takes it with no copy."""

    def __init__(
        self, desc: TensorDesc, context: Context | None = None, *, cuda: bool = False
    ) -> None:
        self.desc = checked(desc, TensorDesc, "desc")
        self.storage = Frame(desc.storage, context, cuda=cuda)

    @property
    def shape(self) -> tuple[int, int, int, int]:
        """As an array."""
        return self.desc.shape

    @property
    def event(self) -> Event | None:
        """That of the latest call on it."""
        return self.storage.event

    def numpy(self) -> Array:
        """Waits for the calls on it, and copies it to a new array."""
        return np.asarray(self.storage.numpy()).reshape(self.shape)

    def __len__(self) -> int:
        return self.desc.count

    def __getitem__(self, index: int | slice) -> Self:
        """A view of some of its slots."""
        first, count = _run_of(index, len(self))
        each = len(self.storage) // len(self)
        made = type(self).__new__(type(self))
        made.desc = replace(self.desc, count=count)
        made.storage = self.storage[first * each : (first + count) * each]
        return made

    def _exported(self) -> tuple[Frame, Shape]:
        return self.storage, self.shape

    def __repr__(self) -> str:
        return f"<clframe.Tensor of {self.desc.dtype} {self.shape} on {self.storage.context.device.name}>"
