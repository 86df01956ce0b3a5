"""The type hints of the keywords. They mean what they do in C++, and None keeps a default.

`tools/dev hints` writes this file from the tables in include/clframe/options.hpp.
"""

from collections.abc import Sequence
from typing import Literal

from ._desc import Rect, Window
from ._runtime import Placing
from ._values import Color, Lut


class SourceOptions(Placing, total=False):
    in_format: str | None
    in_matrix: str | None
    in_range: str | None
    in_siting: str | None
    in_scan: str | None
    in_orientation: str | None
    in_transfer: str | None
    in_primaries: str | None


class CodingOptions(SourceOptions, total=False):
    matrix: str | None
    range: str | None
    siting: str | None
    scan: str | None
    orientation: str | None


class LightOptions(SourceOptions, total=False):
    transfer: str | None
    primaries: str | None
    source_peak_nits: float | None
    destination_peak_nits: float | None
    tone_map: Literal["bt2390", "per_channel", "clip"]
    white_nits: float
    lut: Lut | None
    linear_light: bool
    dither: bool


class ScaleOptions(CodingOptions, LightOptions, total=False):
    crop: Rect | None
    window: Window | None
    fit: Literal["stretch", "letterbox", "cover"]
    pixel_aspect: float
    background: Color | None
    alpha: Literal["independent", "straight"]


class ResizeOptions(CodingOptions, LightOptions, total=False):
    crop: Rect | None
    window: Window | None
    fit: Literal["stretch", "letterbox", "cover"]
    pixel_aspect: float
    background: Color | None
    alpha: Literal["independent", "straight"]
    filter: Literal["nearest", "bilinear", "bicubic", "lanczos", "area"]
    antialias: bool
    edge: Literal["renormalize", "mirror", "clamp"]
    bicubic_b: float
    bicubic_c: float
    lanczos_lobes: int


class ConvertOptions(CodingOptions, LightOptions, total=False):
    filter: Literal["nearest", "bilinear", "bicubic", "lanczos", "area"]
    depth_rule: Literal["scale", "shift"]
    background: Color | None


class WarpOptions(CodingOptions, LightOptions, total=False):
    filter: Literal["nearest", "bilinear", "bicubic"]
    edge: Literal["constant", "clamp", "mirror"]
    background: Color | None
    bicubic_b: float
    bicubic_c: float
    alpha: Literal["independent", "straight"]


class TensorOptions(LightOptions, total=False):
    filter: Literal["nearest", "bilinear", "bicubic", "lanczos", "area"]
    antialias: bool
    edge: Literal["renormalize", "mirror", "clamp"]
    bicubic_b: float
    bicubic_c: float
    lanczos_lobes: int
    fit: Literal["stretch", "letterbox", "cover"]
    anchor: Literal["center", "top_left"]
    pad: Color | None
    background: Color | None
    mean: float | Sequence[float]
    std: float | Sequence[float]
    quantization: tuple[float, int] | None
    order: Literal["rgb", "bgr"]
    alpha: Literal["independent", "straight"]


class OverlayOptions(SourceOptions, total=False):
    white_nits: float
    alpha: Literal["independent", "straight"]


class BlurOptions(SourceOptions, total=False):
    box: int
    edge: Literal["renormalize", "mirror", "clamp"]
    alpha: Literal["independent", "straight"]


class MirrorOptions(SourceOptions, total=False):
    pass


class FlipOptions(SourceOptions, total=False):
    pass


class RotateOptions(SourceOptions, total=False):
    pass


class DeinterlaceOptions(SourceOptions, total=False):
    pass
