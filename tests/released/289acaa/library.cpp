// What library.md, light.md, video.md, tensor.md, geometry.md and streaming.md show.

#include "expect.hpp"

void pixels(const Stream& stream) {
    const Context& context = stream.context();
    const Frame ramp = holding(stream, {Format::gray, 4, 1}, {0, 40, 80, 200});
    const Frame small{context, ramp.desc().resized(2, 1)};
    resize(stream, ramp, small, {.filter = Filter::area}).wait();
    EXPECT(holds(stream, small, {20, 140}));

    const Frame moved{context, ramp.desc()};
    warp(stream, ramp, moved, Homography::affine({1, 0, 1, 0, 1, 0}), {.background = Color::rgb(1, 1, 1)});
    transform(stream, moved, moved, {.function = "a * gain", .parameters = {{"gain", 2.0F}}});
    draw(stream, moved, std::vector<DrawItem>{{{1, 0, 1, 1}, Color::codes(7)}});
    const Frame turned{context, rotated(moved.desc(), {270})};
    rotate(stream, moved, turned, {270});
    EXPECT(holds(stream, turned, {160, 80, 7, 255}));

    const std::uint8_t one = 1;
    const auto [picture, timing] = invert(context, ConstHostView::packed({Format::gray, 1, 1}, &one, 1));
    EXPECT(picture.bytes()[0] == std::byte{254});
    try {
        copy(stream, ramp, small);
        EXPECT(!"frames of two sizes are refused");
    } catch (const InvalidArgument&) {
    }
}

void colours(const Stream& stream) {
    const Context& context = stream.context();
    const Frame red{context, {Format::nv12, 2, 2}};
    fill(stream, red, Color::rgb(1, 0, 0));
    const Frame sd{context, {Format::nv12, 1, 1, 1, Matrix::bt601}};
    resize(stream, red, sd);
    EXPECT(holds(stream, sd, {81.5, 90.2, 240}, 1.5));

    const Frame hdr = holding<std::uint16_t>(
        stream,
        {.format = Format::yuv444p10le, .width = 1, .height = 1, .matrix = Matrix::bt2020,
         .transfer = Transfer::pq, .primaries = Primaries::bt2020},
        {509, 512, 512});
    FrameDesc sdr = hdr.desc().with_format(Format::yuv444p);
    EXPECT(sdr.transfer == hdr.desc().transfer && sdr.primaries == hdr.desc().primaries &&
           sdr.peak_nits == hdr.desc().peak_nits);
    sdr.matrix = Matrix::bt709;
    sdr.transfer = Transfer::bt709;
    sdr.primaries = Primaries::bt709;
    const Frame shown{context, sdr};
    convert(stream, hdr, shown, {.light = {.tone_map = ToneMap::bt2390}});
    EXPECT(holds(stream, shown, {178.6, 128, 128}));

    const Frame logo = holding(stream, {Format::rgba, 1, 1}, {255, 255, 255, 255});
    overlay(stream, hdr, {.frame = logo});
    EXPECT(holds<std::uint16_t>(stream, hdr, {572.7, 512, 512}));
}

void tensors(const Stream& stream) {
    const Frame frame = holding(stream, {Format::rgb24, 1, 1}, {255, 51, 0});
    const Tensor batch{stream.context(), {.width = 3, .height = 1, .count = 1}};
    auto [done, placements] = to_tensor(stream, frame, batch,
                                        {.filter = Filter::bilinear, .fit = Fit::letterbox, .pad = 102});
    EXPECT(holds<float>(stream, batch.storage(), {0.4, 1, 0.4, 0.4, 0.2, 0.4, 0.4, 0, 0.4}, 0.001));
    EXPECT(placements[0].frame_x(1.5) == 0.5);
    to_tensor(stream, frame, batch,
              {.filter = Filter::bilinear, .fit = Fit::letterbox, .pad = Color::rgb255(0, 0, 255),
               .mean = {0.5, 0, 0}, .std_dev = {0.5, 1, 1}});
    EXPECT(holds<float>(stream, batch.storage(), {-1, 1, -1, 0, 0.2, 0, 1, 0, 1}, 0.001));
}

void streaming(const Context& context) {
    const FrameDesc desc{Format::gray, 1, 4};
    const auto work = [](const PipelineFrame& f) {
        deinterlace(f.stream, f.source, f.neighbors(), f.destination, {.second_field = f.result == 1});
    };
    std::vector<int> delivered;
    const auto deliver = [&](const PipelineOutput& out) {
        delivered.push_back(std::to_integer<int>(out.bytes[out.result]));
    };
    Pipeline pipeline{context, desc, desc, work, deliver, {.earlier = 1, .later = 1, .results = 2}};
    for (const std::uint8_t first : {10, 30}) {
        const std::vector<int> rows{first, first + 10, first, first + 10};
        std::ranges::transform(rows, pipeline.input().bytes().begin(), [](int row) { return std::byte(row); });
        pipeline.submit();
    }
    pipeline.finish();
    EXPECT(delivered == std::vector{10, 20, 30, 40});
}

int main() {
    const Context context;
    const Stream stream{context};
    pixels(stream);
    colours(stream);
    tensors(stream);
    streaming(context);
    return failures != 0;
}
