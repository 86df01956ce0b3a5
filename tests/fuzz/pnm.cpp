#include "fuzz/fuzzing.hpp"
#include "media/picture_files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzzing::read_frames({data, size}, media::read_pnm);
    return 0;
}
