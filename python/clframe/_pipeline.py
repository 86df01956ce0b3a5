"""Overlapping the uploads, work and downloads of a video."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from ._arrays import Array, View, from_bytes
from ._call import Call, Source, listed
from ._desc import FrameDesc
from ._errors import Error, FrameError
from ._frames import Frame
from ._native import core
from ._runtime import Context, Local, Stream, checked, current_context, using


@dataclass(frozen=True)
class PipelineFrame:
    """What the work function gets. Its frames are taken back when that returns."""

    number: int
    result: int
    """Which of the frame's results the destinations are for."""
    stream: Stream
    """Calls in the work function use it by default."""
    source: Frame
    destinations: list[Frame]
    earlier: list[Frame]
    """Nearest first, as in `later`. There are fewer at the ends of the video."""
    later: list[Frame]

    @property
    def destination(self) -> Frame:
        """The first of `destinations`."""
        return self.destinations[0]

    @property
    def neighbors(self) -> tuple[Frame | None, Frame | None]:
        """The previous frame and the next, as `deinterlace` takes them."""
        return next(iter(self.earlier), None), next(iter(self.later), None)


@dataclass(frozen=True)
class PipelineOutput:
    """One destination of one result of a frame. The array is yours to keep."""

    number: int
    result: int
    destination: int
    picture: Array


class Pipeline(Local):
    """Takes frames through one device or several, and back in their order.

    One frame's upload, another's work and a third's download run at once. The source may change its
    size or format in mid-stream. `depth` frames are in flight on each device. The work function sees
    `earlier` and `later` frames around its own, and is called `results` times for each.

        def work(frame):
            clframe.resize(frame.source, out=frame.destination)

        with clframe.Pipeline(work, clframe.FrameDesc("nv12", 1280, 720)) as pipeline:
            for output in pipeline.map(container.decode(video=0)):
                encode(output.picture)
    """

    def __init__(
        self,
        work: Callable[[PipelineFrame], object],
        destinations: FrameDesc | Sequence[FrameDesc],
        *,
        context: Context | Sequence[Context] | None = None,
        depth: int = 4,
        earlier: int = 0,
        later: int = 0,
        results: int = 1,
        timings: bool = False,
    ) -> None:
        self._work = work
        self.destinations = tuple(
            checked(desc, FrameDesc, "a destination") for desc in listed(destinations)
        )
        self._contexts = tuple(current_context(given) for given in listed(context))
        self._options = {
            "depth": depth,
            "earlier": earlier,
            "later": later,
            "results": results,
            "timings": timings,
        }
        self._handle = None
        self._is_closed = False
        self._failure: BaseException | None = None

    def submit(self, picture: Source) -> list[PipelineOutput]:
        """Sends a picture, and returns the outputs that are ready by now."""
        self._advance(picture)
        return self._collect()

    def finish(self) -> list[PipelineOutput]:
        """Waits for all frames, and returns the remaining outputs. More may be submitted afterwards."""
        self._advance(None)
        return self._collect()

    def map(self, pictures: Iterable[Source]) -> Iterator[PipelineOutput]:
        """Submits all the pictures. After a failure, the outputs before it still come first."""
        try:
            for picture in pictures:
                yield from self.submit(picture)
            yield from self.finish()
        except FrameError:
            yield from self._collect()
            raise

    def close(self) -> None:
        """Waits for the devices, and drops the outputs that have not been taken."""
        self._is_closed = True
        self._handle = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<clframe.Pipeline to {', '.join(map(repr, self.destinations))}>"

    def _advance(self, picture: Source) -> None:
        if self._is_closed:
            raise Error("the pipeline is closed")
        own = None if picture is None else Call({}).source(picture, "picture")
        if own is not None and not isinstance(own, View):
            raise TypeError("picture must be on the host; a Frame needs no pipeline")
        if self._handle is None and own is not None:
            handles = [context._handle for context in self._contexts]
            self._handle = core.Pipeline(handles, own.desc, self.destinations, self._options)
        try:
            if self._handle is not None:
                self._handle.advance(own and own._handle, self._do_work)
        except FrameError as error:
            if self._failure is None or isinstance(self._failure, Exception):
                raise error from self._failure
            raise self._failure from None

    def _collect(self) -> list[PipelineOutput]:
        return [
            PipelineOutput(number, result, index, from_bytes(data, self.destinations[index]))
            for number, result, index, data in (self._handle.collect() if self._handle else ())
        ]

    def _do_work(
        self, number: int, result: int, device: int, handle: Any, *lent: list[Any]
    ) -> str | None:
        context = self._contexts[device]
        stream = Stream._of(context, handle)
        source, *others = ([Frame._of(context, own) for own in frames] for frames in lent)
        try:
            with using(stream):
                self._work(PipelineFrame(number, result, stream, source[0], *others))
        except BaseException as error:
            self._failure = error
            return ascii(error)
        return None
