// clframe-contact-sheet INPUT OUTPUT.png: every operation on the input's first frame. The sheet
// itself is laid out with fill, overlay and views.

#include <clframe/clframe.hpp>

#include "common/run_tool.hpp"
#include "demo/lettering.hpp"
#include "media/file_types.hpp"

namespace {

using namespace clframe;

constexpr int columns = 4;
constexpr int rows = 6;
constexpr int tile_width = 240;
constexpr int tile_height = 136;
constexpr int gap = 10;
constexpr int dot = 2;
constexpr int caption_height = 20;

FrameDesc srgb_picture(int width, int height) {
    return {.format = Format::rgb24,
            .width = width,
            .height = height,
            .transfer = Transfer::srgb,
            .primaries = Primaries::bt709};
}

/// The largest size of that shape within a box.
FrameDesc fitted(const FrameDesc& desc, int width, int height) {
    const double factor = std::min(1.0 * width / desc.width, 1.0 * height / desc.height);
    return desc.resized(std::max(static_cast<int>(desc.width * factor), 1),
                        std::max(static_cast<int>(desc.height * factor), 1));
}

/// A mask of the text.
Frame lettered(const Stream& stream, std::string_view text, int dot_side) {
    const HostFrame dots = demo::lettering(text);
    const Frame small{stream.context(), dots.desc()};
    Frame large{stream.context(),
                dots.desc().resized(dot_side * dots.desc().width, dot_side * dots.desc().height)};
    upload(stream, dots, small);
    resize(stream, small, large, {.filter = Filter::nearest});
    return large;
}

class Sheet {
public:
    explicit Sheet(const Stream& stream)
        : stream_{stream}, canvas_{
                               stream.context(),
                               srgb_picture(columns * (tile_width + gap) + gap,
                                            rows * (tile_height + caption_height + gap) + gap)} {
        fill(stream_, canvas_, Color::rgb(0.12, 0.13, 0.16));
    }

    [[nodiscard]] const Frame& canvas() const { return canvas_; }

