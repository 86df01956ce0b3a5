#include "support/picture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <string>

namespace test {
namespace {

using Model = Spelling::Model;

bool has(const std::string& name, const char* part) {
    return name.find(part) != std::string::npos;
}

std::vector<Channel> interleaved(const std::string& memory_order, const std::string& letters) {
    std::vector<Channel> channels;
    for (const char letter : letters) {
        if (memory_order.find(letter) != std::string::npos) {
            channels.push_back({0, static_cast<int>(memory_order.find(letter)),
                                static_cast<int>(memory_order.size())});
        }
    }
    return channels;
}

std::vector<Channel> yuv_channels(const std::string& name) {
    if (name == "yuyv422" || name.starts_with("y21")) {
        return {{0, 0, 2}, {0, 1, 4, 2}, {0, 3, 4, 2}};
    }
    if (name == "yvyu422") {
        return {{0, 0, 2}, {0, 3, 4, 2}, {0, 1, 4, 2}};
    }
    if (name == "uyvy422" || name == "v210") {
        return {{0, 1, 2}, {0, 0, 4, 2}, {0, 2, 4, 2}};
    }
    if (name.starts_with("ayuv") || name == "vuya") {
        return interleaved(name.substr(0, 4), "yuva");
    }
    const auto is_any = [&](std::initializer_list<const char*> parts) {
        return std::ranges::any_of(parts, [&](const char* part) { return has(name, part); });
    };
    const int across = is_any({"444", "440", "nv24", "p4"}) ? 1 : (has(name, "411") ? 4 : 2);
    const int down = is_any({"420", "440", "nv12", "nv21", "p0"}) ? 2 : 1;
    if (name.starts_with("yuv")) {
        std::vector<Channel> planes{{}, {1, 0, 1, across, down}, {2, 0, 1, across, down}, {3}};
        planes.resize(name.starts_with("yuva") ? 4 : 3);
        return planes;
    }
    const int u = name == "nv21" ? 1 : 0;
    return {{}, {1, u, 2, across, down}, {1, 1 - u, 2, across, down}};
}

int picture_bits(const std::string& name) {
    if (has(name, "f32")) {
        return 32;
    }
    if (has(name, "16le") || has(name, "48le") || has(name, "64le")) {
        return 16;
    }
    for (const int bits : {9, 12, 14}) {
        if (name.ends_with(std::to_string(bits) + "le") ||
            name.ends_with(std::to_string(bits) + "msble")) {
            return bits;
        }
    }
    return has(name, "10") ? 10 : 8;
}

double from_half(std::uint32_t bits) {
    const int exponent = static_cast<int>(bits >> 10U & 31U);
    const double fraction = bits & 1023U;
    double value = std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    if (exponent == 31) {
        value = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
    }
    return (bits & 0x8000U) != 0 ? -value : value;
}

/// Truncates. For zero and normal numbers.
std::uint32_t to_half(double value) {
    if (std::abs(value) < 0x1p-14) {
        return 0;
    }
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return (bits >> 16U & 0x8000U) | (((bits & 0x7FFFFFFFU) >> 13U) - (112U << 10U));
}

} // namespace

double Spelling::lowest() const {
    return number == 's' ? -std::ldexp(1.0, bits - 1) : 0;
}

double Spelling::highest() const {
    return number == 'f' ? 1 : lowest() + std::ldexp(1.0, bits) - 1;
}

Spelling spell(clframe::Format format) {
    const std::string name{to_string(format)};
    const bool is_array = name[name.size() - 2] == 'x';
    const int bits = is_array ? std::stoi(name.substr(1)) : picture_bits(name);
    const int shift = has(name, "msb") || name[0] == 'p' || name.starts_with("y21") ? 16 - bits : 0;
    if (is_array) {
        const std::string letters =
            std::string{"abcd"}.substr(0, std::stoul(name.substr(name.size() - 1)));
        return {Model::array, name[0], bits, shift, interleaved(letters, letters)};
    }
    const char number = bits == 32 ? 'f' : 'u';
    if (name.starts_with("gray") || name == "ya8") {
        return {Model::gray, number, bits, shift, interleaved(name == "ya8" ? "ya" : "y", "ya")};
    }
    if (name.starts_with("gbr") || name.starts_with("rgbp") || name.starts_with("rgbap")) {
        std::vector<Channel> planes{{name.find('r')}, {name.find('g')}, {name.find('b')}, {3}};
        planes.resize(name[3] == 'a' ? 4 : 3);
        return {Model::rgb, number, bits, shift, planes};
    }
    if (name.starts_with("x2")) {
        // The name goes from the top of the word down.
        return {Model::rgb, 'u', bits, 0, interleaved({name[4], name[3], name[2]}, "rgb"), true};
    }
    if (name == "xv30le") {
        return {Model::yuv, 'u', 10, 0, interleaved("uyv", "yuv"), true};
    }
    if (has(name, "rgb") || has(name, "bgr")) {
        return {Model::rgb, number, bits, shift,
                interleaved(name.substr(0, name.find_first_not_of("rgba0")), "rgba")};
    }
    return {Model::yuv, 'u', bits, shift, yuv_channels(name), name == "v210"};
}

Picture::Picture(const clframe::FrameDesc& desc) : desc_{desc}, spelling_{spell(desc.format)} {
    for (std::size_t index = 0; index < channels(); ++index) {
        const Channel& channel = spelling_.channels[index];
        planes_.resize(std::max(planes_.size(), channel.plane + 1));
        const int samples = width(index) * channel.step;
        const int in_words = channel.step == 3 ? 4 * desc.width : (desc.width + 47) / 48 * 128;
        const int row_bytes = spelling_.three_to_a_word ? in_words : samples * spelling_.bytes();
        planes_[channel.plane] = {
            std::max(planes_[channel.plane].row_bytes, static_cast<std::size_t>(row_bytes)),
            height(index)};
    }
    std::size_t size = 0;
    for (const clframe::PlaneSize& plane : planes_) {
        size += plane.row_bytes * static_cast<std::size_t>(plane.rows * desc.count);
    }
    bytes_.resize(size);
    // The padding of xv30le is ones, so that it is opaque when it is read as Y410.
    for (std::size_t at = 3; desc.format == clframe::Format::xv30le && at < size; at += 4) {
        bytes_[at] = 0xC0;
    }
}

Picture::Picture(const clframe::FrameDesc& desc, Pattern pattern, std::uint32_t seed)
    : Picture{desc} {
    std::mt19937 random{seed};
    if (pattern == Pattern::noise && spelling_.number != 'f') {
        std::ranges::generate(bytes_, [&] { return static_cast<std::uint8_t>(random()); });
        return;
    }
    for (std::size_t channel = 0; channel < channels(); ++channel) {
        std::vector<double> values(addresses(channel).size());
        for (double& value : values) {
            const double fraction = static_cast<double>(random() % 100000) / 100000;
            const double extreme = fraction < 0.5 ? spelling_.lowest() : spelling_.highest();
            value = pattern == Pattern::noise ? fraction : extreme;
        }
        set(channel, values);
    }
}

Picture::Picture(const clframe::FrameDesc& desc, std::span<const std::byte> bytes) : Picture{desc} {
    std::memcpy(bytes_.data(), bytes.data(), std::min(bytes_.size(), bytes.size()));
}

Picture Picture::flat(const clframe::FrameDesc& desc, const std::vector<double>& values) {
    Picture picture{desc};
    for (std::size_t channel = 0; channel < picture.channels(); ++channel) {
        picture.set(channel, std::vector(picture.addresses(channel).size(), values.at(channel)));
    }
    return picture;
}

clframe::HostView Picture::view() {
    return clframe::HostView::packed(desc_, bytes_.data(), bytes_.size());
}

clframe::ConstHostView Picture::view() const {
    return clframe::ConstHostView::packed(desc_, bytes_.data(), bytes_.size());
}

int Picture::width(std::size_t channel) const {
    return (desc_.width - 1) / spelling_.channels[channel].across + 1;
}

int Picture::height(std::size_t channel) const {
    return (desc_.height - 1) / spelling_.channels[channel].down + 1;
}

std::vector<std::size_t> Picture::addresses(std::size_t channel) const {
    const Channel& place = spelling_.channels[channel];
    const int samples = width(channel);
    std::vector<std::size_t> found;
    std::size_t row_start = 0;
    for (int picture = 0; picture < desc_.count; ++picture) {
        for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
            for (int y = 0; y < planes_[plane].rows; ++y, row_start += planes_[plane].row_bytes) {
                for (int x = 0; x < samples && plane == place.plane; ++x) {
                    const int sample = x * place.step + place.offset;
                    const int bit = spelling_.three_to_a_word ? sample / 3 * 32 + sample % 3 * 10
                                                              : sample * 8 * spelling_.bytes();
                    found.push_back(8 * row_start + static_cast<std::size_t>(bit));
                }
            }
        }
    }
    return found;
}

