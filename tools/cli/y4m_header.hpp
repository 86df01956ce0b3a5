#pragma once

#include "cli/video.hpp"

namespace cli {

inline constexpr std::string_view y4m_signature = "YUV4MPEG2";
inline constexpr std::string_view y4m_frame_marker = "FRAME";

/// `tags` is the rest of the first line. Throws std::runtime_error.
VideoInfo parse_y4m_header(std::string_view tags);

/// The whole first line, for one of y4m_formats().
std::string y4m_header(const VideoInfo& info);

std::vector<clframe::Format> y4m_formats();

} // namespace cli
