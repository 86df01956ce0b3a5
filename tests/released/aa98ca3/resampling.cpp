// resize, scale, convert and to_tensor. The general shape needs the fewest programs.

#include "expect.hpp"

#include <cstdlib>

namespace frozen {
using namespace clframe;

const FrameDesc row{Format::gray, 4, 1};
const FrameDesc half = row.resized(2, 1);
const Bytes ramp{0, 40, 80, 200};

void resize_options(const Stream& stream) {
    const ResizeOptions by_position{Filter::area, false, Edge::clamp, Rect{1, 0, 2, 1}, 0.25, 0.75, 2, true, Alpha::straight};
    EXPECT(by_position == ResizeOptions{.filter = Filter::area, .antialias = false, .edge = Edge::clamp,
                                        .crop = Rect{1, 0, 2, 1}, .bicubic_b = 0.25, .bicubic_c = 0.75,
                                        .lanczos_lobes = 2, .convert_color = true, .alpha = Alpha::straight});
    EXPECT(ResizeOptions{} == ResizeOptions{Filter::bicubic, true, Edge::renormalize, {}, 0, 0.5, 3, false, Alpha::independent});

    const Frame source = frame_holding(stream, row, ramp);
    const Frame small{stream.context(), half};
    const auto with = [&](const ResizeOptions& options) {
        resize(stream, source, small, options);
        return samples_in(stream, small);
    };
    EXPECT(lie_near(with(by_position), {40, 80}));
    EXPECT(lie_near(with({.filter = Filter::nearest}), {40, 200}));
    EXPECT(lie_near(with({.filter = Filter::area}), {20, 140}));
    EXPECT(lie_near(with({.filter = Filter::bilinear}), {28.57, 125.71}));
    EXPECT(lie_near(with({.filter = Filter::bilinear, .antialias = false}), {20, 140}));
    EXPECT(lie_near(with({.filter = Filter::bilinear, .edge = Edge::clamp}), {25, 135}));
    EXPECT(lie_near(with({.antialias = false, .edge = Edge::mirror}), {17.5, 142.5}));
    EXPECT(lie_near(with({.antialias = false, .edge = Edge::clamp, .bicubic_b = 1, .bicubic_c = 0}), {20.83, 139.17}));
    EXPECT(lie_near(with({.filter = Filter::lanczos, .antialias = false, .lanczos_lobes = 1}), {20, 140}));

    const Frame limited{stream.context(), {.format = Format::gray, .width = 2, .height = 1, .range = Range::limited}};
    EXPECT_THROWS(InvalidArgument, resize(stream, source, limited));
    resize(stream, source, limited, {.filter = Filter::area, .convert_color = true});
    EXPECT(lie_near(samples_in(stream, limited), {33.18, 136.24}));
    scale(stream, source, limited, {.crop = Rect{0, 0, 2, 1}, .convert_color = true, .alpha = Alpha::independent});
    EXPECT(lie_near(samples_in(stream, limited), {16, 50.35}));

    const Frame two = frame_holding(stream, {Format::rgba, 2, 1}, {200, 0, 0, 255, 0, 200, 0, 0});
    const Frame one{stream.context(), {Format::rgba, 1, 1}};
    scale(stream, two, one, ScaleOptions{std::nullopt, false, Alpha::straight});
    EXPECT(lie_near(samples_in(stream, one), {200, 0, 0, 127.5}, 2));
}

void forms(const Stream& stream) {
    const Context& context = stream.context();
    const Frame source = frame_holding(stream, row, ramp);
    const Frame pair{context, half.with_count(2)};
    const std::vector sources{source, source};
    const std::vector destinations{pair[0], pair[1]};
    const std::vector<double> bicubic{20.5, 133.22};

    const Event done = resize(stream, source, pair[0]);
    EXPECT(!done.kernel().empty() && lie_near(samples_in(stream, pair[0]), bicubic));
    scale(stream, source, pair[0]);
    EXPECT(lie_near(samples_in(stream, pair[0]), {20, 140}));
    resize(stream, sources, destinations);
    EXPECT(lie_near(samples_in(stream, pair[1]), bicubic));
    resize(stream, sources, destinations, {Filter::nearest});
    EXPECT(lie_near(samples_in(stream, pair), {40, 200, 40, 200}));
    scale(stream, sources, destinations);
    EXPECT(lie_near(samples_in(stream, pair), {20, 140, 20, 140}));
    scale(stream, sources, destinations, {Rect{2, 0, 2, 1}});
    EXPECT(lie_near(samples_in(stream, pair), {80, 200, 80, 200}));

    const HostFrame host = host_holding(row, ramp);
    auto [picture, timing] = resize(context, host, half);
    static_assert(std::is_same_v<decltype(picture), HostFrame> && std::is_same_v<decltype(timing), std::optional<Timing>>);
    EXPECT(picture.desc() == half && lie_near(samples_in(picture), bicubic));
    EXPECT(Result{picture, timing}.picture.desc() == Result{.picture = picture, .timing = timing}.picture.desc());
    EXPECT(lie_near(samples_in(resize(context, host.view(), half, {.filter = Filter::area}).picture), {20, 140}));
    EXPECT(lie_near(samples_in(scale(context, host, half).picture), {20, 140}));
    EXPECT(lie_near(samples_in(scale(context, host, half, {.crop = Rect{0, 0, 2, 1}}).picture), {0, 40}));
}

void converting(const Stream& stream) {
    const Context& context = stream.context();
    const Frame red = frame_holding(stream, {Format::rgb24, 1, 1}, {255, 0, 0});
    const Frame yuv{context, {Format::nv12, 1, 1}};
    convert(stream, red, yuv);
    EXPECT(lie_near(samples_in(stream, yuv), {62.56, 102.34, 240}));
    const Frame old{context, {Format::nv12, 1, 1, 1, Matrix::bt601}};
    convert(stream, std::vector{red}, std::vector{old});
    EXPECT(lie_near(samples_in(stream, old), {81.48, 90.2, 240}));

    const FrameDesc deep = row.with_format(Format::gray16le);
    const Frame source = frame_holding(stream, row, ramp);
    const Frame wide{context, deep};
    const std::vector<std::uint16_t> shifted{0, 10240, 20480, 51200};
    convert(stream, source, wide, {.filter = Filter::nearest, .depth_rule = DepthRule::shift});
    EXPECT(samples_in<std::uint16_t>(stream, wide) == shifted);
    convert(stream, std::array{source}, std::array{wide}, {Filter::bilinear, DepthRule::scale});
    EXPECT(lie_near(samples_in<std::uint16_t>(stream, wide), {0, 10280, 20560, 51400}, 8));

    const HostFrame host = host_holding(row, ramp);
    EXPECT(lie_near(samples_in<std::uint16_t>(convert(context, host, deep).picture), {0, 10280, 20560, 51400}, 8));
    const Result result = convert(context, host, deep, ConvertOptions{Filter::bilinear, DepthRule::shift});
    EXPECT(samples_in<std::uint16_t>(result.picture) == shifted);
}

void tensors(const Stream& stream) {
    const Context& context = stream.context();
    const FrameDesc two{Format::rgb24, 2, 1};
    const Bytes pixels{255, 51, 0, 0, 102, 255};
    const Frame source = frame_holding(stream, two, pixels);
    const double close = 1.0 / 1024;

    const Tensor batch{context, {.width = 2, .height = 1, .count = 3}};
    EXPECT(batch.desc().count == 3 && batch.storage().desc() == batch.desc().storage());
    EXPECT(Tensor{batch.storage()}.desc() == batch.desc() && batch.slots(1, 2).desc().count == 2);
    const auto values = [&](const Tensor& tensor) {
        std::vector<float> floats(tensor.storage().desc().packed_bytes() / sizeof(float));
        download(stream, tensor, std::as_writable_bytes(std::span{floats})).wait();
        return floats;
    };
    auto [done, placements] = to_tensor(stream, source, batch);
    static_assert(std::is_same_v<decltype(done), Event> && std::is_same_v<decltype(placements), std::vector<Placement>>);
    EXPECT(placements.size() == 1 && lie_near(values(batch[0]), {1, 0, 0.2, 0.4, 0, 1}, close));
    EXPECT(TensorCall{done, placements}.done.ready() && TensorCall{.done = done, .placements = placements}.placements.size() == 1);
    to_tensor(stream, source, batch, {.order = ChannelOrder::bgr});
    EXPECT(lie_near(values(batch[0]), {0, 1, 0.2, 0.4, 1, 0}, close));

    const TensorOptions options{Filter::bilinear, false, Edge::clamp, 0.25, 0.75, 2, Fit::letterbox, 51,
                                ChannelOrder::rgb, {0.5, 0, 0}, {1, 2, 4}};
    EXPECT(options == TensorOptions{.filter = Filter::bilinear, .antialias = false, .edge = Edge::clamp,
                                    .bicubic_b = 0.25, .bicubic_c = 0.75, .lanczos_lobes = 2, .fit = Fit::letterbox,
                                    .pad = 51, .order = ChannelOrder::rgb, .mean = {0.5, 0, 0}, .std_dev = {1, 2, 4}});
    EXPECT(TensorOptions{} == TensorOptions{Filter::bicubic, true, Edge::renormalize, 0, 0.5, 3, Fit::stretch, 0,
                                            ChannelOrder::rgb, {0, 0, 0}, {1, 1, 1}});
    const std::vector<TensorItem> items{{source}, {source, Rect{0, 0, 1, 1}}, {.frame = source, .box = Rect{1, 0, 1, 1}}};
    const Placement place = to_tensor(stream, items, batch, options).placements.at(2);
    EXPECT(lie_near(values(batch[2]), {-0.5, -0.3, 0.2, 0.1, 0.25, 0.05}, close));
    EXPECT(place.content == Rect{0, 0, 1, 1} && place.scale_x == 1 && place.scale_y == 1);
    EXPECT(place.offset_x == -1 && place.offset_y == 0);
    to_tensor(stream, items, batch);
    EXPECT(lie_near(values(batch[1]), {1, 1, 0.2, 0.2, 0, 0}, close));
    for (const Placement& made : {Placement{{}, 2, 4, 1, 3},
                                  Placement{.content = {}, .scale_x = 2, .scale_y = 4, .offset_x = 1, .offset_y = 3}}) {
        EXPECT(made.frame_x(5) == 2 && made.frame_y(7) == 1);
    }

    const HostFrame host = host_holding(two, pixels);
    const TensorDesc bytes{2, 1, 1, TensorLayout::nhwc, SampleType::u8};
    auto [tensor, places, timing] = to_tensor(context, host, bytes);
    static_assert(std::is_same_v<decltype(tensor), HostFrame> && std::is_same_v<decltype(timing), std::optional<Timing>>);
    EXPECT(lie_near(samples_in(tensor), {255, 51, 0, 0, 102, 255}) && places.at(0).content == Rect{0, 0, 2, 1});
    EXPECT(TensorResult{tensor, places, timing}.placements.size() ==
           TensorResult{.values = tensor, .placements = places, .timing = timing}.placements.size());
    EXPECT(lie_near(samples_in(to_tensor(context, host, bytes, {.order = ChannelOrder::bgr}).values), {0, 51, 255, 255, 102, 0}));
}

} // namespace frozen

int main() {
    ::setenv("CLFRAME_SHAPE", "general", 1);
    const clframe::Stream stream{clframe::Context{}};
    frozen::resize_options(stream);
    frozen::forms(stream);
    frozen::converting(stream);
    frozen::tensors(stream);
    return frozen::failures != 0;
}
