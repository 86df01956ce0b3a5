#include "support/catch.hpp"
#include "support/operations.hpp"

#ifndef CLFRAME_HAS_AVUTIL

TEST_CASE("ffmpeg: the adapters") {
    test::report_skip("libavutil is not installed");
}

#else

#include <clframe/clframe.hpp>
#include <clframe/interop/ffmpeg_opencl.hpp>

extern "C" {
#include <libavutil/display.h>
#include <libavutil/imgutils.h>
}

#include <bit>

namespace {

using namespace clframe;
using namespace test;

using AvFrame = std::shared_ptr<AVFrame>;
using AvBuffer = std::shared_ptr<AVBufferRef>;

AvFrame av_frame(AVPixelFormat format = AV_PIX_FMT_NONE, int width = 38, int height = 22) {
    AvFrame frame{av_frame_alloc(), [](AVFrame* owned) { av_frame_free(&owned); }};
    frame->format = format;
    frame->width = width;
    frame->height = height;
    return frame;
}

AvBuffer owned(AVBufferRef* buffer) {
    return {buffer, [](AVBufferRef* reference) { av_buffer_unref(&reference); }};
}

AvFrame holding(const Stream& stream, const Picture& picture) {
    AvFrame frame = av_frame();
    ffmpeg::set_description(*frame, picture.desc());
    REQUIRE(av_frame_get_buffer(frame.get(), 0) == 0);
    download(stream, send(stream, picture), ffmpeg::view(*frame));
    return frame;
}

/// As FFmpeg itself finds each component.
Exact components_of(const AVFrame& frame, const Picture& like) {
    Exact values(like.channels());
    std::array<const std::uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2],
                                              frame.data[3]};
    for (std::size_t channel = 0; channel < like.channels(); ++channel) {
        std::vector<std::uint32_t> row(static_cast<std::size_t>(like.width(channel)));
        for (int y = 0; y < like.height(channel); ++y) {
            av_read_image_line2(row.data(), planes.data(), &frame.linesize[0],
                                av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format)), 0, y,
                                static_cast<int>(channel), like.width(channel), 0, 4);
            for (const std::uint32_t sample : row) {
                values[channel].push_back(like.spelling().number == 'f'
                                              ? static_cast<double>(std::bit_cast<float>(sample))
                                              : sample);
            }
        }
    }
    return values;
}

/// HDR10 with a peak of 1,200 nits, and a piece of each kind of side data.
AvFrame hdr_frame() {
    AvFrame frame = av_frame(AV_PIX_FMT_P010LE, 64, 32);
    frame->pts = 42;
    frame->colorspace = AVCOL_SPC_BT2020_NCL;
    frame->color_trc = AVCOL_TRC_SMPTE2084;
    frame->color_primaries = AVCOL_PRI_BT2020;
    AVMasteringDisplayMetadata& display =
        *av_mastering_display_metadata_create_side_data(frame.get());
    display.has_luminance = 1;
    display.max_luminance = {4000, 1};
    *av_content_light_metadata_create_side_data(frame.get()) = {1200, 800};
    for (const auto type :
         {AV_FRAME_DATA_A53_CC, AV_FRAME_DATA_AFD, AV_FRAME_DATA_REGIONS_OF_INTEREST,
          AV_FRAME_DATA_DOVI_METADATA, AV_FRAME_DATA_ICC_PROFILE}) {
        std::fill_n(av_frame_new_side_data(frame.get(), type, 32)->data, 32, 0);
    }
    return frame;
}

/// The names of those kinds that the frame has.
std::string kinds_in(const AVFrame& frame) {
    std::string names;
    for (const auto& [type, name] : {std::pair{AV_FRAME_DATA_A53_CC, "captions "},
                                     {AV_FRAME_DATA_AFD, "afd "},
                                     {AV_FRAME_DATA_REGIONS_OF_INTEREST, "regions "},
                                     {AV_FRAME_DATA_DOVI_METADATA, "dolby "},
                                     {AV_FRAME_DATA_ICC_PROFILE, "icc "},
                                     {AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, "mastering "},
                                     {AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, "level "},
                                     {AV_FRAME_DATA_DISPLAYMATRIX, "matrix "}}) {
        names += av_frame_get_side_data(&frame, type) != nullptr ? name : "";
    }
    return names;
}

