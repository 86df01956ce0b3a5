#include "fuzz/fuzzing.hpp"
#include "media/picture_files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzzing::read_frames({data, size},
                         [](media::InputFile& file) { return media::read_pnm(file, {}); });
    return 0;
}
