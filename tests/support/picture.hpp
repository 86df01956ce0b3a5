#pragma once

// Pictures as the tests see them. Formats are worked out from their names, not taken from the
// library's table, so that a mistake there cannot hide.

#include <clframe/host_frame.hpp>

#include <cstdint>
#include <vector>

namespace test {

using Bytes = std::vector<std::uint8_t>;

struct Channel {
    std::size_t plane = 0;
    int offset = 0;
    int step = 1;
    int across = 1; ///< Subsampling.
    int down = 1;
};

struct Spelling {
    enum class Model { gray, yuv, rgb, array };

    Model model = Model::gray;
    char number = 'u'; ///< Unsigned, signed or float.
    int bits = 8;
    int shift = 0;
    std::vector<Channel> channels;

    bool three_to_a_word = false;

    /// Of the sample's container.
    [[nodiscard]] int bytes() const { return three_to_a_word ? 4 : (bits + 7) / 8; }
    /// The channel with the largest cells.
    [[nodiscard]] Channel chroma() const { return model == Model::yuv ? channels[1] : Channel{}; }
    /// It is the last channel.
    [[nodiscard]] bool has_alpha() const {
        return model != Model::array && channels.size() % 2 == 0;
    }
    [[nodiscard]] double lowest() const;
    [[nodiscard]] double highest() const;
};

Spelling spell(clframe::Format format);

enum class Pattern {
    noise,    ///< Every value; integer samples also get junk in their padding bits.
    extremes, ///< The lowest and highest values at random, which forces overshoot.
};

/// Tightly packed pictures.
class Picture {
public:
    /// All zero bytes.
    explicit Picture(const clframe::FrameDesc& desc);
    Picture(const clframe::FrameDesc& desc, Pattern pattern, std::uint32_t seed);

    /// A copy of the bytes that it needs.
    Picture(const clframe::FrameDesc& desc, std::span<const std::byte> bytes);

    /// One value for each channel.
    static Picture flat(const clframe::FrameDesc& desc, const std::vector<double>& values);

    [[nodiscard]] const clframe::FrameDesc& desc() const { return desc_; }
    [[nodiscard]] const Spelling& spelling() const { return spelling_; }
    [[nodiscard]] Bytes& bytes() { return bytes_; }
    [[nodiscard]] const Bytes& bytes() const { return bytes_; }
    [[nodiscard]] clframe::HostView view();
    [[nodiscard]] clframe::ConstHostView view() const;

    [[nodiscard]] std::size_t channels() const { return spelling_.channels.size(); }
    [[nodiscard]] int width(std::size_t channel) const;
    [[nodiscard]] int height(std::size_t channel) const;
    [[nodiscard]] const std::vector<clframe::PlaneSize>& planes() const { return planes_; }

    /// The samples of a channel, row by row and picture by picture.
    [[nodiscard]] std::vector<double> get(std::size_t channel) const;
    void set(std::size_t channel, const std::vector<double>& values);

    /// get() for every channel.
    [[nodiscard]] std::vector<std::vector<double>> values() const;

    /// The same values, with no junk in padding bits and samples.
    [[nodiscard]] Picture cleaned() const;

    /// Whether every bit outside the significant ones is zero.
    [[nodiscard]] bool padding_bits_clear() const;

private:
    /// In bits.
    [[nodiscard]] std::vector<std::size_t> addresses(std::size_t channel) const;
    [[nodiscard]] std::uint32_t word_at(std::size_t address) const;

    clframe::FrameDesc desc_;
    Spelling spelling_;
    std::vector<clframe::PlaneSize> planes_;
    Bytes bytes_;
};

} // namespace test