std::int32_t* new_display_matrix(AVFrame& frame, double clockwise) {
    auto* matrix = reinterpret_cast<std::int32_t*>(
        av_frame_new_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX, 36)->data);
    av_display_rotation_set(matrix, clockwise);
    return matrix;
}

void flag_bottom_first(AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
    frame.flags |= AV_FRAME_FLAG_INTERLACED;
#else
    frame.interlaced_frame = 1;
#endif
}

AvFrame in_two_steps(const FrameDesc& desc, const AVFrame& source) {
    AvFrame result = av_frame();
    REQUIRE(av_frame_copy_props(result.get(), &source) == 0);
    ffmpeg::set_description(*result, desc);
    return result;
}

AvFrame resized(const FrameDesc& desc, const AVFrame& source, const ResizeOptions& options = {}) {
    AvFrame result = av_frame();
    ffmpeg::set_resized(*result, desc, source, options);
    return result;
}

/// By each of the two recipes in turn.
AvFrame result_for(const FrameDesc& desc, const AVFrame& source, bool is_one_call) {
    return is_one_call ? resized(desc, source) : in_two_steps(desc, source);
}

std::pair<int, int> aspect_of(const AvFrame& frame) {
    return {frame->sample_aspect_ratio.num, frame->sample_aspect_ratio.den};
}

} // namespace

TEST_CASE("ffmpeg: every shared format has FFmpeg's layout") {
    const Stream stream{context()};
    int shared = 0;
    for (const FormatInfo& info : all_formats()) {
        if (av_get_pix_fmt(std::string{info.name}.c_str()) != AV_PIX_FMT_NONE) {
            const Picture picture = Picture{{info.format, 37, 21}, Pattern::noise, 1}.cleaned();
            const AvFrame frame = holding(stream, picture);
            check_exact(picture, components_of(*frame, picture));
            const Frame back{context(), ffmpeg::describe(*frame)};
            upload(stream, ffmpeg::view(std::as_const(*frame)), back);
            CHECK((fetch(stream, back).bytes() == picture.bytes()));
            ++shared;
        }
    }
    CHECK(shared >= 60);
}

TEST_CASE("ffmpeg: colour tags carry over") {
    const FrameDesc tagged{Format::p010le,
                           8,
                           8,
                           1,
                           GENERATE(Matrix::bt601, Matrix::bt709, Matrix::bt2020),
                           GENERATE(Range::limited, Range::full),
                           GENERATE(Siting::left, Siting::center, Siting::topleft)};
    const AvFrame frame = av_frame();
    ffmpeg::set_description(*frame, tagged);
    CHECK(ffmpeg::describe(*frame) == tagged);

    CHECK(ffmpeg::describe(*av_frame(AV_PIX_FMT_YUVJ422P)) ==
          FrameDesc{Format::yuv422p, 38, 22, 1, Matrix::bt601, Range::full, Siting::center});
}

TEST_CASE("ffmpeg: what a frame does not say is completed as everywhere") {
    CHECK(ffmpeg::describe(*av_frame(AV_PIX_FMT_NV12, 1280, 536)) ==
          FrameDesc{Format::nv12, 1280, 536});
    CHECK(ffmpeg::describe(*av_frame(AV_PIX_FMT_GRAY8, 1920, 1080)).matrix == Matrix::bt601);
    const AvFrame frame = av_frame(AV_PIX_FMT_YUVJ420P);
    frame->color_trc = AVCOL_TRC_ARIB_STD_B67;
    CHECK(ffmpeg::describe(*frame).matrix == Matrix::bt2020);
    // Full-range H.264 has this format too.
    frame->chroma_location = AVCHROMA_LOC_LEFT;
    CHECK(ffmpeg::describe(*frame).siting == Siting::left);

    frame->colorspace = AVCOL_SPC_CHROMA_DERIVED_NCL;
    frame->color_primaries = AVCOL_PRI_SMPTE432;
    const FrameDesc derived = ffmpeg::describe(*frame);
    CHECK((derived.matrix == Matrix::derived && derived.primaries == Primaries::p3));
    CHECK(in_two_steps(derived, *frame)->colorspace == AVCOL_SPC_CHROMA_DERIVED_NCL);
}

