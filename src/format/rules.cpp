#include "format/rules.hpp"

#include "format/geometry.hpp"
#include "format/light.hpp"
#include "util/integers.hpp"
#include "util/text.hpp"

#include <cstdint>
#include <limits>

namespace clframe {
namespace {

using namespace detail;

static_assert(sizeof(std::size_t) >= 8, "the sizes of frames need a 64-bit host");

/// Kernels hold a pitch in an `int`.
constexpr std::size_t max_pitch_bytes = std::numeric_limits<std::int32_t>::max();
/// Keeps the extent of max_count pictures within 63 bits.
constexpr std::uint64_t max_picture_stride_bytes = std::uint64_t{1} << 46U;

std::string crop_text(const Rect& rect) {
    return text("crop ", rect.width, 'x', rect.height, " at ", rect.x, ',', rect.y);
}

bool splits_cell(int start, int length, int whole, int cell) {
    return start % cell != 0 || ((start + length) % cell != 0 && start + length != whole);
}

template <typename Tag>
void check_same_tag(std::string_view name, Tag first, Tag second, std::string_view way_out,
                    const Sides& sides) {
    if (first != second) {
        refuse("the ", sides.first, "'s ", name, " is ", to_string(first), " and the ",
               sides.second, "'s ", to_string(second), "; ", way_out);
    }
}

std::size_t magnitude(std::ptrdiff_t value) {
    const auto bits = static_cast<std::size_t>(value);
    return value < 0 ? 0 - bits : bits;
}

} // namespace

void validate(const FrameDesc& desc) {
    // Naming a value checks that it is one of its enumeration's.
    (void)to_string(desc.format);
    (void)to_string(desc.matrix);
    (void)to_string(desc.effective_range());
    (void)to_string(desc.siting);
    (void)to_string(desc.transfer);
    (void)to_string(desc.primaries);
    (void)to_string(desc.scan);
    (void)to_string(desc.orientation);
    if (desc.matrix == Matrix::derived && desc.primaries == Primaries::unspecified &&
        family(desc) == Family::yuv) {
        refuse("the matrix is derived from the primaries, and those are unspecified; name either");
    }
    check_between("width", desc.width, 1, max_side);
    check_between("height", desc.height, 1, max_side);
    check_between("count", desc.count, 1, max_count);
}

namespace detail {

void check_plane_index(const FrameDesc& desc, int plane) {
    const FormatInfo& info = format_info(desc.format);
    if (plane < 0 || plane >= info.plane_count) {
        refuse("plane ", plane, " does not exist: ", info.name, " has ", info.plane_count);
    }
}

void check_crop(const FrameDesc& desc, const Rect& rect, std::string_view way_out) {
    if (rect.width < 1 || rect.height < 1) {
        refuse(crop_text(rect), " is empty");
    }
    if (rect.x < 0 || rect.y < 0 || rect.x > desc.width - rect.width ||
        rect.y > desc.height - rect.height) {
        refuse(crop_text(rect), " reaches outside the ", desc.width, 'x', desc.height, " picture",
               way_out);
    }
}

void check_view_crop(const FrameDesc& desc, const Rect& rect) {
    check_crop(desc, rect);
    const FormatInfo& info = format_info(desc.format);
    if (splits_cell(rect.x, rect.width, desc.width, info.block_width)) {
        refuse(crop_text(rect), " splits the blocks of ", info.block_width, " pixels in which ",
               info.name, " stores its rows");
    }
    const Component& chroma = coarsest_component(info);
    if (splits_cell(rect.x, rect.width, desc.width, chroma.cell_width) ||
        splits_cell(rect.y, rect.height, desc.height, chroma.cell_height)) {
        refuse(
            crop_text(rect), " splits the ", chroma.cell_width, 'x', chroma.cell_height,
            " chroma cells of ", to_string(desc.format), "; ",
            crop_text(on_whole_cells(rect, desc)),
            " covers it with whole ones. To fill or write an exact rectangle, use a format "
            "that is not subsampled; to read one, resize and scale take any as their crop option");
    }
    if (is_interlaced(desc.scan) && chroma.cell_height == 2 && rect.y % 4 != 0) {
        refuse(crop_text(rect), " would give each field of interlaced ", info.name,
               " the other's chroma; start it on a multiple of 4 rows");
    }
}

std::size_t check_plane_spacing(const FrameDesc& desc, std::size_t plane, std::size_t pitch_bytes,
                                std::size_t picture_stride_bytes) {
    const PlaneSize size = plane_size(desc, plane);
    if (pitch_bytes < size.row_bytes) {
        refuse("plane ", plane, ": pitch ", pitch_bytes, " is less than the row's ", size.row_bytes,
               " bytes");
    }
    if (pitch_bytes > max_pitch_bytes) {
        refuse("plane ", plane, ": pitch ", pitch_bytes, " is more than ", max_pitch_bytes);
    }
    const std::size_t picture_bytes = pitch_bytes * to_size(size.rows - 1) + size.row_bytes;
    if (desc.count == 1) {
        return picture_bytes;
    }
    if (picture_stride_bytes < picture_bytes || picture_stride_bytes > max_picture_stride_bytes) {
        refuse("plane ", plane, ": picture stride ", picture_stride_bytes,
               " is not between the plane's ", picture_bytes, " bytes and ",
               max_picture_stride_bytes);
    }
    return picture_stride_bytes * to_size(desc.count - 1) + picture_bytes;
}

void check_host_view(const ConstHostView& view) {
    validate(view.desc);
    for (std::size_t index = 0; index < plane_count(view.desc); ++index) {
        const ConstHostPlane& plane = view.planes[index];
        if (plane.data == nullptr) {
            refuse("plane ", index, ": the pointer is null");
        }
        check_plane_spacing(view.desc, index, magnitude(plane.pitch_bytes),
                            magnitude(plane.picture_stride_bytes));
    }
}

void validate_as(const FrameDesc& desc, std::string_view role) {
    with_subject([&] { validate(desc); }, "the ", role);
}

void check_same_color(const FrameDesc& source, const FrameDesc& destination,
                      std::string_view way_out, const Sides& sides) {
    if (family(source) != family(destination) || family(source) == Family::array) {
        return;
    }
    if (family(source) == Family::yuv) {
        check_same_tag("matrix", source.matrix, destination.matrix, way_out, sides);
    }
    check_same_tag("range", source.effective_range(), destination.effective_range(), way_out,
                   sides);
}

void check_same_light(const FrameDesc& source, const FrameDesc& destination,
                      std::string_view way_out, const Sides& sides) {
    if (family(source) == Family::array || family(destination) == Family::array) {
        return;
    }
    const auto check = [&]<typename Tag>(std::string_view name, Tag FrameDesc::*tag, auto lacking) {
        const auto named = [&](const FrameDesc& desc) {
            const std::optional<int> number = lacking(desc);
            return number ? text("number ", *number) : std::string{to_string(desc.*tag)};
        };
        const auto is_named = [&](const FrameDesc& desc) {
            return desc.*tag != Tag::unspecified || lacking(desc);
        };
        if (is_named(source) && is_named(destination) && named(source) != named(destination)) {
            refuse("the ", sides.first, " has the ", name, ' ', named(source), " and the ",
                   sides.second, ' ', named(destination), "; ", way_out);
        }
    };
    check("transfer", &FrameDesc::transfer, lacking_transfer);
    check("primaries", &FrameDesc::primaries, lacking_primaries);
    if (source.transfer == Transfer::pq && source.peak_nits && destination.peak_nits &&
        *source.peak_nits > *destination.peak_nits) {
        refuse("the ", sides.first, "'s peak is ", *source.peak_nits, " nits and the ",
               sides.second, "'s only ", *destination.peak_nits, "; ", way_out);
    }
}

void check_same_layout(const FrameDesc& source, const FrameDesc& destination,
                       std::string_view way_out, const Sides& sides) {
    check_same_tag("orientation", source.orientation, destination.orientation, way_out, sides);
    const auto is_either = [&](Scan scan) {
        return source.scan == scan || destination.scan == scan;
    };
    const bool may_agree =
        is_interlaced(source.scan)
            ? is_interlaced(destination.scan) && is_either(Scan::interlaced)
            : !is_interlaced(destination.scan) &&
                  same_siting(source, source.with_tags({.scan = destination.scan}));
    if (!may_agree) {
        check_same_tag("scan", source.scan, destination.scan, way_out, sides);
    }
}

void check_counts(const FrameDesc& source, const FrameDesc& destination) {
    if (source.count != destination.count) {
        refuse("the source has ", source.count, " picture(s) and the destination ",
               destination.count);
    }
}

void check_same_size(const FrameDesc& read, const FrameDesc& destination, std::string_view role,
                     bool may_be_single) {
    if (read.width != destination.width || read.height != destination.height ||
        (read.count != destination.count && !(may_be_single && read.count == 1))) {
        refuse("the ", role, " is ", to_string(read), " and the destination ",
               to_string(destination), "; they need the same size and count");
    }
}

void check_same_pictures(const FrameDesc& first, const FrameDesc& second, const Sides& sides) {
    constexpr std::string_view way_out = "this call changes no format or tag, but convert does; to "
                                         "keep the codes, retag one of them";
    if (!same_extent(first, second)) {
        refuse("the ", sides.first, " is ", to_string(first), " and the ", sides.second, ' ',
               to_string(second), "; they need the same format, size and count");
    }
    check_same_color(first, second, way_out, sides);
    check_same_light(first, second, way_out, sides);
    check_same_layout(first, second, way_out, sides);
    if (!same_siting(first, second)) {
        check_same_tag("siting", first.siting, second.siting, way_out, sides);
    }
}

void check_same_pictures(const FrameDesc& made, const FrameDesc& destination) {
    if (!same_extent(made, destination)) {
        refuse("the destination is ", to_string(destination), ", and this call makes ",
               to_string(made));
    }
    check_same_pictures(made, destination, {});
}

} // namespace detail
} // namespace clframe
