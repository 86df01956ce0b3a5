"""Devices, contexts, streams and events."""

import atexit
import contextlib
import os
import sys
import threading
import weakref
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn, Self, TypedDict, TypeVar

from ._errors import Error
from ._native import core


@dataclass(frozen=True)
class Device:
    """An OpenCL device, as its driver describes it."""

    index: int
    name: str
    type: str
    """gpu, cpu, accelerator or other."""
    vendor: str
    version: str
    driver_version: str
    platform_name: str
    usable: bool
    shares_host_memory: bool
    compute_units: int
    global_memory_bytes: int
    max_allocation_bytes: int


class Counters(NamedTuple):
    """What a context has done since it was made."""

    programs_built: int
    programs_loaded: int
    build_seconds: float
    launches: int
    allocations: int
    fallbacks: int
    """Calls that ran the slow general kernels, since the driver could not build a tuned one."""


class Timing(NamedTuple):
    """When a call passed each stage, on the device's clock, whose zero is arbitrary."""

    queued_ns: int
    submitted_ns: int
    started_ns: int
    ended_ns: int

    @property
    def duration_ns(self) -> int:
        """The time on the device, without that in the queue."""
        return self.ended_ns - self.started_ns


def list_devices() -> list[Device]:
    """Every driver's devices; empty when no driver is installed."""
    return [Device(*members) for members in core.list_devices()]


_Kind = TypeVar("_Kind")


def checked(given: object, kind: type[_Kind], name: str) -> _Kind:
    if not isinstance(given, kind):
        raise TypeError(f"{name} must be a clframe.{kind.__name__}, not {type(given).__name__}")
    return given


class Local:
    """Wraps something of the driver's, which means nothing to another process."""

    _handle: Any

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"a clframe.{type(self).__name__} belongs to its process, and cannot be pickled or "
            "copied; send arrays and options, and let each worker use its own context"
        )


_entered: ContextVar[tuple["Context | Stream", ...]] = ContextVar("clframe", default=())


class _Scope(Local):
    def __enter__(self) -> Self:
        assert isinstance(self, Context | Stream)
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(_entered.get()[:-1])


class Context(_Scope):
    """One device, with its programs. Threads may share it. `with` makes it the one that calls use.

    `device` is a Device, an index, "gpu", "cpu", or part of a name. By default it is what
    CLFRAME_DEVICE names, or else the best device.
    """

    def __init__(
        self,
        device: Device | int | str = "",
        *,
        cache_dir: str | os.PathLike[str] = "",
        kernel_dir: str | os.PathLike[str] = "",
        disk_cache: bool = True,
    ) -> None:
        selector = str(device.index if isinstance(device, Device) else device)
        self._handle = core.Context.open(
            selector, os.fsencode(kernel_dir), os.fsencode(cache_dir), disk_cache
        )
        self.device = Device(*self._handle.device())

    def counters(self) -> Counters:
        """What it has done so far."""
        return Counters(*self._handle.counters())

    def __repr__(self) -> str:
        return f"<clframe.Context on {self.device.name} ({self.device.platform_name})>"


class Event(Local):
    """The completion of one call. `Frame.event` gives it."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle

    def wait(self) -> None:
        """Blocks until the work is done."""
        self._handle.wait()

    def ready(self) -> bool:
        """Whether the work is done."""
        return bool(self._handle.ready())

    def timing(self) -> Timing | None:
        """Waits. None if the stream has timings off, or the driver cannot time."""
        stages = self._handle.timing()
        return Timing(*stages) if stages else None

    @property
    def kernel(self) -> str:
        """The name of the last kernel that the call launched; empty for a transfer."""
        return str(self._handle.kernel())

    def __repr__(self) -> str:
        return f"<clframe.Event of {self.kernel or 'a transfer'}>"


_streams: "weakref.WeakSet[Stream]" = weakref.WeakSet()


class Stream(_Scope):
    """An in-order queue of work. Calls on it whose operands are all Frames return at once.

    `with` makes it the one that calls use, and waits for it at the end.
    """

    def __init__(
        self, context: Context | None = None, *, timings: bool = True, shape: str = "automatic"
    ) -> None:
        self.context = current_context(context)
        self._handle = core.Stream.open(self.context._handle, timings, shape)
        _streams.add(self)

    @classmethod
    def _of(cls, context: Context, handle: Any) -> Self:
        made = cls.__new__(cls)
        made.context, made._handle = context, handle
        _streams.add(made)
        return made

    def wait(self, event: Event) -> None:
        """Makes later work on this stream wait for the event."""
        self._handle.wait(checked(event, Event, "event")._handle)

    def finish(self) -> None:
        """Blocks until everything enqueued so far is done."""
        self._handle.finish()

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self.finish()

    def __repr__(self) -> str:
        return (
            f"<clframe.Stream on {self.context.device.name}, in the {self._handle.shape()} shape>"
        )


class Placing(TypedDict, total=False):
    """Where a call runs. By default that is the innermost `with`, or the default context."""

    stream: Stream | None
    context: Context | None


_default: Context | None = None
_opening = threading.Lock()


def default_context() -> Context:
    """The context of calls that name none. It is made at first use."""
    global _default
    if _default is None:
        with _opening:
            _default = _default or Context()
    return _default


def set_default_context(context: Context) -> None:
    """Replaces it, for all threads."""
    global _default
    _default = context


@contextlib.contextmanager
def using(stream: Stream) -> Iterator[None]:
    """As `with stream`, but without the wait at the end."""
    token = _entered.set((*_entered.get(), stream))
    try:
        yield
    finally:
        _entered.reset(token)


def current_context(given: object = None) -> Context:
    return context_of(choose_target(None, given, None))


def context_of(target: Context | Stream) -> Context:
    return target.context if isinstance(target, Stream) else target


def choose_target(stream: object, context: object, of_frames: Context | None) -> Context | Stream:
    if stream is not None:
        return checked(stream, Stream, "stream")
    if context is not None:
        return checked(context, Context, "context")
    for entered in reversed(_entered.get()):
        if of_frames is None or context_of(entered) is of_frames:
            return entered
    return of_frames or default_context()


@atexit.register
def _finish_all() -> None:
    # A driver may still be compiling for a stream when its own exit handlers run.
    if f"{__package__}._core" in sys.modules and core.begin_exit():
        for stream in list(_streams):
            with contextlib.suppress(Error):
                stream.finish()


def _after_fork() -> None:
    global _opening
    _opening = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