    /// Calls `draw` with the middle of the next tile, as a view of that size.
    template <typename Draw>
    void add(std::string_view caption, const FrameDesc& size, const Draw& draw) {
        const int x = gap + tiles_ % columns * (tile_width + gap);
        const int y = gap + tiles_ / columns * (tile_height + caption_height + gap);
        ++tiles_;
        draw(canvas_.crop({x + (tile_width - size.width) / 2, y + (tile_height - size.height) / 2,
                           size.width, size.height}));

        overlay(stream_, canvas_,
                {.frame = lettered(stream_, caption, dot),
                 .x = x,
                 .y = y + tile_height + 3 * dot,
                 .color = Color::codes(235, 235, 235)});
    }

private:
    Stream stream_;
    Frame canvas_;
    int tiles_ = 0;
};

void draw_all(Sheet& sheet, const Stream& stream, const Frame& source) {
    const auto thumbnail = [&](Format format, int width, int height) {
        Frame small{stream.context(), fitted(source.desc().with_format(format), width, height)};
        resize(stream, source, small, {.filter = Filter::lanczos});
        return small;
    };
    const Frame whole = thumbnail(Format::rgb24, tile_width, tile_height);
    const Frame narrow = thumbnail(Format::rgb24, tile_width / 2, tile_height);
    const Frame low = thumbnail(Format::rgb24, tile_width, tile_height / 2);
    const Frame upright = thumbnail(Format::rgb24, tile_height, tile_width);
    const Frame gray = thumbnail(Format::gray, tile_width, tile_height);
    const Frame upside_down{stream.context(), whole.desc()};
    flip(stream, whole, upside_down);
    const Frame squares{stream.context(), gray.desc()};
    transform(stream, gray, squares, {"(x / 34 + y / 34) % 2"});
    const FrameDesc& size = whole.desc();
    const Rect middle{source.desc().width * 3 / 8, source.desc().height / 8,
                      std::max(source.desc().width / 4, 1), std::max(source.desc().height / 4, 1)};

    sheet.add("resize lanczos", size, [&](const Frame& to) { copy(stream, whole, to); });
    sheet.add("scale 2x2", size, [&](const Frame& to) { scale(stream, source, to); });
    sheet.add("resize with crop", size,
              [&](const Frame& to) { resize(stream, source, to, {.crop = middle}); });
    sheet.add("convert to gray", size, [&](const Frame& to) { convert(stream, gray, to); });
    sheet.add("mirror vertical", mirrored(low.desc()),
              [&](const Frame& to) { mirror(stream, low, to); });
    sheet.add("mirror horizontal", mirrored(narrow.desc(), {Axis::horizontal}),
              [&](const Frame& to) { mirror(stream, narrow, to, {Axis::horizontal}); });
    sheet.add("flip", size, [&](const Frame& to) { copy(stream, upside_down, to); });
    sheet.add("rotate 90", rotated(upright.desc()),
              [&](const Frame& to) { rotate(stream, upright, to); });
    sheet.add("invert", size, [&](const Frame& to) { invert(stream, whole, to); });
    sheet.add("transform threshold", size, [&](const Frame& to) {
        transform(stream, whole, to, {builtin::threshold(128, 255)});
    });
    sheet.add("transform blend", size, [&](const Frame& to) {
        transform(stream, whole, upside_down, to, {builtin::blend(0.5F)});
    });
    sheet.add("transform with a mask", size, [&](const Frame& to) {
        copy(stream, whole, to);
        transform(stream, to, to, {.function = "a * 0.35", .mask = squares});
    });
}

/// A film's look: cool shadows and warm highlights.
Lut split_toning() {
    constexpr int points = 5;
    std::vector<float> values;
    for (int node = 0; node < points * points * points; ++node) {
        const auto channel = [&](int stride) {
            return static_cast<float>(node / stride % points) / (points - 1);
        };
        const std::array rgb{channel(1), channel(points), channel(points * points)};
        const float gray = (rgb[0] + rgb[1] + rgb[2]) / 3;
        const float warmth = 0.5F * (gray - 0.5F);
        values.insert(values.end(), {(rgb[0] + gray) / 2 + warmth, (rgb[1] + gray) / 2,
                                     (rgb[2] + gray) / 2 - warmth});
    }
    return {points, values};
}

void draw_light(Sheet& sheet, const Stream& stream, const Frame& source) {
    const Context& context = stream.context();
    const FrameDesc size = fitted(source.desc(), tile_width, tile_height);
    FrameDesc pq = size.with_format(Format::rgb48le);
    pq.transfer = Transfer::pq;
    pq.primaries = Primaries::bt2020;
    const Frame hdr{context, pq};
    resize(stream, source, hdr, {.light = {.white_nits = 400}});
    sheet.add("sdr to pq", size, [&](const Frame& to) {
        convert(stream, hdr.retagged(size.with_format(pq.format)), to);
    });
    sheet.add("pq tone mapped", size, [&](const Frame& to) {
        convert(stream, hdr, to, {.light = {.source_peak_nits = 400}});
    });
    const Lut look = split_toning();
    sheet.add("3d lut", size,
              [&](const Frame& to) { resize(stream, source, to, {.light = {.lut = &look}}); });
    sheet.add("dither to 4 levels", size, [&](const Frame& to) {
        const Frame deep = hdr.retagged(size.with_format(pq.format));
        resize(stream, source, deep);
        transform(stream, deep, deep, {"a / 85.0f"});
        convert(stream, deep, to, {.light = {.dither = true}});
        transform(stream, to, to, {"a * 85"});
    });
}

void draw_geometry(Sheet& sheet, const Stream& stream, const Frame& source) {
    const Context& context = stream.context();
    const FrameDesc size = fitted(source.desc(), tile_width, tile_height);
    const Frame whole{context, size};
    resize(stream, source, whole);
    const Color blue = Color::rgb(0.1, 0.2, 0.5);
    const Point middle{size.width / 2.0, size.height / 2.0};
    sheet.add("letterbox", size.resized(tile_height, tile_height), [&](const Frame& to) {
        resize(stream, source, to, {.fit = Fit::letterbox, .background = blue});
    });
    sheet.add("cover", size.resized(tile_height, tile_height),
              [&](const Frame& to) { resize(stream, source, to, {.fit = Fit::cover}); });
    sheet.add("warp", size, [&](const Frame& to) {
        const Homography tilt{{1, 0, 0, 0.1, 1, 0, 0.001, 0, 1}};
        warp(stream, whole, to, Homography::rotation(-8, middle).then(tilt), {.background = blue});
    });
    sheet.add("remap", size, [&](const Frame& to) {
        const Frame map{context, size.with_format(Format::f32x2)};
        fill(stream, map);
        transform(stream, map, map, {"c == 0 ? x + 0.5f + 4 * sin(y / 6.0f) : y + 0.5f"});
        remap(stream, whole, map, to, {.edge = WarpEdge::mirror});
    });
    sheet.add("blur", size, [&](const Frame& to) { blur(stream, whole, to, {.sigma = 2}); });
    sheet.add("blur rects and draw", size, [&](const Frame& to) {
        const DrawItem face{{size.width / 3, size.height / 8, size.width / 3, size.height / 2},
                            Color::rgb(0, 1, 0),
                            2};
        copy(stream, whole, to);
        blur_rects(stream, to, {&face.rect, 1}, {.sigma = 6});
        draw(stream, to, {&face, 1});
    });
    sheet.add("overlay", size, [&](const Frame& to) {
        const Frame words = lettered(stream, "clframe", 6);
        copy(stream, whole, to);
        overlay(stream, to,
                std::vector<Layer>{{words, 39, 53, 0.6, false, Color{0}},
                                   {words, 36, 50, 1, false, Color::rgb(1, 1, 1)}});
    });
    sheet.add("deinterlace at right", size, [&](const Frame& to) {
        const Frame combed{context, size};
        warp(stream, whole, combed, Homography::affine({1, 0, 6, 0, 1, 0}),
             {.edge = WarpEdge::clamp});
        copy(stream, whole.field(Field::top), combed.field(Field::top));
        deinterlace(stream, combed, {}, to);
        const Rect left{0, 0, (size.width + 1) / 2, size.height};
        copy(stream, combed.crop(left), to.crop(left));
    });
}

int run(const std::string& input_path, const std::string& output_path) {
    media::InputFile input{input_path};
    const auto reader = media::open_reader(
        input, media::input_type(input, input_path, media::RawInput::unwanted), {});
    const HostFrame first{reader->info().desc};
    if (!reader->read(first.bytes())) {
        input.fail("it has no frames");
    }
    const Context context;
    const Stream stream{context};
    const Frame read{context, first.desc()};
    const FrameDesc shown = first.desc().upright();
    const Frame source{context, srgb_picture(shown.width, shown.height)};
    upload(stream, first, read);
    convert(stream, read, source);

    Sheet sheet{stream};
    draw_all(sheet, stream, source);
    draw_light(sheet, stream, source);
    draw_geometry(sheet, stream, source);
    const HostFrame result{sheet.canvas().desc()};
    download(stream, sheet.canvas(), result);
    media::OutputFile output{output_path};
    media::open_writer(output, media::FileType::png, {result.desc()})->write(result.bytes());
    output.commit();
    return tools::done;
}

} // namespace

int main(int argc, char** argv) {
    return tools::run_tool("clframe-contact-sheet", [&] {
        if (argc != 3) {
            throw std::runtime_error{"give an input file and a PNG file to write"};
        }
        return run(argv[1], argv[2]);
    });
}
