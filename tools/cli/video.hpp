#pragma once

// What every kind of file has in common.

#include <clframe/frame_desc.hpp>

#include "cli/files.hpp"

#include <vector>

namespace cli {

struct Ratio {
    std::int64_t numerator = 0;
    std::int64_t denominator = 0;
};

/// A file's frames. `desc.range` is set only if the file or the user says what it is.
struct VideoInfo {
    clframe::FrameDesc desc;
    std::optional<Ratio> frame_rate = Ratio{25, 1};
    Ratio pixel_aspect{};   ///< 0:0 if unknown.
    char interlacing = 'p'; ///< As in y4m: p, t, b, m or ?.
    std::vector<std::string> other_tags{};
    bool straight_alpha = false;
    std::optional<std::uint64_t> expected_frames{}; ///< For a file that starts with their number.
};

class Reader {
public:
    virtual ~Reader() = default;

    [[nodiscard]] virtual VideoInfo info() const = 0;

    /// Empty where it is not known ahead.
    [[nodiscard]] virtual std::optional<std::uint64_t> frame_count() const = 0;

    /// Whether read() is known to return false, so that it needs no memory.
    [[nodiscard]] virtual bool is_exhausted() const { return false; }

    /// Reads the next frame, tightly packed. Returns false after the last.
    virtual bool read(std::span<std::byte> frame) = 0;
};

class Writer {
public:
    virtual ~Writer() = default;

    virtual void write(std::span<const std::byte> frame) = 0;

    /// After the last frame.
    virtual void finish() {}
};

} // namespace cli
