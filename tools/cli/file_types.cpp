#include "cli/file_types.hpp"

#include "cli/npy_files.hpp"
#include "cli/picture_files.hpp"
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

struct TypeInfo {
    FileType type;
    std::string_view name;
    std::vector<std::string_view> extensions;
    std::vector<std::string_view> signatures; ///< They start with the same byte.
    std::vector<Format> formats;
    std::unique_ptr<Reader> (*read)(InputFile&);
    std::unique_ptr<Writer> (*write)(OutputFile&, const VideoInfo&);
};

const std::vector<TypeInfo>& types() {
    using enum Format;
    static const std::vector<TypeInfo> all{
        {FileType::y4m, "y4m", {".y4m"}, {y4m_signature}, y4m_formats(), read_y4m, write_y4m},
        {FileType::png,
         "PNG",
         {".png"},
         {"\x89PNG"},
         {gray, gray16le, rgb24, rgba, rgb48le, rgba64le},
         read_png,
         write_png},
        {FileType::jpeg,
         "JPEG",
         {".jpg", ".jpeg"},
         {"\xFF\xD8\xFF"},
         {gray, rgb24},
         read_jpeg,
         write_jpeg},
        {FileType::pgm, "PGM", {".pgm"}, {"P2", "P5"}, {gray, gray16le}, read_pnm, write_pnm},
        {FileType::ppm, "PPM", {".ppm"}, {"P3", "P6"}, {rgb24, rgb48le}, read_pnm, write_pnm},
        {FileType::pnm,
         "PNM",
         {".pnm"},
         {"P5", "P6"},
         {gray, gray16le, rgb24, rgb48le},
         read_pnm,
         write_pnm}};
    return all;
}

/// For any type but raw and npy.
const TypeInfo& type_info(FileType type) {
    return *std::ranges::find(types(), type, &TypeInfo::type);
}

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
    return std::tuple{std::abs(to.component_count - from.component_count), to.bits < from.bits,
                      std::abs(to.bits - from.bits), std::abs(cell(to) - cell(from))};
}

} // namespace

FileType file_type(const std::string& path, bool raw_pipes) {
    if (path == "-") {
        return raw_pipes ? FileType::raw : FileType::y4m;
    }
    const std::string extension = lower_extension(path);
    if (extension == ".npy") {
        return FileType::npy;
    }
    for (const TypeInfo& info : types()) {
        if (std::ranges::count(info.extensions, extension) != 0) {
            return info.type;
        }
    }
    for (const char* video : {".mp4", ".mkv", ".mov", ".webm", ".avi"}) {
        if (extension == video) {
            throw tools::UsageError{fmt::format(
                "{}: clframe has no video codecs; pipe y4m through ffmpeg -f yuv4mpegpipe", path)};
        }
    }
    return FileType::raw;
}

FileType input_type(const std::string& path, bool described) {
    const FileType type = file_type(path, described);
    std::error_code ignored;
    if (type != FileType::raw || described || !std::filesystem::is_regular_file(path, ignored)) {
        return type;
    }
    std::string start(y4m_signature.size(), '\0');
    InputFile{path}.read(std::as_writable_bytes(std::span{start}));
    for (const TypeInfo& info : types()) {
        if (std::ranges::any_of(info.signatures,
                                [&](std::string_view s) { return start.starts_with(s); })) {
            return info.type;
        }
    }
    return type;
}

std::unique_ptr<Reader> open_reader(InputFile& file, FileType type, const clframe::FrameDesc& raw) {
    if (type == FileType::raw) {
        return read_raw(file, raw);
    }
    if (type == FileType::npy) {
        file.fail("clframe writes .npy files, and does not read them");
    }
    if (file.peek() == EOF) {
        file.fail("it is empty");
    }
    const auto found = std::ranges::find(types(), file.peek(), [](const TypeInfo& info) {
        return int{static_cast<unsigned char>(info.signatures[0][0])};
    });
    return (found != types().end() ? *found : type_info(type)).read(file);
}

FileType output_type(const std::string& path, bool raw_pipes, bool is_tensor) {
    const FileType type =
        path == "-" && is_tensor && !raw_pipes ? FileType::npy : file_type(path, raw_pipes);
    if (type != FileType::raw && (type == FileType::npy) != is_tensor) {
        throw tools::UsageError{path + (is_tensor
                                            ? ": a tensor goes into a .npy file, or a raw one"
                                            : ": only the operation tensor writes .npy files")};
    }
    return type;
}

std::unique_ptr<Writer> open_writer(OutputFile& file, FileType type, const VideoInfo& info) {
    if (type == FileType::npy) {
        return write_npy(file, info);
    }
    return type == FileType::raw ? write_raw(file) : type_info(type).write(file, info);
}

Format output_format(FileType type, Format input, std::optional<Format> asked) {
    const Format wanted = asked.value_or(input);
    if (type == FileType::raw || std::ranges::count(type_info(type).formats, wanted) != 0) {
        return wanted;
    }
    const std::vector<Format>& held = type_info(type).formats;
    if (asked || format_info(input).family == Family::array) {
        std::string names;
        for (const Format format : held) {
            names += fmt::format("{}{}", names.empty() ? "" : ", ", to_string(format));
        }
        throw tools::UsageError{fmt::format("{} cannot hold {}; write raw frames to a file with "
                                            "another extension, or choose --format from {}",
                                            type_info(type).name, to_string(wanted), names)};
    }
    return std::ranges::min(
        held, {}, [&](Format format) { return distance(format_info(input), format_info(format)); });
}

} // namespace cli
