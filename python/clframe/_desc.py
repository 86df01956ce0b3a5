"""Descriptions of pictures and tensors."""

from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias, TypedDict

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


@dataclass(frozen=True, repr=False)
class FrameDesc:
    """What a frame or an array holds. Formats have FFmpeg's names; see `formats()`."""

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

    _handle: ClassVar[Any]
    _hash: ClassVar[int]

    def __post_init__(self) -> None:
        handle = core.FrameDesc.read(self)
        members = handle.members()
        names = (field.name for field in fields(self))
        vars(self).update(zip(names, members, strict=True), _handle=handle, _hash=hash(members))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._handle.members()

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
        """A copy in another format. Outside its family, the coding is that format's usual one."""
        made = replace(self, format=format)
        if layout_of(made).family == layout_of(self).family:
            return made
        matrix = "bt2020" if self.primaries == "bt2020" else "bt709"
        return replace(
            made,
            range=None,
            siting="left",
            matrix=matrix if layout_of(made).family == "yuv" else "bt709",
        )


class Layout(NamedTuple):
    dtype: str
    family: Literal["gray", "yuv", "rgb", "array"]
    planes: tuple[tuple[int, int], ...]
    """The bytes of a row, and the rows."""


@lru_cache(maxsize=256)
def layout_of(desc: FrameDesc) -> Layout:
    return Layout(*core.layout(desc))


@lru_cache(maxsize=256)
def desc_of(members: tuple[Any, ...]) -> FrameDesc:
    return FrameDesc(*members)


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


def fitted_within(source: Size, box: Size, pixel_aspect: float = 1.0) -> Size:
    """The largest size within `box` that keeps the shape of `source`, with even sides."""
    return desc_of(core.fitted_within(FrameDesc("gray", *source), *box, pixel_aspect)).size


def center_crop(source: Size, shorter_side: int, size: Size) -> Window:
    """The window that torchvision's `Resize(shorter_side)` and then `CenterCrop` show."""
    x, y, width, height = core.center_crop(FrameDesc("gray", *source), shorter_side, *size)
    return x, y, width, height