std::uint32_t Picture::word_at(std::size_t address) const {
    std::uint32_t word = 0;
    const auto bytes = static_cast<std::size_t>(spelling_.bytes());
    std::memcpy(&word, &bytes_[address / (8 * bytes) * bytes], bytes);
    return word >> address % (8 * bytes);
}

std::vector<double> Picture::get(std::size_t channel) const {
    const std::uint64_t codes = std::uint64_t{1} << spelling_.bits;
    const double highest = spelling_.highest();
    std::vector<double> values;
    for (const std::size_t address : addresses(channel)) {
        const std::uint32_t word = word_at(address);
        const auto code = static_cast<double>((word >> spelling_.shift) % codes);
        if (spelling_.number != 'f') {
            values.push_back(code > highest ? code - static_cast<double>(codes) : code);
        } else if (spelling_.bits == 16) {
            values.push_back(from_half(word));
        } else {
            values.push_back(static_cast<double>(std::bit_cast<float>(word)));
        }
    }
    return values;
}

void Picture::set(std::size_t channel, const std::vector<double>& values) {
    std::size_t next = 0;
    for (const std::size_t address : addresses(channel)) {
        const double value = values.at(next++);
        std::uint32_t word = 0;
        if (spelling_.number != 'f') {
            word = static_cast<std::uint32_t>(static_cast<std::int64_t>(value)) << spelling_.shift;
        } else {
            word = spelling_.bits == 16 ? to_half(value)
                                        : std::bit_cast<std::uint32_t>(static_cast<float>(value));
        }
        const std::size_t within = spelling_.three_to_a_word ? address % 32 : 0;
        if (spelling_.three_to_a_word) {
            word = (word_at(address - within) & ~(1023U << within)) | word << within;
        }
        std::memcpy(&bytes_[(address - within) / 8], &word,
                    static_cast<std::size_t>(spelling_.bytes()));
    }
}

std::vector<std::vector<double>> Picture::values() const {
    std::vector<std::vector<double>> all;
    all.reserve(channels());
    for (std::size_t channel = 0; channel < channels(); ++channel) {
        all.push_back(get(channel));
    }
    return all;
}

Picture Picture::cleaned() const {
    Picture clean{desc_};
    for (std::size_t channel = 0; channel < channels(); ++channel) {
        clean.set(channel, get(channel));
    }
    return clean;
}

bool Picture::padding_bits_clear() const {
    if (spelling_.three_to_a_word) {
        return bytes_ == cleaned().bytes_;
    }
    const std::uint64_t significant = ((std::uint64_t{1} << spelling_.bits) - 1) << spelling_.shift;
    for (std::size_t at = 0; at < bytes_.size();
         at += static_cast<std::size_t>(spelling_.bytes())) {
        if ((word_at(8 * at) & ~significant) != 0) {
            return false;
        }
    }
    return true;
}

} // namespace test