TEST_CASE("ffmpeg: tags that are given override the frame's") {
    const AvFrame frame = hdr_frame();
    frame->colorspace = AVCOL_SPC_YCGCO;
    frame->chroma_location = AVCHROMA_LOC_BOTTOM;
    const Tags tags{.matrix = Matrix::bt601,
                    .range = Range::full,
                    .siting = Siting::center,
                    .peak_nits = 600.0F,
                    .scan = Scan::top_first,
                    .orientation = Orientation::rotate_270};
    const FrameDesc expected = ffmpeg::describe(*hdr_frame()).with_tags(tags);
    CHECK(ffmpeg::describe(*frame, tags) == expected);
    CHECK(ffmpeg::view(std::as_const(*frame), tags).desc == expected);
    CHECK(ffmpeg::describe(*in_two_steps(expected, *frame)) == expected);
    const AvFrame result = av_frame();
    ffmpeg::set_resized(*result, expected, *frame, {}, tags);
    CHECK(ffmpeg::describe(*result) == expected);
}

TEST_CASE("ffmpeg: frames that clframe cannot describe are refused by name") {
    CHECK_REFUSED(ffmpeg::describe(*av_frame(AV_PIX_FMT_CUDA)),
                  "is cuda, which is hardware memory");
    CHECK_REFUSED(ffmpeg::wrap(context(), *av_frame(AV_PIX_FMT_VAAPI)), "is vaapi");
    CHECK_REFUSED(ffmpeg::describe(*av_frame(AV_PIX_FMT_YUV420P10BE)),
                  "yuv420p10be, which clframe does not have");
    CHECK_REFUSED(ffmpeg::describe(*av_frame()), "format is not valid");
    const AvFrame frame = av_frame(AV_PIX_FMT_NV12);
    CHECK_REFUSED(ffmpeg::wrap(context(), *frame), "is in host memory");
    CHECK_REFUSED(invert(context(), ffmpeg::view(*frame)), "the pointer is null");
    CHECK_REFUSED(ffmpeg::set_description(*frame, {Format::f32x3, 4, 4}), "cannot hold f32x3");
    CHECK_REFUSED(ffmpeg::set_description(*frame, {Format::rgb24, 4, 4, 1, {}, Range::limited}),
                  "limited-range RGB");
    frame->crop_top = 2;
    CHECK(ffmpeg::describe(*frame).height == 20);
    CHECK_REFUSED(ffmpeg::view(*frame), "av_frame_apply_cropping");
    frame->chroma_location = AVCHROMA_LOC_BOTTOM;
    CHECK_REFUSED(ffmpeg::describe(*frame), "chroma_location is bottom");
    frame->chroma_location = AVCHROMA_LOC_LEFT;
    frame->colorspace = AVCOL_SPC_YCGCO;
    CHECK_REFUSED(ffmpeg::describe(*frame), "the matrix that has the number 8");

    const FrameDesc desc{Format::nv12, 4, 4};
    const AvFrame source = hdr_frame();
    CHECK_REFUSED(resized(desc.with_tags({.scan = Scan::interlaced}), *source), "unknown order");
    CHECK_REFUSED(resized(desc, *source, {.crop = Rect{}}), "must be positive");
    CHECK_REFUSED(ffmpeg::set_resized(*source, desc, *source), "its own source");
}

TEST_CASE("ffmpeg: OpenCL frames are worked on where they are") {
    AVBufferRef* made = nullptr;
    if (av_hwdevice_ctx_create(&made, AV_HWDEVICE_TYPE_OPENCL, "0.0", nullptr, 0) != 0) {
        report_skip("this FFmpeg cannot open an OpenCL device");
        return;
    }
    const AvBuffer device = owned(made);
    const Context adopted = ffmpeg::adopt(*device);
    const Stream stream{adopted};

    const AvBuffer pool = owned(av_hwframe_ctx_alloc(device.get()));
    auto& frames = *reinterpret_cast<AVHWFramesContext*>(pool->data);
    frames.format = AV_PIX_FMT_OPENCL;
    frames.sw_format = AV_PIX_FMT_YUV420P;
    frames.width = 38;
    frames.height = 22;
    REQUIRE(av_hwframe_ctx_init(pool.get()) == 0);
    const AvFrame surface = av_frame();
    REQUIRE(av_hwframe_get_buffer(pool.get(), surface.get(), 0) == 0);

    const Picture source{{Format::yuv420p, 38, 22}, Pattern::noise, 1};
    const AvFrame host = holding(stream, source);
    REQUIRE(av_hwframe_transfer_data(surface.get(), host.get(), 0) == 0);
    invert(stream, ffmpeg::wrap(adopted, *surface)).wait();
    REQUIRE(av_hwframe_transfer_data(host.get(), surface.get(), 0) == 0);
    CHECK((components_of(*host, source) == reference_invert(source)));

    surface->crop_left = 4;
    CHECK(ffmpeg::wrap(adopted, *surface).desc().width == 34);
    CHECK_REFUSED(ffmpeg::view(*surface), "use ffmpeg::wrap");
}

