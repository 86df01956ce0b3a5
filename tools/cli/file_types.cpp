#include "cli/file_types.hpp"

#include "cli/video_files.hpp"
#include "cli/y4m_header.hpp"
#include "common/run_tool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <tuple>

namespace cli {
namespace {

using clframe::Family;
using clframe::Format;
using clframe::FormatInfo;

std::string lower_extension(const std::string& path) {
    std::string extension = std::filesystem::path{path}.extension();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return extension;
}

/// Less is nearer. Losing something counts for more than wasting space.
auto distance(const FormatInfo& from, const FormatInfo& to) {
    const auto cell = [](const FormatInfo& info) {
        return info.components[1].cell_width * info.components[1].cell_height;
    };
    return std::tuple{(from.family == Family::gray) != (to.family == Family::gray),
                      to.bits < from.bits, std::abs(to.bits - from.bits),
                      std::abs(cell(to) - cell(from))};
}

} // namespace

FileType file_type(const std::string& path, const Options& options) {
    const std::string extension = lower_extension(path);
    if (extension == ".y4m" || (path == "-" && !options.in_format)) {
        return FileType::y4m;
    }
    for (const char* other : {".png", ".jpg", ".jpeg", ".pgm", ".ppm", ".npy", ".mp4", ".mkv",
                              ".mov", ".webm", ".avi"}) {
        if (extension == other) {
            throw tools::UsageError{fmt::format(
                "{}: clframe takes y4m and raw frames, not {}; pipe through ffmpeg -f yuv4mpegpipe",
                path, extension)};
        }
    }
    return FileType::raw;
}

void check_input_options(const Options& options) {
    const bool raw = file_type(options.input, options) == FileType::raw;
    if (raw && (!options.in_format || !options.in_size)) {
        throw tools::UsageError{
            fmt::format("{} is taken as raw frames, which need --in-format and --in-size",
                        options.input == "-" ? "standard input" : options.input)};
    }
    if (!raw && (options.in_format || options.in_size)) {
        throw tools::UsageError{
            "--in-format and --in-size go together, and are for raw input only"};
    }
}

std::unique_ptr<Reader> open_reader(InputFile& file, FileType type, const Options& options) {
    if (type == FileType::y4m) {
        return read_y4m(file);
    }
    const Size size = options.in_size.value();
    return read_raw(file, {.format = options.in_format.value(),
                           .width = size.width,
                           .height = size.height,
                           .matrix = untagged_matrix(size.height)});
}

std::unique_ptr<Writer> open_writer(OutputFile& file, FileType type, const VideoInfo& info) {
    return type == FileType::y4m ? write_y4m(file, info) : write_raw(file, info);
}

Format output_format(FileType type, Format input, std::optional<Format> asked) {
    const Format wanted = asked.value_or(input);
    const std::vector<Format> held = y4m_formats();
    if (type == FileType::raw || std::ranges::count(held, wanted) != 0) {
        return wanted;
    }
    if (asked || format_info(input).family == Family::array) {
        std::string names;
        for (const Format format : held) {
            names += fmt::format("{}{}", names.empty() ? "" : ", ", to_string(format));
        }
        throw tools::UsageError{fmt::format("y4m cannot hold {}; write raw frames to a file with "
                                            "another extension, or choose from {}",
                                            to_string(wanted), names)};
    }
    return std::ranges::min(
        held, {}, [&](Format format) { return distance(format_info(input), format_info(format)); });
}

} // namespace cli
