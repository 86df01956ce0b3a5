#pragma once

// PNG, JPEG and PNM. Readers give packed gray or RGB, and each writer takes the formats that its
// file type holds. The files must outlive these objects.

#include "media/video.hpp"

namespace media {

/// The file may go on with more PNGs and JPEGs, each of which is a frame.
std::unique_ptr<Reader> read_png(InputFile& file, const clframe::Tags& given);
std::unique_ptr<Reader> read_jpeg(InputFile& file, const clframe::Tags& given);
std::unique_ptr<Reader> read_pnm(InputFile& file, const clframe::Tags& given);

std::unique_ptr<Writer> write_png(OutputFile& file, const VideoInfo& info);
std::unique_ptr<Writer> write_jpeg(OutputFile& file, const VideoInfo& info);
std::unique_ptr<Writer> write_pnm(OutputFile& file, const VideoInfo& info);

std::vector<clframe::Format> png_formats();

/// A picture as it is stored.
struct StoredPicture {
    clframe::Format format = clframe::Format::gray;
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    Ratio pixel_aspect{1, 1};
    clframe::Orientation orientation = clframe::Orientation::upright;
    ColorMetadata color{};
};

/// `given` overrides its tags. Fails the file unless the size is within clframe's limits.
VideoInfo picture_info(const InputFile& file, StoredPicture picture, const clframe::Tags& given);

/// One PNG or JPEG, whose header has been read.
class Decoder {
public:
    virtual ~Decoder() = default;

    [[nodiscard]] virtual StoredPicture picture() const = 0;

    /// Reads to the end of the picture. Returns false if all it lacks is its end marker.
    virtual bool decode(std::span<std::byte> frame) = 0;
};

/// `name` is what messages call the picture.
std::unique_ptr<Decoder> png_decoder(InputFile& file, const std::string& name);
std::unique_ptr<Decoder> jpeg_decoder(InputFile& file, const std::string& name);

/// Writes what `encode` makes of a frame, and refuses a second.
std::unique_ptr<Writer>
picture_writer(OutputFile& file, std::function<std::string(std::span<const std::byte>)> encode);

} // namespace media
