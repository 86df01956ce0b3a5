#pragma once

#include "media/video.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace fuzzing {

using Input = std::span<const std::uint8_t>;

inline void require(bool holds) {
    if (!holds) {
        std::abort();
    }
}

/// Reads `input` as a file, whose size is known, and as a pipe. `open` makes a reader, which may
/// refuse the input by std::runtime_error, and nothing else; both ways must give the same frames.
template <typename Open>
void read_frames(Input input, const Open& open) {
    constexpr std::size_t most_bytes = 1U << 16U; // what a pipe holds
    input = input.first(std::min(input.size(), most_bytes));
    const auto frames_from = [&](int reading) -> std::optional<std::vector<std::byte>> {
        std::vector<std::byte> all;
        try {
            media::InputFile file{"/proc/self/fd/" + std::to_string(reading)};
            const std::unique_ptr<media::Reader> reader = open(file);
            // A frame that is larger than any input can be neither whole nor worth allocating.
            const std::size_t frame_bytes = reader->info().desc.packed_bytes();
            std::vector<std::byte> frame(std::min(frame_bytes, 8 * most_bytes));
            while (reader->read(frame)) {
                require(frame.size() == frame_bytes);
                all.insert(all.end(), frame.begin(), frame.end());
            }
        } catch (const std::runtime_error& error) {
            require(*error.what() != '\0');
            return std::nullopt;
        }
        return all;
    };
    const int file = ::memfd_create("input", 0);
    std::array<int, 2> ends{};
    require(::pipe(ends.data()) == 0);
    for (const int writing : {file, ends[1]}) {
        require(::write(writing, input.data(), input.size()) == std::ssize(input));
    }
    ::close(ends[1]);
    require(frames_from(file) == frames_from(ends[0]));
    ::close(file);
    ::close(ends[0]);
}

} // namespace fuzzing
