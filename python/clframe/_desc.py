"""Descriptions of pictures and tensors."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias, TypedDict, Unpack

from ._errors import InvalidArgument
from ._native import core

Size: TypeAlias = tuple[int, int]
"""Width and height."""
Rect: TypeAlias = tuple[int, int, int, int]
"""x, y, width and height, in whole pixels."""
Window: TypeAlias = tuple[float, float, float, float]
"""The same with fractions. It may reach outside the picture."""
Point: TypeAlias = tuple[float, float]
"""The centre of the first pixel is (0.5, 0.5)."""


class Tags(TypedDict, total=False):
    """What the codes of a picture mean."""

    matrix: str
    range: str | None
    siting: str
    transfer: str | None
    primaries: str | None
    peak_nits: float | None
    scan: str
    orientation: str


TagItems: TypeAlias = tuple[tuple[str, Any], ...]
"""Names of tags with their values. Of two with one name, the later counts."""

UNSPECIFIED = 2
"""In the numbers of ITU-T H.273."""


@dataclass(frozen=True, repr=False, eq=False)
class FrameDesc:
    """What a frame or an array holds. Formats have FFmpeg's names; see `formats()`.

    `==` compares meaning, so a tag that the format does not use makes no difference.
    """

    format: str
    width: int
    height: int
    count: int = 1
    matrix: str = "bt709"
    range: str | None = None
    """None means limited for YUV, and full for the rest."""
    siting: str = "left"
    transfer: str | None = None
    primaries: str | None = None
    peak_nits: float | None = None
    scan: str = "progressive"
    """Or top_first, bottom_first, interlaced in an unknown order, top_field or bottom_field."""
    orientation: str = "upright"
    """What shows the stored pixels, such as rotate_90. `width` and `height` count those."""
    came_as: tuple[int, int, int] = (UNSPECIFIED,) * 3
    """The H.273 numbers that the matrix, the transfer and the primaries came with."""

    # Equal descriptions may give different results, so a cache of those is keyed by the handle.
    _handle: ClassVar[Any]
    _members: ClassVar[tuple[Any, ...]]
    _hash: ClassVar[int]

    def __post_init__(self) -> None:
        handle = core.FrameDesc.read(self)
        members = handle.members()
        names = (field.name for field in fields(self))
        vars(self).update(zip(names, members, strict=True), _handle=handle, _members=members)
        # Equal descriptions agree in at least these.
        meaning: list[object] = [self.format, self.size, self.count, self.scan, self.orientation]
        if handle.layout()[1] != "array":
            meaning += [handle.effective_range(), self.transfer, self.primaries]
        vars(self)["_hash"] = hash(tuple(meaning))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, FrameDesc):
            return NotImplemented
        return self._members == other._members or bool(self._handle.equals(other._handle))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._members

    def __repr__(self) -> str:
        tags = "".join(
            f", {field.name}={getattr(self, field.name)!r}"
            for field in fields(self)[3:]
            if getattr(self, field.name) != field.default
        )
        return f"FrameDesc({self.format!r}, {self.width}, {self.height}{tags})"

    @property
    def size(self) -> Size:
        """Width and height."""
        return self.width, self.height

    def resized(self, width: int, height: int) -> "FrameDesc":
        """A copy of another size."""
        return replace(self, width=width, height=height)

    def with_format(self, format: str) -> "FrameDesc":
        """A copy in another format. Outside its family, the range is that format's usual one."""
        return desc_of(self._handle.with_format(format))

    def with_tags(self, **tags: Unpack[Tags]) -> "FrameDesc":
        """A copy that says something else of the same codes. None takes a tag away.

        Naming PQ or HLG for YUV also brings BT.2020's matrix, unless one is given or came with it.
        """
        made = tagged(self._handle, tuple(tags.items()))
        removed: dict[str, Any] = {name: None for name, value in tags.items() if value is None}
        if not removed:
            return made
        numbers = zip(("matrix", "transfer", "primaries"), made.came_as, strict=True)
        removed["came_as"] = tuple(UNSPECIFIED if tag in removed else own for tag, own in numbers)
        return replace(made, **removed)

    def upright(self) -> "FrameDesc":
        """A copy with the size that the pictures have when they are shown, and no turn left to do."""
        return desc_of(self._handle.upright())


