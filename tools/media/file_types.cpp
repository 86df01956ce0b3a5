#include "media/file_types.hpp"

#include "common/run_tool.hpp"
#include "media/bytes.hpp"
#include "media/foreign_types.hpp"
#include "media/npy_files.hpp"
#include "media/picture_files.hpp"
#include "media/picture_joins.hpp"
#include "media/video_files.hpp"
#include "media/y4m_header.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>

namespace media {
namespace {

using clframe::Format;

struct TypeInfo {
    FileType type;
    std::string_view name;
    std::vector<std::string_view> extensions;
    std::vector<Format> formats;
    std::unique_ptr<Reader> (*read)(InputFile&, const clframe::Tags&);
    std::unique_ptr<Writer> (*write)(OutputFile&, const VideoInfo&);
};

const std::vector<TypeInfo>& types() {
    using enum Format;
    // clang-format off
    static const std::vector<TypeInfo> all{
        {FileType::y4m, "y4m", {".y4m"}, y4m_formats(), read_y4m, write_y4m},
        {FileType::png, "PNG", {".png"}, png_formats(), read_png, write_png},
        {FileType::jpeg, "JPEG", {".jpg", ".jpeg", ".jpe", ".jfif"}, {gray, rgb24}, read_jpeg, write_jpeg},
        {FileType::pgm, "PGM", {".pgm"}, {gray, gray16le}, read_pnm, write_pnm},
        {FileType::ppm, "PPM", {".ppm"}, {rgb24, rgb48le}, read_pnm, write_pnm},
        {FileType::pnm, "PNM", {".pnm", ".pbm"}, {gray, gray16le, rgb24, rgb48le}, read_pnm, write_pnm},
        {FileType::npy, "a .npy file", {".npy"}, {}, nullptr, write_npy},
    };
    // clang-format on
    return all;
}

/// For any type but raw and foreign.
const TypeInfo& type_info(FileType type) {
    return *std::ranges::find(types(), type, &TypeInfo::type);
}

std::string lower_extension(const std::string& path) {
    std::string extension = std::filesystem::path{path}.extension();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return extension;
}

std::optional<FileType> type_by_signature(InputFile& file) {
    if (file.continues_with(y4m_signature)) {
        return FileType::y4m;
    }
    // The rest of the signature is for libpng, which knows how a transfer as text damages it.
    if (file.continues_with(png_signature.substr(0, 4))) {
        return FileType::png;
    }
    if (file.continues_with(jpeg_signature)) {
        return FileType::jpeg;
    }
    const std::string_view start = file.look_ahead(3);
    if (start.size() == 3 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
        contains(" \t\r\n#", start.substr(2))) {
        return FileType::pnm;
    }
    return std::nullopt;
}

/// Less is nearer. Losing something counts for more than wasting space.
auto distance(Format from, Format to) {
    const Size before = chroma_cell(from);
    const Size after = chroma_cell(to);
    return std::tuple{has_color(from) && !has_color(to),
                      depth_bits(to) < depth_bits(from),
                      has_alpha(from) != has_alpha(to),
                      has_color(from) != has_color(to),
                      after.width > before.width || after.height > before.height,
                      std::abs(depth_bits(to) - depth_bits(from)),
                      std::abs(after.width * after.height - before.width * before.height)};
}

/// The part of `color` that such a file can hold, and that applies to its format.
ColorMetadata carried_color(const ColorMetadata& color, FileType type, Format format) {
    ColorMetadata kept;
    if ((type == FileType::png || type == FileType::jpeg) &&
        profile_applies(color.profile, format)) {
        kept.profile = color.profile;
    }
    if (type == FileType::png) {
        kept.chunks = color.chunks;
    }
    return kept;
}

} // namespace

FileType file_type(const std::string& path, bool raw_pipes) {
    if (path == "-") {
        return raw_pipes ? FileType::raw : FileType::y4m;
    }
    const std::string extension = lower_extension(path);
    for (const TypeInfo& info : types()) {
        if (std::ranges::count(info.extensions, extension) != 0) {
            return info.type;
        }
    }
    return foreign_by_extension(extension) != nullptr ? FileType::foreign : FileType::raw;
}

std::string type_name(FileType type) {
    return type == FileType::raw ? "a raw file" : std::string{type_info(type).name};
}

FileType input_type(InputFile& file, const std::string& path, RawInput raw) {
    const FileType named = file_type(path, raw == RawInput::declared);
    if (named == FileType::npy) {
        file.fail("clframe writes .npy files, and does not read them");
    }
    if (named == FileType::raw && raw == RawInput::declared) {
        return named;
    }
    if (const std::optional<FileType> own = type_by_signature(file)) {
        return *own;
    }
    const bool may_be_raw = named == FileType::raw && raw == RawInput::possible;
    if (const ForeignType* foreign = foreign_by_content(file, may_be_raw)) {
        // The command line is at fault only if the name made no promise.
        if (named == FileType::raw || named == FileType::foreign) {
            const bool by_chance =
                named == FileType::raw && foreign_by_content(file, true) == nullptr;
            throw tools::UsageError{
                file.name() + ": " +
                (by_chance ? "unless it is raw frames, which need --in-format and --in-size, "
                           : "") +
                reading_advice(*foreign, path)};
        }
        file.fail(reading_advice(*foreign, path));
    }
    if (named != FileType::raw && file.peek() == EOF) {
        file.fail("it is empty");
    }
    refuse_foreign_input(path);
    return named;
}

void refuse_foreign_input(const std::string& path) {
    if (const ForeignType* foreign = foreign_by_extension(lower_extension(path))) {
        throw tools::UsageError{path + ": by its name " + reading_advice(*foreign, path)};
    }
}

void refuse_foreign_output(const std::string& path) {
    if (lower_extension(path) == ".pbm") {
        throw tools::UsageError{path + ": clframe reads PBM, and does not write it; write a .pgm"};
    }
    if (const ForeignType* foreign = foreign_by_extension(lower_extension(path))) {
        throw tools::UsageError{path + ": " + writing_advice(*foreign, path)};
    }
}

std::unique_ptr<Reader> open_reader(InputFile& file, FileType type, const clframe::FrameDesc& raw,
                                    const clframe::Tags& given) {
    return type == FileType::raw ? read_raw(file, raw) : type_info(type).read(file, given);
}

std::unique_ptr<Writer> open_writer(OutputFile& file, FileType type, const VideoInfo& info) {
    return type == FileType::raw ? write_raw(file) : type_info(type).write(file, info);
}

Format output_format(FileType type, Format input, std::optional<Format> asked) {
    const Format wanted = asked.value_or(input);
    if (type == FileType::raw || std::ranges::count(type_info(type).formats, wanted) != 0) {
        return wanted;
    }
    const std::vector<Format>& held = type_info(type).formats;
    if (asked || family(input) == clframe::Family::array) {
        std::string names;
        for (const Format format : held) {
            names.append(names.empty() ? "" : ", ").append(to_string(format));
        }
        throw tools::UsageError{type_name(type) + " cannot hold " + std::string{to_string(wanted)} +
                                "; write raw frames to a file with another extension, or choose "
                                "--format from " +
                                names};
    }
    return std::ranges::min(held, {}, [&](Format format) { return distance(input, format); });
}

Format portable_format(FileType type, Format format) {
    return type == FileType::y4m ? y4m_portable_format(format) : format;
}

VideoInfo result_in_file(const VideoInfo& input, FileType type, clframe::ResultRequest request) {
    using clframe::Medium;
    VideoInfo output = input;
    output.color = {};
    // Whoever takes a picture's pixels raw expects them as decoders give them.
    if (type == FileType::raw && input.from_pictures &&
        !is_yuv(request.format.value_or(input.desc.format))) {
        request.tags.range = request.tags.range.value_or(clframe::Range::full);
    }
    if (!is_picture(type)) {
        request.medium = type == FileType::y4m ? Medium::y4m : Medium::raw_video;
        output.desc = result_of(input.desc, request);
        return output;
    }
    request.medium = Medium::tagged_picture;
    output.desc = result_of(input.desc, request);
    ColorMetadata kept = carried_color(input.color, type, output.desc.format);
    const auto [numbers, own] = light_of(kept);
    if (output.desc ==
        described(output.desc.format, {output.desc.width, output.desc.height}, numbers, own, {})) {
        output.color = std::move(kept);
    } else if (type == FileType::png) {
        output.color = light_chunks(output.desc);
    } else {
        request.medium = Medium::plain_picture;
        output.desc = result_of(input.desc, request);
    }
    return output;
}

} // namespace media
