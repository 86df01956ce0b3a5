#include "media/foreign_types.hpp"

#include "media/bytes.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace media {
namespace {

using namespace std::string_view_literals;
using enum ForeignType::Kind;

/// The first row that fits counts.
constexpr auto types = std::to_array<ForeignType>({
    {"WebP", picture, ".webp ", "RIFF????WEBP"},
    {"TIFF", picture, ".tif .tiff .dng ", "II*\0"sv},
    {"TIFF", picture, "", "MM\0*"sv},
    {"BMP", picture, ".bmp .dib ", "BM????\0\0\0\0??\0\0"sv, "BM"},
    {"GIF", picture, ".gif ", "GIF8?a"},
    {"AVIF", picture, ".avif ", "????ftypavi"},
    {"HEIC", picture, ".heic .heif ", "????ftyphei"},
    {"HEIF", picture, "", "????ftypmif1"},
    {"JPEG XL", picture, ".jxl ", "????JXL ", "\xFF\x0A"},
    {"JPEG 2000", picture, ".jp2 .j2k ", "????jP  ", "\xFF\x4F\xFF\x51"},
    {"OpenEXR", picture, ".exr ", "v/1\x01"},
    {"Radiance HDR", picture, ".hdr ", "#?RADIANCE"},
    {"DPX", picture, ".dpx ", "SDPX", "XPDS"},
    {"Photoshop", picture, ".psd ", "8BPS"},
    {"QOI", picture, ".qoi ", "qoif"},
    {"DDS", picture, ".dds ", "DDS |"},
    {"PAM", picture, ".pam ", "P7\nWIDTH", "P7\n"},
    {"PFM", picture, ".pfm ", "", "PF\n"},
    {"TGA", picture, ".tga "},
    {"PCX", picture, ".pcx "},
    {"ICO", picture, ".ico "},
    {"APNG", video, ".apng "},
    {"QuickTime", video, ".mov ", "????ftypqt"},
    {"MP4", video, ".mp4 .m4v .3gp ", "????ftyp"},
    {"Matroska or WebM", video, ".mkv .webm ", "\x1A\x45\xDF\xA3"},
    {"AVI", video, ".avi ", "RIFF????AVI "},
    {"MPEG-TS", video, ".ts .m2ts .mts ", "", "G@"},
    {"MPEG", video, ".mpg .mpeg .m2v .vob ", "", "\0\0\x01\xBA"sv},
    {"H.264 or HEVC", video, ".h264 .264 .avc .h265 .265 .hevc ", "", "\0\0\0\x01"sv},
    {"VVC", video, ".h266 .266 .vvc "},
    {"AV1 or VP9", video, ".ivf .obu .av1 .vp9 ", "DKIF"},
    {"Motion JPEG", video, ".mjpeg .mjpg "},
    {"FLV", video, ".flv ", "FLV\x01"},
    {"Ogg", video, ".ogv .ogg ", "OggS"},
    {"Windows Media", video, ".wmv .asf ", "\x30\x26\xB2\x75"},
    {"MXF", video, ".mxf ", "\x06\x0E\x2B\x34"},
    {"NUT", video, ".nut ", "nut/multimedia"},
    {"gzip", compressed, ".gz ", "", "\x1F\x8B\x08"},
    {"bzip2", compressed, ".bz2 ", "BZh?1AY"},
    {"xz", compressed, ".xz ", "\xFD\x37zXZ"},
    {"Zstandard", compressed, ".zst ", "\x28\xB5\x2F\xFD"},
    {"ZIP", other, ".zip .npz ", "PK\x03\x04"},
    {"NumPy", other, "", "\x93NUMPY"},
    {"PDF", other, ".pdf ", "%PDF-"},
    {"SVG", other, ".svg ", "<svg "},
    {"HTML", other, "", "<!DOCTYPE html", "<html"},
});

bool matches(std::string_view start, std::string_view signature) {
    return !signature.empty() && std::ranges::equal(start.substr(0, signature.size()), signature,
                                                    [](char byte, char wanted) {
                                                        return wanted == '?' || byte == wanted;
                                                    });
}

/// As a shell and FFmpeg need it.
std::string as_argument(const std::string& path) {
    std::string quoted = contains(path, ":") || path.starts_with('-') ? "file:" : "";
    for (const char c : path) {
        quoted += c == '\'' ? "'\\''" : std::string(1, c);
    }
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || contains("._-/:", std::string(1, static_cast<char>(c)));
    };
    return path == "-" ? path : std::ranges::all_of(path, is_plain) ? quoted : '\'' + quoted + '\'';
}

} // namespace

const ForeignType* foreign_by_extension(const std::string& extension) {
    const auto* found = std::ranges::find_if(types, [&](const ForeignType& type) {
        return !extension.empty() && contains(type.extensions, extension + ' ');
    });
    return found != types.end() ? found : nullptr;
}

const ForeignType* foreign_by_content(InputFile& file, bool may_be_raw) {
    constexpr std::size_t longest_signature = 16;
    const std::string_view start = file.look_ahead(longest_signature);
    const auto* found = std::ranges::find_if(types, [&](const ForeignType& type) {
        return matches(start, type.signature) ||
               (!may_be_raw && matches(start, type.short_signature));
    });
    return found != types.end() ? found : nullptr;
}

std::string reading_advice(const ForeignType& type, const std::string& path) {
    std::string problem = "it is " + std::string{type.name} + ", which clframe does not read";
    if (type.kind == video || type.kind == picture) {
        return problem + "; pipe it in: ffmpeg -i " + as_argument(path) +
               (type.kind == video ? " -f yuv4mpegpipe" : " -c:v png -f image2pipe") +
               " - | clframe OP - OUTPUT";
    }
    return type.kind == compressed ? problem + "; decompress it into a pipe" : problem;
}

std::string writing_advice(const ForeignType& type, const std::string& path) {
    const std::string problem = "clframe does not write " + std::string{type.name};
    if (type.kind == video) {
        return problem + "; pipe y4m out: clframe OP INPUT - | ffmpeg -f yuv4mpegpipe -i - " +
               as_argument(path);
    }
    if (type.kind == picture) {
        return problem + "; write out.png, and then run: ffmpeg -i out.png " + as_argument(path);
    }
    return problem + (type.kind == compressed ? "; write to - and compress the pipe"
                                              : "; write y4m, PNG, JPEG, PNM, .npy or raw frames");
}

} // namespace media
