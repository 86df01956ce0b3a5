#pragma once

// Files that hold a sequence of uncompressed frames. The files must outlive these objects.

#include "media/video.hpp"

namespace media {

std::unique_ptr<Reader> read_y4m(InputFile& file, const clframe::Tags& given);
std::unique_ptr<Reader> read_raw(InputFile& file, const clframe::FrameDesc& desc);

std::unique_ptr<Writer> write_y4m(OutputFile& file, const VideoInfo& info);
std::unique_ptr<Writer> write_raw(OutputFile& file);

} // namespace media