TEST_CASE("ffmpeg: transfer, primaries and the peak travel") {
    const AvFrame decoded = hdr_frame();
    const FrameDesc desc = ffmpeg::describe(*decoded);
    CHECK((desc.transfer == Transfer::pq && desc.primaries == Primaries::bt2020));
    CHECK(desc.peak_nits == 1200.0F);
    const AvFrame fresh = av_frame();
    ffmpeg::set_description(*fresh, desc);
    CHECK(ffmpeg::describe(*fresh) == desc);

    av_frame_remove_side_data(decoded.get(), AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    CHECK(ffmpeg::describe(*decoded).peak_nits == 4000.0F);
    av_frame_remove_side_data(decoded.get(), AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    CHECK(!ffmpeg::describe(*decoded).peak_nits);
}

TEST_CASE("ffmpeg: a result keeps only the side data that still holds") {
    const bool is_one_call = GENERATE(false, true);
    const AvFrame decoded = hdr_frame();
    decoded->crop_bottom = 4;
    const FrameDesc small = ffmpeg::describe(*decoded).resized(32, 14);
    const auto kept = [&](const FrameDesc& desc) {
        const AvFrame result = result_for(desc, *decoded, is_one_call);
        CHECK((result->pts == 42 && result->crop_bottom == 0));
        CHECK(ffmpeg::describe(*result) == desc);
        return kinds_in(*result);
    };
    CHECK(kept(small) == "captions afd dolby icc mastering level ");
    CHECK(kept(small.with_format(Format::rgb48le)) == "captions afd icc mastering level ");
    CHECK(kept(small.with_format(Format::gray16le)) == "captions afd mastering level ");
    CHECK(kept(small.with_tags({.transfer = Transfer::hlg})) == "captions afd ");
    CHECK(kept(result_of(small, {.format = Format::nv12})) == "captions afd ");
    CHECK(kept(small.with_tags({.orientation = Orientation::rotate_180})) ==
          "captions icc mastering level matrix ");

    const AvFrame dimmer =
        result_for(small.with_tags({.peak_nits = 600.0F}), *decoded, is_one_call);
    CHECK(kinds_in(*dimmer) == "captions afd icc mastering level ");
    CHECK(detail::av_content_light(*dimmer)->MaxFALL == 600);
    CHECK(av_q2d(detail::av_mastering(*dimmer)->max_luminance) == 600);
    CHECK(ffmpeg::describe(*decoded).peak_nits == 1200.0F);
    CHECK(av_q2d(detail::av_mastering(*decoded)->max_luminance) == 4000);
}

TEST_CASE("ffmpeg: set_resized knows whether the picture moved, or was cropped or padded") {
    const AvFrame decoded = hdr_frame();
    const FrameDesc desc = ffmpeg::describe(*decoded);
    const auto kept = [&](int width, int height, const ResizeOptions& options = {}) {
        return kinds_in(*resized(desc.resized(width, height), *decoded, options));
    };
    CHECK(kept(64, 32) == kinds_in(*decoded));
    CHECK(kept(32, 16, {.fit = Fit::letterbox}) == "captions afd dolby icc mastering level ");
    CHECK(kept(32, 32, {.fit = Fit::letterbox}) == "captions icc mastering level ");
    CHECK(kept(64, 32, {.crop = Rect{0, 0, 32, 16}}) == "captions icc mastering level ");
#if LIBAVUTIL_VERSION_MAJOR >= 60
    for (const auto type :
         {AV_FRAME_DATA_LCEVC, AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT, AV_FRAME_DATA_LCEVC}) {
        av_frame_new_side_data(decoded.get(), type, 32);
    }
    CHECK(resized(desc, *decoded)->nb_side_data == decoded->nb_side_data);
    CHECK(resized({Format::nv12, 32, 16}, *decoded)->nb_side_data == 2);
#endif
}

TEST_CASE("ffmpeg: a destination that names no light is tagged with what it got") {
    const bool is_one_call = GENERATE(false, true);
    const AvFrame decoded = hdr_frame();
    const auto light = [&](Format format, const Tags& tags = {}) {
        const FrameDesc desc = FrameDesc{format, 8, 4}.with_tags(tags);
        const FrameDesc made = ffmpeg::describe(*result_for(desc, *decoded, is_one_call));
        return std::tuple{made.transfer, made.primaries, made.peak_nits.value_or(0)};
    };
    CHECK((light(Format::p010le) == std::tuple{Transfer::pq, Primaries::bt2020, 1200}));
    CHECK((light(Format::nv12) == std::tuple{Transfer::bt709, Primaries::bt709, 0}));
    CHECK((light(Format::rgb24) == std::tuple{Transfer::srgb, Primaries::bt709, 0}));
    CHECK((light(Format::p010le, {.transfer = Transfer::bt709}) ==
           std::tuple{Transfer::bt709, Primaries::bt709, 0}));

    // Only the one call sees the source's format, and so knows that no bits were dropped.
    decoded->format = AV_PIX_FMT_NV12;
    CHECK(std::get<Transfer>(light(Format::nv12)) ==
          (is_one_call ? Transfer::pq : Transfer::bt709));
}

TEST_CASE("ffmpeg: a turned HDR frame comes back upright and SDR, and says so") {
    const bool is_one_call = GENERATE(false, true);
    const Stream stream{context()};
    const AvFrame decoded = hdr_frame();
    new_display_matrix(*decoded, 90);
    REQUIRE(av_frame_get_buffer(decoded.get(), 0) == 0);
    const Frame source{context(), ffmpeg::describe(*decoded, {.peak_nits = 1000.0F})};
    fill(stream, source, Color::codes(64, 512, 512));
    fill(stream, source.crop({0, 0, 32, 32}), Color::codes(573, 512, 512));

    const Frame shown{context(), {Format::rgb24, 4, 8}};
    resize(stream, source, shown);
    const AvFrame result = result_for(shown.desc(), *decoded, is_one_call);
    REQUIRE(av_frame_get_buffer(result.get(), 0) == 0);
    download(stream, shown, ffmpeg::view(*result));
    CHECK(std::abs(result->data[0][9] - 229) <= 1);
    CHECK(result->data[0][7 * result->linesize[0]] == 0);
    CHECK(result->color_trc == AVCOL_TRC_IEC61966_2_1);
    CHECK(kinds_in(*result) == "captions ");
}

TEST_CASE("ffmpeg: tags are written back as they came") {
    const AvFrame decoded = av_frame(AV_PIX_FMT_YUV420P);
    decoded->colorspace = AVCOL_SPC_BT470BG;
    decoded->color_trc = GENERATE(AVCOL_TRC_SMPTE170M, AVCOL_TRC_LOG);
    decoded->color_primaries = AVCOL_PRI_FILM;
    const FrameDesc desc = ffmpeg::describe(*decoded);
    CHECK((desc.matrix == Matrix::bt601 && desc.primaries == Primaries::unspecified));
    const AvFrame result = av_frame();
    ffmpeg::set_description(*result, desc.resized(8, 8));
    CHECK(result->colorspace == AVCOL_SPC_BT470BG);
    CHECK((result->color_trc == decoded->color_trc && result->color_primaries == AVCOL_PRI_FILM));

    ffmpeg::set_description(*result, {Format::nv12, 8, 8, 1, Matrix::bt601});
    CHECK((result->colorspace == AVCOL_SPC_SMPTE170M && result->color_trc == decoded->color_trc));
}

TEST_CASE("ffmpeg: a result's pixel aspect keeps the picture's shape") {
    const AvFrame decoded = av_frame(AV_PIX_FMT_NV12, 720, 576);
    const auto sized = [](int width, int height) { return FrameDesc{Format::nv12, width, height}; };
    CHECK(ffmpeg::pixel_aspect(*decoded) == 1);
    CHECK(aspect_of(resized(sized(64, 64), *decoded)) == std::pair{0, 1});

    decoded->sample_aspect_ratio = {64, 45};
    const double aspect = ffmpeg::pixel_aspect(*decoded);
    CHECK(aspect == 64.0 / 45);
    CHECK(aspect_of(in_two_steps(sized(360, 288), *decoded)) == std::pair{64, 45});
    CHECK(aspect_of(resized(sized(360, 288), *decoded)) == std::pair{64, 45});
    CHECK(aspect_of(resized(sized(640, 360), *decoded)) == std::pair{1, 1});
    CHECK(aspect_of(resized(sized(480, 360), *decoded)) == std::pair{4, 3});
    CHECK(aspect_of(resized(sized(320, 360), *decoded, {.crop = Rect{0, 0, 360, 576}})) ==
          std::pair{1, 1});
    CHECK(aspect_of(resized(sized(64, 64), *decoded, {.fit = Fit::cover})) == std::pair{64, 45});
    CHECK(aspect_of(resized(sized(64, 64), *decoded,
                            {.fit = Fit::letterbox, .pixel_aspect = aspect})) == std::pair{1, 1});

    new_display_matrix(*decoded, 90);
    CHECK(aspect_of(in_two_steps(sized(576, 720), *decoded)) == std::pair{45, 64});
    CHECK(aspect_of(resized(sized(576, 720), *decoded)) == std::pair{45, 64});
    CHECK(aspect_of(resized(sized(360, 640), *decoded)) == std::pair{1, 1});
    CHECK(aspect_of(resized(ffmpeg::describe(*decoded), *decoded)) == std::pair{64, 45});
}

TEST_CASE("ffmpeg: the scan travels") {
    const AvFrame decoded = av_frame(AV_PIX_FMT_NV12);
    CHECK_FALSE(ffmpeg::first_field(*decoded));
    flag_bottom_first(*decoded);
    CHECK(ffmpeg::first_field(*decoded) == Field::bottom);
    const FrameDesc desc = ffmpeg::describe(*decoded);
    CHECK(desc.scan == Scan::bottom_first);
    const auto written = [&](const FrameDesc& result) {
        return ffmpeg::describe(*in_two_steps(result, *decoded)).scan;
    };
    for (const Scan scan : {Scan::progressive, Scan::top_first, Scan::bottom_first}) {
        CHECK(written(desc.with_tags({.scan = scan})) == scan);
    }
    CHECK(written(desc.with_tags({.scan = Scan::interlaced})) == Scan::bottom_first);

    // This is how FFmpeg's decoder gives a PNG in Adam7 order.
    decoded->format = AV_PIX_FMT_RGBA;
    decoded->pict_type = AV_PICTURE_TYPE_I;
    CHECK(ffmpeg::describe(*decoded).scan == Scan::progressive);
    CHECK(written(desc.with_format(Format::rgba)) == Scan::bottom_first);
}

TEST_CASE("ffmpeg: only a picture file's RGB can have a limited range") {
    const auto range_of = [](AVPixelFormat format, AVColorSpace matrix) {
        const AvFrame decoded = av_frame(format);
        decoded->colorspace = matrix;
        decoded->color_range = AVCOL_RANGE_MPEG;
        return ffmpeg::describe(*decoded).effective_range();
    };
    CHECK(range_of(AV_PIX_FMT_RGB24, AVCOL_SPC_RGB) == Range::limited);
    CHECK(range_of(AV_PIX_FMT_RGB24, AVCOL_SPC_BT709) == Range::full);
    CHECK(range_of(AV_PIX_FMT_GBRP, AVCOL_SPC_RGB) == Range::full);
}

TEST_CASE("ffmpeg: the orientation travels") {
    using enum Orientation;
    const auto [angle, turned, mirrored] =
        GENERATE(table<int, Orientation, Orientation>({{0, upright, flip_horizontal},
                                                       {90, rotate_90, transpose},
                                                       {180, rotate_180, flip_vertical},
                                                       {270, rotate_270, transverse}}));
    const AvFrame decoded = av_frame(AV_PIX_FMT_NV12);
    std::int32_t* matrix = new_display_matrix(*decoded, angle);
    CHECK(ffmpeg::describe(*decoded).orientation == turned);
    av_display_matrix_flip(matrix, 1, 0);
    const FrameDesc desc = ffmpeg::describe(*decoded);
    CHECK(desc.orientation == mirrored);

    const AvFrame fresh = av_frame();
    ffmpeg::set_description(*fresh, desc);
    const auto* written = av_frame_get_side_data(fresh.get(), AV_FRAME_DATA_DISPLAYMATRIX);
    CHECK(std::memcmp(written->data, matrix, 36) == 0);
    CHECK(kinds_in(*in_two_steps(desc.upright(), *decoded)).empty());
}

#endif
