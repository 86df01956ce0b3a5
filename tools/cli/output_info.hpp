#pragma once

#include "cli/file_types.hpp"
#include "cli/options.hpp"

namespace cli {

/// `desc` with the tags that the user gave.
clframe::FrameDesc with_tags(clframe::FrameDesc desc, const Tags& tags);

/// The size, format and tags of what the operation makes of `input`. Throws if it cannot be done.
VideoInfo output_info(const VideoInfo& input, const Options& options);

} // namespace cli
