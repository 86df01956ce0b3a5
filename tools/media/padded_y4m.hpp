#pragma once

// GStreamer 1.22 writes y4m frames as it holds them in memory: rows are padded to 4 bytes, and the
// luma of 4:2:0 to an even number of rows. Nothing in the header says so.

#include "media/input_file.hpp"

#include <clframe/frame_desc.hpp>

#include <vector>

namespace media {

class PaddedFrames {
public:
    /// Empty unless `tags` are in GStreamer's order, and the first frame, which `file` has come to,
    /// ends where a padded one would and not where it should.
    static std::optional<PaddedFrames> detect(InputFile& file, std::string_view tags,
                                              const clframe::FrameDesc& desc);

    /// Room for one frame as it is stored.
    [[nodiscard]] std::span<std::byte> stored() { return stored_; }

    /// From stored() to a tightly packed frame.
    void unpad(std::span<std::byte> frame) const;

private:
    explicit PaddedFrames(const clframe::FrameDesc& desc) : desc_{desc} {}

    [[nodiscard]] clframe::PlaneSize padded_size(int plane) const;

    clframe::FrameDesc desc_;
    std::vector<std::byte> stored_;
};

} // namespace media
