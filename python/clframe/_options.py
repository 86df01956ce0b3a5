"""The keywords that operations take. They mean what they do in C++, and None keeps a default."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from ._desc import Rect, Window
from ._runtime import Placing
from ._values import Color, Lut

Filter: TypeAlias = Literal["nearest", "bilinear", "bicubic", "lanczos", "area"]
Edge: TypeAlias = Literal["renormalize", "mirror", "clamp"]
Alpha: TypeAlias = Literal["independent", "straight"]
Fit: TypeAlias = Literal["stretch", "letterbox", "cover"]


class SourceOptions(Placing, total=False):
    """What a source holds, where it does not say so itself or is wrong."""

    in_format: str | None
    in_matrix: str | None
    in_range: str | None
    in_siting: str | None
    in_transfer: str | None
    in_primaries: str | None
    in_scan: str | None
    in_orientation: str | None


class CodingOptions(SourceOptions, total=False):
    """The result's tags, which otherwise follow from the source's."""

    matrix: str | None
    range: str | None
    siting: str | None
    scan: str | None
    orientation: str | None


class LightOptions(SourceOptions, total=False):
    """The result's light, and how the source's is converted to it."""

    transfer: str | None
    primaries: str | None
    source_peak_nits: float | None
    destination_peak_nits: float | None
    white_nits: float
    tone_map: Literal["bt2390", "per_channel", "clip"]
    lut: Lut | None
    linear_light: bool
    dither: bool


class FilterOptions(Placing, total=False):
    filter: Filter
    antialias: bool
    edge: Edge
    bicubic_b: float
    bicubic_c: float
    lanczos_lobes: int


class ScaleOptions(CodingOptions, LightOptions, total=False):
    crop: Rect | None
    window: Window | None
    fit: Fit
    pixel_aspect: float
    background: Color | None
    alpha: Alpha


class ResizeOptions(ScaleOptions, FilterOptions, total=False):
    pass


class ConvertOptions(CodingOptions, LightOptions, total=False):
    filter: Filter
    depth_rule: Literal["scale", "shift"]
    background: Color | None


class WarpOptions(CodingOptions, LightOptions, total=False):
    filter: Literal["nearest", "bilinear", "bicubic"]
    edge: Literal["constant", "clamp", "mirror"]
    background: Color | None
    bicubic_b: float
    bicubic_c: float
    alpha: Alpha


class BlurOptions(SourceOptions, total=False):
    box: int
    edge: Edge
    alpha: Alpha


class OverlayOptions(SourceOptions, total=False):
    white_nits: float
    alpha: Alpha


class TensorOptions(LightOptions, FilterOptions, total=False):
    fit: Fit
    anchor: Literal["center", "top_left"]
    pad: Color | None
    background: Color | None
    alpha: Alpha
    order: Literal["rgb", "bgr"]
    mean: float | Sequence[float]
    std: float | Sequence[float]
    quantization: tuple[float, int] | None
