#pragma once

#include "cli/video.hpp"

namespace cli {

enum class FileType { raw, npy, y4m, png, jpeg, pgm, ppm, pnm };

/// By extension. `-` is y4m, or raw when `raw_pipes` is set. Throws UsageError for a compressed
/// video.
FileType file_type(const std::string& path, bool raw_pipes);

/// file_type(), except that a regular file with no known extension goes by its signature if it has
/// one, unless the user `described` it as raw.
FileType input_type(const std::string& path, bool described);

inline bool is_picture(FileType type) {
    return type != FileType::raw && type != FileType::npy && type != FileType::y4m;
}

/// `raw` describes the frames of a raw file. Other types go by their contents, whatever the
/// extension.
std::unique_ptr<Reader> open_reader(InputFile& file, FileType type, const clframe::FrameDesc& raw);

/// Throws UsageError unless the file can hold a tensor if it is to, and pictures otherwise.
FileType output_type(const std::string& path, bool raw_pipes, bool is_tensor);

std::unique_ptr<Writer> open_writer(OutputFile& file, FileType type, const VideoInfo& info);

/// The format that the user asked for, which the file must hold, or else the one nearest to the
/// input's that it holds.
clframe::Format output_format(FileType type, clframe::Format input,
                              std::optional<clframe::Format> asked);

} // namespace cli
