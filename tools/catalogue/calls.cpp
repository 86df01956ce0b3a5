#include "catalogue/calls.hpp"

#include <clframe/clframe.hpp>

#include <algorithm>
#include <random>

namespace catalogue {

using namespace clframe;

const Lut& sample_lut() {
    static const Lut lut = [] {
        std::mt19937 random{3};
        std::vector<float> values(std::size_t{3} * 5 * 5 * 5);
        for (float& value : values) {
            value = static_cast<float>(random() % 1024) / 1024;
        }
        return Lut{5, values};
    }();
    return lut;
}

HostFrame sample_map(const FrameDesc& desc) {
    std::mt19937 random{4};
    std::vector<float> positions(desc.packed_bytes() / sizeof(float));
    for (std::size_t i = 0; i < positions.size(); ++i) {
        positions[i] = static_cast<float>(random() % (i % 2 == 0 ? 10240 : 1280)) / 16 - 4;
    }
    HostFrame map{desc};
    std::ranges::copy(std::as_bytes(std::span{positions}), map.bytes().begin());
    return map;
}

Event copy_numbers(const Stream& stream, const Event& done, const AnyBuffer& numbers,
                   const Frame& to) {
    const HostFrame bytes{to.desc()};
    download_bytes(stream, numbers, bytes.bytes());
    upload(stream, bytes, to);
    return done;
}

std::vector<SampleCall> calls(const Sizes& sizes) {
    using enum Format;
    const auto pair_of = [](Format format, Sizes::Size size) {
        return FrameDesc{format, size.first, size.second, 2};
    };
    const auto in = [&](Format format) { return pair_of(format, sizes.in); };
    const auto out = [&](Format format) { return pair_of(format, sizes.out); };
    const auto slots = [](Sizes::Size size) {
        return TensorDesc{size.first, size.second, 2}.storage();
    };
    constexpr TensorDesc patched{56, 28, 1, TensorLayout::nchw, SampleType::f32};
    const auto lit = [](FrameDesc desc, Transfer transfer) {
        desc.transfer = transfer;
        desc.primaries = is_hdr(transfer) ? Primaries::bt2020 : Primaries::bt709;
        return desc;
    };
    const auto numbers = [](std::size_t bytes) {
        return FrameDesc{u8x1, static_cast<int>(bytes), 1, 2};
    };
    const FrameDesc sums = numbers(max_components * sizeof(Sums));
    const auto measured = [](auto measure) {
        return [measure](const Stream& stream, const Frame& from, const Frame& to) {
            const auto own = measure(stream, from);
            return copy_numbers(stream, own.done, own.buffer, to);
        };
    };
    return {
        {"scale nv12", in(nv12), out(nv12), [](auto&... call) { return scale(call...); },
         0x710840038B12B2B2},
        {"resize lanczos nv12", in(nv12), out(nv12),
         [](auto&... call) { return resize(call..., {.filter = Filter::lanczos}); },
         0x3C9B6850AE940402},
        {"resize bicubic p016le", in(p016le), out(p016le),
         [](auto&... call) { return resize(call...); }, 0xAC86AAA0ADD07482},
        {"resize area p016le to 2x2", in(p016le), in(p016le).resized(2, 2),
         [](auto&... call) { return resize(call..., {.filter = Filter::area}); },
         0x2990AFDE553F6A01},
        {"resize p010le to rgb24, cropped", in(p010le), out(rgb24),
         [=](auto&... call) { return resize(call..., {.crop = sizes.crop}); }, 0xDFCA0FC4D573EEDF},
        {"resize straight alpha", in(rgba), out(rgba),
         [](auto&... call) { return resize(call...); }, 0xA1AE51AE825E4C0D},
        {"convert bgra to nv12", in(bgra), in(nv12), [](auto&... call) { return convert(call...); },
         0xA31CDCCAD29E858D},
        {"convert p016le to yuv420p by shift", in(p016le), in(yuv420p),
         [](auto&... call) { return convert(call..., {.depth_rule = DepthRule::shift}); },
         0x839E76C6921888B2},
        {"mirror rgb24", in(rgb24), mirrored(in(rgb24), {Axis::horizontal}),
         [](auto&... call) { return mirror(call..., {Axis::horizontal}); }, 0xBF261991D76F757D},
        {"flip nv12", in(nv12), in(nv12),
         [](auto&... call) { return flip(call..., {Axis::horizontal}); }, 0x5023C65A42067400},
        {"rotate nv12", in(nv12), rotated(in(nv12)), [](auto&... call) { return rotate(call...); },
         0x24847DAD141B3300},
        {"copy yuv420p", in(yuv420p), in(yuv420p), [](auto&... call) { return copy(call...); },
         0x62C1DA11CD537B30},
        {"fill rgb24", in(gray), in(rgb24),
         [](auto& stream, auto& /*source*/, auto& to) {
             return fill(stream, to, Color::codes(1, 2, 3));
         },
         0x9F56D48EB935EF35},
        {"invert p010le", in(p010le), in(p010le), [](auto&... call) { return invert(call...); },
         0xFE14AC61ADC53AA8},
        {"transform to f16", in(u16x2), in(f16x1),
         [](auto&... call) {
             return transform(call..., {"(a0 - a1) * gain", {{"gain", 0.3F}}});
         },
         0x48621C86807AE8AD},
        {"transform to f16, negative zeros", in(u8x1), in(f16x1),
         [](auto&... call) {
             return transform(call..., {"(a >> 7) * gain", {{"gain", -3.0F}}});
         },
         0xEE3AF4FDEB741DA5},
        {"transform binary, masked", in(gray), in(gray),
         [](auto& stream, auto& from, auto& to) {
             return transform(stream, from, to, to,
                              {.function = "abs(a - b) + x - y", .mask = from});
         },
         0xCF7C77EF4318936E},
        {"to_tensor nv12, letterboxed", in(nv12), slots(sizes.letterbox),
         [](auto& stream, auto& from, auto& to) {
             return to_tensor(stream, from, Tensor{to}, sample_tensor_options).done;
         },
         0xBAC50720772BB8FB},
        {"resize yuva420p, straight alpha", in(yuva420p), out(yuva420p),
         [](auto&... call) { return resize(call...); }, 0x4D0AA2AAD01CDA83},
        {"convert v210 to x2rgb10le", in(v210), in(x2rgb10le),
         [](auto&... call) { return convert(call...); }, 0x507668E39D945FB3},
        {"to_tensor nv12, a box", in(nv12), slots(sizes.slot),
         [=](auto& stream, auto& from, auto& to) {
             const std::vector<TensorItem> items{{from, sizes.box}};
             return to_tensor(stream, items, Tensor{to}, {Filter::lanczos}).done;
         },
         0xA5AA24481DBD92E3},
        {"resize rgb24 as Pillow does", in(rgb24), out(rgb24),
         [](auto&... call) { return resize(call..., {.match = Match::pillow}); },
         0xCC7FF89069180B80},
        {"to_tensor rgb24, with changes of colour", in(rgb24).with_count(1),
         slots(sizes.slot).with_count(3),
         [=](auto& stream, auto& from, auto& to) {
             const TensorItem item{.frame = from,
                                   .box = sizes.box,
                                   .flip = true,
                                   .colors = {sample_changes.begin(), sample_changes.end()}};
             return to_tensor(stream, {&item, 1}, Tensor{to}, {Filter::bilinear}).done;
         },
         0xE536B6721601578E},
        {"to_patches", patched.storage(), patches_of(patched),
         [](auto& stream, auto& from, auto& to) { return to_patches(stream, Tensor{from}, to); },
         0xC50E77D710BB190D},
        {"convert PQ to SDR", lit(in(p010le), Transfer::pq), lit(in(nv12), Transfer::bt709),
         [](auto&... call) { return convert(call...); }, 0x0FEEE8E307872FED},
        {"convert PQ to SDR, by BT.2390", lit(in(p010le), Transfer::pq),
         lit(in(nv12), Transfer::bt709),
         [](auto&... call) { return convert(call..., {.light = {.tone_map = ToneMap::bt2390}}); },
         0x3EF98669167BFDB8},
        {"convert PQ to SDR, from a measured peak", lit(in(p010le), Transfer::pq),
         lit(in(nv12), Transfer::bt709),
         [](auto&... call) {
             const PeakTracker tracker;
             return convert(call..., {.light = {.peak_tracker = &tracker}});
         },
         0x29FEAD96402AE2F2},
        {"resize HLG to PQ, with a LUT", lit(in(p010le), Transfer::hlg),
         lit(out(gbrp10le), Transfer::pq),
         [](auto&... call) { return resize(call..., {.light = {.lut = &sample_lut()}}); },
         0x2AB50BFC2FEFB4FD},
        {"convert with dither", in(p010le), in(nv12),
         [](auto&... call) { return convert(call..., {.light = {.dither = true}}); },
         0x5267D7F000B51DC7},
        {"resize nv12, a letterboxed window", in(nv12), out(nv12),
         [=](auto&... call) {
             return resize(call..., {.window = sizes.window, .fit = Fit::letterbox});
         },
         0xE4851A6C6251A1E9},
        {"warp nv12 in perspective", in(nv12), out(nv12),
         [](auto&... call) { return warp(call..., sample_matrix); }, 0x22E8FA94C33DA125},
        {"remap nv12", in(nv12), out(nv12),
         [](auto& stream, auto& from, auto& to) {
             const Frame map{stream.context(), to.desc().with_format(f32x2).with_count(1)};
             upload(stream, sample_map(map.desc()), map);
             return remap(stream, from, map, to);
         },
         0xE58F0294F4CF633D},
        {"blur nv12", in(nv12), in(nv12),
         [](auto&... call) { return blur(call..., {.sigma = 1.3}); }, 0x34C1A9027D23E5F0},
        {"box blur rgb24", in(rgb24), in(rgb24),
         [](auto&... call) { return blur(call..., {.box = 14}); }, 0xA5A9E53156230050},
        {"blur_rects nv12", in(gray), in(nv12),
         [=](auto& stream, auto& /*source*/, auto& to) {
             return blur_rects(stream, to, {&sizes.box, 1}, {.sigma = 5});
         },
         0xF6F092984DBAC1F6},
        {"draw nv12", in(gray), in(nv12),
         [](auto& stream, auto& /*source*/, auto& to) {
             return draw(stream, to, {&sample_outline, 1});
         },
         0x49C7464D49349DF0},
        {"overlay rgba on nv12", out(rgba), in(nv12),
         [=](auto& stream, auto& from, auto& to) {
             return overlay(stream, to, {from, sizes.layer_x, -3, 0.9});
         },
         0xAABF840A1604F3D9},
        {"scale bgra by half, straight alpha",
         pair_of(bgra, {2 * sizes.halved.first, 2 * sizes.halved.second}),
         pair_of(bgra, sizes.halved), [](auto&... call) { return scale(call...); },
         0xC223E337C38AEA60},
        {"resize nv12, turned",
         pair_of(nv12, {sizes.in.first + 1, sizes.in.second + 1})
             .with_tags({.siting = Siting::center, .orientation = Orientation::rotate_90}),
         pair_of(nv12, {sizes.out.second, sizes.out.first}),
         [](auto&... call) { return resize(call...); }, 0x106444A0AB5E6090},
        {"deinterlace nv12", in(nv12), in(nv12).with_count(1),
         [](auto& stream, auto& from, auto& to) {
             return deinterlace(stream, from[0], {from[1]}, to);
         },
         0xF7DDBBDA551F16A9},
        {"stats rgb24", in(rgb24), sums, measured([](auto&... call) { return stats(call...); }),
         0x5B7EEEFFE65350AA},
        {"histogram nv12", in(nv12), numbers(std::size_t{3} * 256 * 4),
         measured([](auto&... call) { return histogram(call...); }), 0x768EE70BEEC6F583},
        {"compare nv12", in(nv12), sums, measured([](auto& stream, auto& from) {
             const Frame reference{stream.context(), from.desc()};
             fill(stream, reference, sample_reference);
             return compare(stream, from, reference);
         }),
         0xD9F07125E067A0DE},
        {"light_levels PQ", lit(in(p010le), Transfer::pq), sums,
         measured([](auto&... call) { return light_levels(call...); }), 0x6D8DBD2745E4F344},
    };
}

HostFrame seeded_frame(const FrameDesc& desc, bool is_destination) {
    HostFrame frame{desc};
    std::mt19937 random{is_destination ? 2U : 1U};
    for (std::byte& byte : frame.bytes()) {
        byte = static_cast<std::byte>(random());
    }
    return frame;
}

/// 64-bit FNV-1a.
std::uint64_t digest_of(std::span<const std::byte> bytes) {
    std::uint64_t digest = 0xCBF29CE484222325;
    for (const std::byte byte : bytes) {
        digest = (digest ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
    }
    return digest;
}

} // namespace catalogue