class FormatLayout(NamedTuple):
    dtype: str
    family: Literal["gray", "yuv", "rgb", "array"]
    planes: tuple[tuple[int, int], ...]
    """The bytes of a row, and the rows."""


@lru_cache(maxsize=256)
def layout_of(desc: FrameDesc) -> FormatLayout:
    return FormatLayout(*desc._handle.layout())


@lru_cache(maxsize=256)
def desc_of(members: tuple[Any, ...]) -> FrameDesc:
    return FrameDesc(*members)


def range_of(desc: FrameDesc) -> str:
    """Its own, or else its format's."""
    return str(desc._handle.effective_range())


def is_format(desc: FrameDesc, format: str | None) -> bool:
    """None is any format, and an alias is the one that it stands for."""
    return format in (None, desc.format) or desc.format == desc_of((format, 1, 1)).format


@lru_cache(maxsize=256)
def tagged(handle: Any, tags: TagItems) -> FrameDesc:
    return desc_of(handle.with_tags(tags))


@lru_cache(maxsize=256)
def result_of(
    source: Any, size: Size | None, format: str | None, tags: TagItems, is_jpeg: bool = False
) -> FrameDesc:
    """What a call that resamples makes of the source with that handle."""
    if size == (0, 0):
        # The library would take it for no size.
        raise InvalidArgument("size (0, 0) holds no pixels")
    return desc_of(core.result_of(source, format, *(size or (0, 0)), tags, is_jpeg))


Move: TypeAlias = tuple[Callable[..., tuple[Any, ...]], *tuple[Any, ...]]
"""One of the library's functions that describe a result, and its arguments after the source."""


@lru_cache(maxsize=256)
def moved(source: Any, move: Move | None, format: str | None) -> FrameDesc:
    """What any other call makes of it."""
    made = desc_of(move[0](source, *move[1:]) if move else source.members())
    return made.with_format(format) if format else made


@dataclass(frozen=True, slots=True)
class TensorDesc:
    """A model's input: `count` slots, each a picture."""

    width: int
    height: int
    count: int = 1
    layout: Literal["nchw", "nhwc"] = "nchw"
    dtype: str = "float32"
    """float32, float16, uint8 or int8."""
    channels: int = 3

    @property
    def shape(self) -> tuple[int, int, int, int]:
        """As an array."""
        if self.layout == "nchw":
            return self.count, self.channels, self.height, self.width
        return self.count, self.height, self.width, self.channels

    @property
    def storage(self) -> FrameDesc:
        """The plain pictures that hold it."""
        return _storage_of(self)


@lru_cache(maxsize=64)
def _storage_of(desc: TensorDesc) -> FrameDesc:
    return desc_of(core.tensor_storage(desc))


def formats() -> list[str]:
    """The names of all pixel formats."""
    return list(core.formats())


def _of_size(source: FrameDesc | Size) -> FrameDesc:
    return source if isinstance(source, FrameDesc) else FrameDesc("gray", *source)


def fitted_within(source: FrameDesc | Size, box: Size, pixel_aspect: float = 1.0) -> Size:
    """The largest size within `box` that keeps the shape of the upright `source`, with even sides."""
    desc = _of_size(source)
    # The library fits the stored pixels, and a turn swaps the sides there and back alike.
    stored_box = desc.resized(*box).upright().size
    return desc_of(core.fitted_within(desc._handle, *stored_box, pixel_aspect)).upright().size


def center_crop(source: FrameDesc | Size, shorter_side: int, size: Size) -> Window:
    """The window that torchvision's `Resize(shorter_side)` and then `CenterCrop` show.

    They are taken to work on the upright picture, and the window counts stored pixels.
    """
    x, y, width, height = core.center_crop(_of_size(source)._handle, shorter_side, *size)
    return x, y, width, height
