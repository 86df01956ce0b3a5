#include "cli/video_files.hpp"
#include "cli/y4m_header.hpp"
#include "fuzz/fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzzing::read_frames({data, size}, [](cli::InputFile& file) {
        std::unique_ptr<cli::Reader> reader = cli::read_y4m(file);
        // What is written for a header reads back as the same pictures.
        const std::string line = cli::y4m_header(reader->info());
        const std::size_t start = cli::y4m_signature.size();
        try {
            const cli::VideoInfo again =
                cli::parse_y4m_header(line.substr(start, line.size() - start - 1));
            fuzzing::require(cli::y4m_header(again) == line);
        } catch (const std::runtime_error&) {
            fuzzing::require(false);
        }
        return reader;
    });
    return 0;
}
