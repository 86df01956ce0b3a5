#pragma once

#include "cli/options.hpp"
#include "cli/video.hpp"

namespace cli {

enum class FileType { raw, y4m };

/// By extension. `-` is y4m, or raw when the options describe raw input.
FileType file_type(const std::string& path, const Options& options);

/// Throws UsageError if the options do not suit the input's type.
void check_input_options(const Options& options);

std::unique_ptr<Reader> open_reader(InputFile& file, FileType type, const Options& options);
std::unique_ptr<Writer> open_writer(OutputFile& file, FileType type, const VideoInfo& info);

/// The format that the user asked for, which the file must hold, or else the one nearest to the
/// input's that it holds.
clframe::Format output_format(FileType type, clframe::Format input,
                              std::optional<clframe::Format> asked);

} // namespace cli
