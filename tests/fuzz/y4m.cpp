#include "fuzz/fuzzing.hpp"
#include "media/video_files.hpp"
#include "media/y4m_header.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzzing::read_frames({data, size}, [](media::InputFile& file) {
        std::unique_ptr<media::Reader> reader = media::read_y4m(file, {});
        // What is written for a header reads back as the same pictures.
        const media::VideoInfo info = reader->info();
        if (info.desc.scan == clframe::Scan::interlaced) {
            return reader;
        }
        const std::string line = media::y4m_header(info);
        const std::size_t start = media::y4m_signature.size();
        try {
            const media::VideoInfo again =
                media::parse_y4m_header(line.substr(start, line.size() - start - 1));
            fuzzing::require(media::y4m_header(again) == line);
            // The peak is left out where there is no room for it.
            fuzzing::require(again.desc == info.desc || info.desc.peak_nits);
            fuzzing::require(line.size() <= media::y4m_header_limit || info.long_header);
        } catch (const std::runtime_error&) {
            fuzzing::require(false);
        }
        return reader;
    });
    return 0;
}
