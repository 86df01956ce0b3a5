#pragma once

/// @file
/// Pixel formats and colour tags. Threads may call these at the same time.

#include <clframe/export.hpp>

#include <array>
#include <span>
#include <string_view>

namespace clframe {

/// How samples lie in memory. Formats that FFmpeg has too bear its names. A release may add
/// formats anywhere, so store a format's name and not its number.
enum class Format {
    // clang-format off
    gray, gray9le, gray10le, gray12le, gray14le, gray16le,
    gray10msble, gray12msble, ///< The luma planes of `p010le` and `p012le`, at the top of each word.
    grayf32le, ya8,
    nv12, nv21, nv16, nv24, p010le, p012le, p016le, p210le, p216le, p410le, p416le,
    yuv420p, yuv420p9le, yuv420p10le, yuv420p12le, yuv420p14le, yuv420p16le,
    yuv422p, yuv422p9le, yuv422p10le, yuv422p12le, yuv422p14le, yuv422p16le,
    yuv444p, yuv444p9le, yuv444p10le, yuv444p12le, yuv444p14le, yuv444p16le,
    yuv411p, yuv440p,
    yuva420p, yuva420p10le, yuva422p, yuva422p10le, yuva444p, yuva444p10le,
    yuyv422, uyvy422, y210le, ayuv64le,
    v210, ///< SDI's 4:2:2: six pixels in 16 bytes, and rows of whole 128 bytes.
    rgb24, bgr24, rgba, bgra, argb, abgr, rgb0, bgr0, rgb48le, rgba64le, x2rgb10le, x2bgr10le,
    rgbf32le, rgbaf32le,
    gbrp, gbrp10le, gbrp12le, gbrp16le, gbrpf32le, gbrap,
    rgbp, rgbp16le, rgbpf32le, rgbap, rgbap16le, rgbapf32le, ///< Channels first, as in PyTorch.
    // Plain arrays of 1 to 4 interleaved channels, which carry no colour meaning.
    u8x1, u8x2, u8x3, u8x4, s8x1, s8x2, s8x3, s8x4,
    u16x1, u16x2, u16x3, u16x4, s16x1, s16x2, s16x3, s16x4,
    s32x1, s32x2, s32x3, s32x4,
    f16x1, f16x2, f16x3, f16x4, f32x1, f32x2, f32x3, f32x4,
    u10msbx2, u12msbx2, ///< The chroma planes of `p010le` and `p012le`.
    ayuv, vuya, yvyu422, y212le,
    xv30le,     ///< Also known as Y410, whose two bits of alpha are written as opaque.
    xrgb, xbgr, ///< Their names are `0rgb` and `0bgr`.
    yuva422p12le, yuva444p12le, gbrap10le, gbrap12le,
    // clang-format on
};

/// What a format's components mean. An `array` has no colour.
enum class Family { gray, yuv, rgb, array };

/// The container of one sample. Multi-byte samples are little-endian. A `u10x3` is a 32-bit word
/// that three samples share, from its lowest bit up; its top two bits are padding. Only a tensor
/// has `bf16`, which is the upper half of an `f32`.
enum class SampleType { u8, s8, u16, s16, s32, f16, f32, u10x3, bf16 };

/// What one component means. The channels of a plain array are each a `value`.
enum class Role { value, luma, cb, cr, red, green, blue, alpha };

/// The YUV to RGB matrix.
enum class Matrix {
    bt601,
    bt709,
    bt2020, ///< The non-constant-luminance one.
    fcc,
    smpte240m,
    derived, ///< Its weights are the luminances of the description's primaries.
};

/// `limited` puts 8-bit black at 16 and white at 235; `full` uses every code.
enum class Range { limited, full };

/// Where subsampled chroma lies. `left` is co-sited with luma across and centred down.
enum class Siting { left, center, topleft };

/// The curve between codes and light. docs/light.md defines each one.
enum class Transfer {
    unspecified,
    bt709, ///< All SDR video, as BT.1886 shows it.
    gamma22,
    srgb,
    linear,
    pq,  ///< SMPTE ST 2084.
    hlg, ///< BT.2100's hybrid log-gamma.
};

/// The colours of red, green and blue. White is D65 in all of them.
enum class Primaries { unspecified, bt601_525, bt601_625, bt709, p3, bt2020 };

/// Whether a picture's rows were taken at one time, or in two fields.
enum class Scan {
    progressive,
    top_first, ///< Interlaced, and the even rows, counted from 0, were taken first.
    bottom_first,
    interlaced, ///< In an order that is not known.
    top_field,  ///< One field alone, as Frame::field() gives it. Its chroma stays where it was.
    bottom_field,
};

/// What is done to the stored pixels to show them. The order is that of EXIF's numbers, from 1.
enum class Orientation {
    upright,
    flip_horizontal,
    rotate_180,
    flip_vertical,
    transpose,  ///< Rows become columns.
    rotate_90,  ///< Clockwise.
    transverse, ///< A transpose, and then half a turn.
    rotate_270,
};

/// The light of SDR white in an HDR picture, as BT.2408 has it.
inline constexpr double default_white_nits = 203;

inline constexpr int max_planes = 4;
inline constexpr int max_components = 4;

/// Where one component's samples lie: sample `i` of a row is at index `offset + i * step`.
struct Component {
    int plane = 0;
    int offset = 0;
    int step = 1;
    int cell_width = 1;  ///< Pixels that share one sample, across.
    int cell_height = 1; ///< Pixels that share one sample, down.
    Role role = Role::value;
};

/// One row of the format table.
struct FormatInfo {
    Format format = Format::gray;
    std::string_view name{};
    Family family = Family::gray;
    SampleType sample = SampleType::u8;
    int bits = 8;  ///< Significant bits of a sample.
    int shift = 0; ///< Padding bits below the significant ones.
    int plane_count = 1;
    int component_count = 1;
    /// In the order Y, U, V or R, G, B, and then alpha, whatever their order in memory.
    std::array<Component, max_components> components{};
    int block_width = 1; ///< A row has room for a multiple of this many pixels.
};

/// Every format, in the order of the enumeration.
[[nodiscard]] CLFRAME_API std::span<const FormatInfo> all_formats() noexcept;

/// Throws InvalidArgument for a value outside the enumeration.
[[nodiscard]] CLFRAME_API const FormatInfo& format_info(Format format);

[[nodiscard]] constexpr bool is_hdr(Transfer transfer) noexcept {
    return transfer == Transfer::pq || transfer == Transfer::hlg;
}

[[nodiscard]] constexpr bool is_interlaced(Scan scan) noexcept {
    return scan == Scan::top_first || scan == Scan::bottom_first || scan == Scan::interlaced;
}

/// The size of the container.
[[nodiscard]] CLFRAME_API int sample_bytes(SampleType type) noexcept;

/// The names that the parsers take. They live as long as the program.
[[nodiscard]] CLFRAME_API std::string_view to_string(Format format);
[[nodiscard]] CLFRAME_API std::string_view to_string(Matrix matrix);
[[nodiscard]] CLFRAME_API std::string_view to_string(Range range);
[[nodiscard]] CLFRAME_API std::string_view to_string(Siting siting);
[[nodiscard]] CLFRAME_API std::string_view to_string(Transfer transfer);
[[nodiscard]] CLFRAME_API std::string_view to_string(Primaries primaries);
[[nodiscard]] CLFRAME_API std::string_view to_string(Scan scan);
[[nodiscard]] CLFRAME_API std::string_view to_string(Orientation orientation);

/// The parsers take any letter case, and formats their common aliases (`i420`, `p010`).
/// Matrices, transfers and primaries also go by FFmpeg's names (`smpte2084`, `bt470bg`).
/// They throw InvalidArgument with the list of valid names.
[[nodiscard]] CLFRAME_API Format parse_format(std::string_view name);
[[nodiscard]] CLFRAME_API Matrix parse_matrix(std::string_view name);
[[nodiscard]] CLFRAME_API Range parse_range(std::string_view name);
[[nodiscard]] CLFRAME_API Siting parse_siting(std::string_view name);
[[nodiscard]] CLFRAME_API Transfer parse_transfer(std::string_view name);
[[nodiscard]] CLFRAME_API Primaries parse_primaries(std::string_view name);
[[nodiscard]] CLFRAME_API Scan parse_scan(std::string_view name);
[[nodiscard]] CLFRAME_API Orientation parse_orientation(std::string_view name);

} // namespace clframe
