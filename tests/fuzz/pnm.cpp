#include "cli/picture_files.hpp"
#include "fuzz/fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzzing::read_frames({data, size}, cli::read_pnm);
    return 0;
}
