#include "bench/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

namespace bench {
namespace {

using namespace clframe;

template <typename Sample>
double total_difference(std::span<const std::byte> a, std::span<const std::byte> b) {
    double sum = 0;
    for (std::size_t at = 0; at < a.size(); at += sizeof(Sample)) {
        Sample first{};
        Sample second{};
        std::memcpy(&first, &a[at], sizeof first);
        std::memcpy(&second, &b[at], sizeof second);
        sum += std::abs(static_cast<double>(first) - static_cast<double>(second));
    }
    return sum;
}

std::vector<double> wave(int length, double phase) {
    std::vector<double> values(static_cast<std::size_t>(length));
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = std::sin(phase + 20.0 * static_cast<double>(i) / length);
    }
    return values;
}

} // namespace

HostFrame noise(const FrameDesc& desc, unsigned seed) {
    const FormatInfo& info = format_info(desc.format);
    const std::uint64_t code_mask = ((1U << info.bits) - 1U) << info.shift;
    const std::uint64_t mask = info.bits == 8 ? ~std::uint64_t{0} : code_mask * 0x0001000100010001U;
    HostFrame frame{desc};
    const std::span<std::byte> bytes = frame.bytes();
    std::mt19937_64 random{seed};
    for (std::size_t at = 0; at < bytes.size(); at += sizeof mask) {
        const std::uint64_t word = random() & mask;
        std::memcpy(&bytes[at], &word, std::min(sizeof word, bytes.size() - at));
    }
    return frame;
}

HostFrame random_mask(const FrameDesc& desc) {
    HostFrame frame = noise(desc);
    bool zero = false;
    for (std::span<std::byte> rest = frame.bytes(); !rest.empty(); zero = !zero) {
        const std::size_t run = std::min(std::to_integer<std::size_t>(rest[0]) + 1, rest.size());
        std::ranges::fill(rest.first(zero ? run : 0), std::byte{});
        rest = rest.subspan(run);
    }
    return frame;
}

HostFrame waves(const FrameDesc& desc, unsigned grain) {
    std::minstd_rand random{1};
    const FormatInfo& info = format_info(desc.format);
    const auto bytes = static_cast<std::size_t>(sample_bytes(info.sample));
    HostFrame frame{desc};
    for (int index = 0; index < info.component_count; ++index) {
        const Component& component = info.components.at(static_cast<std::size_t>(index));
        const HostPlane& plane = frame.view().planes.at(static_cast<std::size_t>(component.plane));
        // Chroma is kept weak, so that the colours stay inside RGB.
        const double depth =
            std::ldexp(info.family == Family::yuv && index > 0 ? 10 : 30, info.bits - 8);
        const double middle = std::ldexp(0.5, info.bits);
        const auto across = wave((desc.width - 1) / component.cell_width + 1, index);
        auto* row = static_cast<std::byte*>(plane.data) +
                    static_cast<std::size_t>(component.offset) * bytes;
        for (const double down : wave((desc.height - 1) / component.cell_height + 1, 2 * index)) {
            for (std::size_t x = 0; x < across.size(); ++x) {
                const int code = (static_cast<int>(middle + depth * (across[x] + down)) +
                                  static_cast<int>(random() % ((grain << (info.bits - 8)) + 1)))
                                 << info.shift;
                std::byte* at = row + x * static_cast<std::size_t>(component.step) * bytes;
                at[bytes - 1] = static_cast<std::byte>(code >> 8);
                at[0] = static_cast<std::byte>(code);
            }
            row += plane.pitch_bytes;
        }
    }
    return frame;
}

HostFrame lens_map(const FrameDesc& desc) {
    HostFrame map{desc};
    std::byte* next = map.bytes().data();
    const double radius = std::hypot(desc.width, desc.height) / 2;
    for (int y = 0; y < desc.height; ++y) {
        for (int x = 0; x < desc.width; ++x, next += 2 * sizeof(float)) {
            const double across = x + 0.5 - desc.width / 2.0;
            const double down = y + 0.5 - desc.height / 2.0;
            const double gain = 0.99 - 0.15 * (across * across + down * down) / (radius * radius);
            const std::array position{static_cast<float>(desc.width / 2.0 + across * gain),
                                      static_cast<float>(desc.height / 2.0 + down * gain)};
            std::memcpy(next, position.data(), sizeof position);
        }
    }
    return map;
}

HostFrame fetch(const Stream& stream, const Frame& frame) {
    HostFrame picture{frame.desc()};
    download(stream, frame, picture);
    return picture;
}

double mean_difference(const HostFrame& a, const HostFrame& b) {
    const FormatInfo& info = format_info(a.desc().format);
    const double samples = static_cast<double>(a.bytes().size()) / sample_bytes(info.sample);
    if (info.sample == SampleType::f32) {
        return total_difference<float>(a.bytes(), b.bytes()) / samples * 64;
    }
    const auto total =
        info.bits == 8 ? total_difference<std::uint8_t> : total_difference<std::uint16_t>;
    return std::ldexp(total(a.bytes(), b.bytes()) / samples, 8 - info.bits - info.shift);
}

} // namespace bench
