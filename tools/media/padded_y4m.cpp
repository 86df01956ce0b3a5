#include "media/padded_y4m.hpp"

#include "media/y4m_header.hpp"

#include <algorithm>

namespace media {
namespace {

constexpr int planes = 3;

/// Whether the file ends, or another frame starts, this far ahead.
bool frame_ends_at(InputFile& file, std::size_t bytes) {
    const std::string_view ahead = file.look_ahead(bytes + y4m_frame_marker.size());
    return ahead.size() >= bytes && y4m_frame_marker.starts_with(ahead.substr(bytes));
}

} // namespace

std::optional<PaddedFrames> PaddedFrames::detect(InputFile& file, std::string_view tags,
                                                 const clframe::FrameDesc& desc) {
    if (!tags.starts_with(" C420 W") && !tags.starts_with(" C422 W") &&
        !tags.starts_with(" C444 W")) {
        return std::nullopt;
    }
    if (format_info(desc.format).plane_count != planes || format_info(desc.format).bits != 8) {
        return std::nullopt;
    }
    PaddedFrames frames{desc};
    std::size_t bytes = 0;
    for (int plane = 0; plane < planes; ++plane) {
        const clframe::PlaneSize size = frames.padded_size(plane);
        bytes += size.row_bytes * static_cast<std::size_t>(size.rows);
    }
    if (bytes == desc.packed_bytes() || file.bytes_left().value_or(bytes) < bytes ||
        frame_ends_at(file, desc.packed_bytes()) || !frame_ends_at(file, bytes)) {
        return std::nullopt;
    }
    frames.stored_.resize(bytes);
    return frames;
}

void PaddedFrames::unpad(std::span<std::byte> frame) const {
    const std::byte* from = stored_.data();
    std::byte* to = frame.data();
    for (int plane = 0; plane < planes; ++plane) {
        const clframe::PlaneSize size = desc_.plane_size(plane);
        const clframe::PlaneSize padded = padded_size(plane);
        for (int row = 0; row < padded.rows; ++row, from += padded.row_bytes) {
            to = std::copy_n(from, row < size.rows ? size.row_bytes : 0, to);
        }
    }
}

clframe::PlaneSize PaddedFrames::padded_size(int plane) const {
    const clframe::PlaneSize size = desc_.plane_size(plane);
    const bool even_rows = plane == 0 && desc_.format == clframe::Format::yuv420p;
    return {(size.row_bytes + 3) / 4 * 4, size.rows + (even_rows ? size.rows % 2 : 0)};
}

} // namespace media
