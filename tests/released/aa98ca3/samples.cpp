// The exact operations: moving, filling, inverting and transforming.

#include "expect.hpp"

#include <cstdlib>

namespace frozen {
using namespace clframe;

const FrameDesc square{Format::gray, 2, 2};

/// The samples that `call` leaves in a new frame, which it also gets as a span.
template <typename Call>
Bytes written_by(const Stream& stream, const FrameDesc& desc, const Call& call) {
    const std::vector to{frame_holding(stream, desc, Bytes(desc.packed_bytes(), 99))};
    const Event done = call(to[0], std::span{to});
    done.wait();
    return samples_in(stream, to[0]);
}

#define WRITTEN(desc, ...) \
    written_by(stream, desc, [&](const Frame& to, std::span<const Frame> tos) { return __VA_ARGS__; })

void moving(const Stream& stream) {
    const Context& context = stream.context();
    const Bytes start{1, 2, 3, 4};
    const HostFrame host = host_holding(square, start);
    const Frame from = frame_holding(stream, square, start);
    const std::vector froms{from};

    const Bytes below{1, 2, 3, 4, 3, 4, 1, 2};
    const Bytes beside{1, 2, 2, 1, 3, 4, 4, 3};
    EXPECT(WRITTEN(square.resized(2, 4), mirror(stream, from, to)) == below);
    EXPECT(WRITTEN(square.resized(2, 4), mirror(stream, froms, tos)) == below);
    EXPECT(samples_in(mirror(context, host).picture) == below);
    EXPECT(WRITTEN(square.resized(4, 2), mirror(stream, from, to, {Axis::horizontal})) == beside);
    EXPECT(WRITTEN(square.resized(4, 2), mirror(stream, froms, tos, {.axis = Axis::horizontal})) == beside);
    EXPECT(samples_in(mirror(context, host, MirrorOptions{Axis::horizontal}).picture) == beside);

    EXPECT(WRITTEN(square, flip(stream, from, to)) == Bytes{3, 4, 1, 2});
    EXPECT(WRITTEN(square, flip(stream, froms, tos)) == Bytes{3, 4, 1, 2});
    EXPECT(samples_in(flip(context, host).picture) == Bytes{3, 4, 1, 2});
    EXPECT(WRITTEN(square, flip(stream, from, to, {Axis::horizontal})) == Bytes{2, 1, 4, 3});
    EXPECT(WRITTEN(square, flip(stream, froms, tos, {.axis = Axis::horizontal})) == Bytes{2, 1, 4, 3});
    EXPECT(samples_in(flip(context, host, FlipOptions{Axis::horizontal}).picture) == Bytes{2, 1, 4, 3});

    EXPECT(WRITTEN(square, rotate(stream, from, to)) == Bytes{3, 1, 4, 2});
    EXPECT(WRITTEN(square, rotate(stream, froms, tos)) == Bytes{3, 1, 4, 2});
    EXPECT(samples_in(rotate(context, host).picture) == Bytes{3, 1, 4, 2});
    EXPECT(WRITTEN(square, rotate(stream, from, to, {180})) == Bytes{4, 3, 2, 1});
    EXPECT(WRITTEN(square, rotate(stream, froms, tos, {.angle = -90})) == Bytes{2, 4, 1, 3});
    EXPECT(samples_in(rotate(context, host, RotateOptions{270}).picture) == Bytes{2, 4, 1, 3});

    EXPECT(WRITTEN(square, copy(stream, from, to)) == start);
    EXPECT(WRITTEN(square, copy(stream, froms, tos)) == start);

    const Bytes negative{254, 253, 252, 251};
    EXPECT(WRITTEN(square, invert(stream, from, to)) == negative);
    EXPECT(WRITTEN(square, invert(stream, froms, tos)) == negative);
    EXPECT(samples_in(invert(context, host).picture) == negative);
    EXPECT(WRITTEN(square, invert(stream, to)) == Bytes(4, 156));
}

void filling(const Stream& stream) {
    const FrameDesc pixel{Format::rgba, 1, 1};
    EXPECT(WRITTEN(pixel, fill(stream, to)) == Bytes{0, 0, 0, 255});
    EXPECT(WRITTEN(pixel, fill(stream, tos)) == Bytes{0, 0, 0, 255});
    EXPECT(WRITTEN(pixel, fill(stream, to, Color::rgb(1, 0.2, 0))) == Bytes{255, 51, 0, 255});
    EXPECT(WRITTEN(pixel, fill(stream, to, Color::rgb(1, 0.2, 0, 0.4))) == Bytes{255, 51, 0, 102});
    EXPECT(WRITTEN(pixel, fill(stream, tos, Color::codes(1, 2, 3, 4))) == Bytes{1, 2, 3, 4});
    EXPECT(WRITTEN(pixel, fill(stream, to, Color::codes(7))) == Bytes{7, 0, 0, 0});
    EXPECT(WRITTEN(pixel, fill(stream, to, {Color::Kind::codes, {5, 6, 7, 8}})) == Bytes{5, 6, 7, 8});
    EXPECT(WRITTEN(pixel, fill(stream, to, {.kind = Color::Kind::rgb, .values = {0, 1, 0, 1}})) == Bytes{0, 255, 0, 255});
    EXPECT(Color{}.kind == Color::Kind::black);
    EXPECT(samples_in(fill(stream.context(), {Format::nv12, 1, 1}).picture) == Bytes{16, 128, 128});
    EXPECT(samples_in(fill(stream.context(), square, Color::codes(9)).picture) == Bytes(4, 9));
}

void transforming(const Stream& stream) {
    const Context& context = stream.context();
    const HostFrame host_a = host_holding(square, {1, 6, 100, 200});
    const HostFrame host_b = host_holding(square, {3, 4, 50, 100});
    const Frame a = frame_holding(stream, square, samples_in(host_a));
    const Frame b = frame_holding(stream, square, samples_in(host_b));
    const std::vector as{a};
    const std::vector bs{b};

    const TransformOptions gain{"a * gain + more", {{"gain", 2.0}, {"more", 1}}};
    const Bytes gained{3, 13, 201, 255};
    EXPECT(WRITTEN(square, transform(stream, a, to, {"a * gain + more", {{"gain", 2.0F}, {"more", 1}}})) == gained);
    EXPECT(WRITTEN(square, transform(stream, as, tos, gain)) == gained);
    EXPECT(samples_in(transform(context, host_a, square, gain).picture) == gained);
    const Bytes sums{4, 10, 150, 255};
    EXPECT(WRITTEN(square, transform(stream, a, b, to, {builtin::add()})) == sums);
    EXPECT(WRITTEN(square, transform(stream, as, bs, tos, {.function = builtin::add()})) == sums);
    EXPECT(samples_in(transform(context, host_a, host_b, square, {builtin::add()}).picture) == sums);

    const Frame mask = frame_holding(stream, square, {1, 0, 255, 255});
    const std::string everything = "abs(a0 - b) - 1 + x + 2 * y + c + min(a, 2) + (int)sqrt((float)n) + clamp(b0, 0, 1)";
    const Parameter nine{.name = "n", .value = Number{9}};
    EXPECT(WRITTEN(square, transform(stream, a, b, to, {everything, {nine}, mask})) == Bytes{6, 99, 57, 108});
    EXPECT(WRITTEN(square, transform(stream, a, b, to, {.function = everything, .parameters = {nine}, .mask = mask})) ==
           Bytes{6, 99, 57, 108});
    EXPECT(Function{}.expression() == "a" && Function{everything}.expression() == everything);
    EXPECT(std::get<int>(nine.value.value) == 9 && std::get<float>(Number{0.5}.value) == 0.5F);
    EXPECT_THROWS(BuildError, transform(stream, a, a, {"a + undeclared"}));

    const auto of = [&](const Function& function) { return WRITTEN(square, transform(stream, a, b, to, {function})); };
    EXPECT(of(builtin::subtract()) == Bytes{0, 2, 50, 100});
    EXPECT(of(builtin::multiply()) == Bytes{3, 24, 255, 255});
    EXPECT(of(builtin::absdiff()) == Bytes{2, 2, 50, 100});
    EXPECT(of(builtin::min()) == Bytes{1, 4, 50, 100});
    EXPECT(of(builtin::max()) == Bytes{3, 6, 100, 200});
    EXPECT(of(builtin::bitwise_and()) == Bytes{1, 4, 32, 64});
    EXPECT(of(builtin::bitwise_or()) == Bytes{3, 6, 118, 236});
    EXPECT(of(builtin::bitwise_xor()) == Bytes{2, 2, 86, 172});
    EXPECT(of(builtin::threshold(6, 255)) == Bytes{0, 0, 255, 255});
    EXPECT(of(builtin::threshold(6, 255, 7)) == Bytes{7, 7, 255, 255});
    EXPECT(of(builtin::blend(0.5F)) == Bytes{2, 5, 75, 150});
    EXPECT(of(builtin::gain_offset(0.5F, 2)) == Bytes{2, 5, 52, 102});
    EXPECT(of(builtin::lookup(std::vector<int>{9, 8, 7})) == Bytes{8, 7, 7, 7});
    EXPECT(of(builtin::lookup(std::vector<float>{9, 8.25F, 6.75F})) == Bytes{8, 7, 7, 7});
}

} // namespace frozen

int main() {
    ::setenv("CLFRAME_SHAPE", "general", 1);
    const clframe::Stream stream{clframe::Context{}};
    frozen::moving(stream);
    frozen::filling(stream);
    frozen::transforming(stream);
    return frozen::failures != 0;
}
