#pragma once

#include "media/video.hpp"

namespace media {

/// `foreign` is a type that clframe only knows of.
enum class FileType { raw, foreign, npy, y4m, png, jpeg, pgm, ppm, pnm };

/// By extension. `-` is y4m, or raw when `raw_pipes` is set.
FileType file_type(const std::string& path, bool raw_pipes);

/// For messages.
std::string type_name(FileType type);

inline bool is_picture(FileType type) {
    return type >= FileType::png;
}

/// What is to be made of a file that is of no known type.
enum class RawInput {
    declared, ///< The user says that it is raw, so it is not looked into.
    possible, ///< It is raw unless it plainly is something else.
    unwanted, ///< There is no description to read it by.
};

/// By the contents, and failing that by the name. Throws for a foreign type.
FileType input_type(InputFile& file, const std::string& path, RawInput raw);

/// Throws UsageError if `path` has the extension of a foreign type.
void refuse_foreign_input(const std::string& path);
void refuse_foreign_output(const std::string& path);

/// `raw` describes the frames of a raw file, and `given` overrides the tags of any other.
std::unique_ptr<Reader> open_reader(InputFile& file, FileType type, const clframe::FrameDesc& raw,
                                    const clframe::Tags& given = {});

std::unique_ptr<Writer> open_writer(OutputFile& file, FileType type, const VideoInfo& info);

/// The format that the user asked for, which the file must hold, or else the one nearest to the
/// input's that it holds.
clframe::Format output_format(FileType type, clframe::Format input,
                              std::optional<clframe::Format> asked);

/// The format in which a result of output_format() is written, so that other programs read it.
clframe::Format portable_format(FileType type, clframe::Format format);

/// Describes a result of `input` in such a file. It keeps the input's colour metadata as long as
/// the file holds that and it stays true.
VideoInfo result_in_file(const VideoInfo& input, FileType type, clframe::ResultRequest request);

} // namespace media
