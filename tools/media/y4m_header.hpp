#pragma once

#include "media/video.hpp"

namespace media {

inline constexpr std::string_view y4m_signature = "YUV4MPEG2";
inline constexpr std::string_view y4m_frame_marker = "FRAME";

/// The longest first line that FFmpeg reads, with its line feed.
inline constexpr std::size_t y4m_header_limit = 96;

/// `tags` is the rest of the first line. `given` overrides them. Throws std::runtime_error.
VideoInfo parse_y4m_header(std::string_view tags, const clframe::Tags& given = {},
                           const Notify& notify = ignore_notice);

/// The whole first line, for one of y4m_formats(). It is no longer than y4m_header_limit, unless
/// `info.long_header` is set. Throws std::runtime_error for fields whose order is not known.
std::string y4m_header(const VideoInfo& info, const Notify& notify = ignore_notice);

std::vector<clframe::Format> y4m_formats();

/// `format`, or one that holds more if FFmpeg could not read it in y4m.
clframe::Format y4m_portable_format(clframe::Format format);

} // namespace media
