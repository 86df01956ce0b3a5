#pragma once

#include "media/video.hpp"

namespace media {

/// NumPy's format 1.0. Each frame is a tensor's storage, and adds its slots to the first axis.
std::unique_ptr<Writer> write_npy(OutputFile& file, const VideoInfo& info);

} // namespace media
