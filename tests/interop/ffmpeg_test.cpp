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
    CHECK(ffmpeg::describe(*av_frame(AV_PIX_FMT_NV12, 1280, 720)) ==
          FrameDesc{Format::nv12, 1280, 720});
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
    frame->colorspace = AVCOL_SPC_YCGCO;
    CHECK_REFUSED(ffmpeg::describe(*frame), "colorspace is ycgco");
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
    const AvFrame decoded = av_frame(AV_PIX_FMT_P010LE);
    decoded->pts = 42;
    decoded->colorspace = AVCOL_SPC_BT2020_NCL;
    decoded->color_trc = AVCOL_TRC_SMPTE2084;
    decoded->color_primaries = AVCOL_PRI_BT2020;
    CHECK(!ffmpeg::describe(*decoded).peak_nits);
    AVMasteringDisplayMetadata& display =
        *av_mastering_display_metadata_create_side_data(decoded.get());
    display.has_luminance = 1;
    display.max_luminance = {4000, 1};
    AVContentLightMetadata& content = *av_content_light_metadata_create_side_data(decoded.get());
    CHECK(ffmpeg::describe(*decoded).peak_nits == 4000.0F);
    content.MaxCLL = 1200;
    FrameDesc desc = ffmpeg::describe(*decoded);
    CHECK((desc.transfer == Transfer::pq && desc.primaries == Primaries::bt2020));
    CHECK(desc.peak_nits == 1200.0F);

    const AvFrame fresh = av_frame();
    ffmpeg::set_description(*fresh, desc);
    CHECK(same_light(ffmpeg::describe(*fresh), desc));
    // A program that knows nothing of light finds the description that it expects.
    CHECK(desc == FrameDesc{Format::p010le, desc.width, desc.height, 1, Matrix::bt2020});

    const AvFrame mapped = av_frame();
    REQUIRE(av_frame_copy_props(mapped.get(), decoded.get()) == 0);
    desc.transfer = Transfer::bt709;
    desc.primaries = Primaries::bt709;
    ffmpeg::set_description(*mapped, desc);
    CHECK((mapped->color_trc == AVCOL_TRC_BT709 && mapped->color_primaries == AVCOL_PRI_BT709));
    CHECK((mapped->pts == 42 && mapped->nb_side_data == 0 && decoded->nb_side_data == 2));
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

TEST_CASE("ffmpeg: the pixel aspect, the field order and the display rotation") {
    const AvFrame frame = av_frame();
    CHECK(ffmpeg::pixel_aspect(*frame) == 1);
    CHECK_FALSE(ffmpeg::first_field(*frame));
    CHECK(ffmpeg::display_rotation(*frame) == ffmpeg::DisplayRotation{});

    frame->sample_aspect_ratio = {3, 2};
    CHECK(ffmpeg::pixel_aspect(*frame) == 1.5);
#ifdef AV_FRAME_FLAG_INTERLACED
    frame->flags |= AV_FRAME_FLAG_INTERLACED;
#else
    frame->interlaced_frame = 1;
#endif
    CHECK(ffmpeg::first_field(*frame) == Field::bottom);

    auto* matrix = reinterpret_cast<std::int32_t*>(
        av_frame_new_side_data(frame.get(), AV_FRAME_DATA_DISPLAYMATRIX, 36)->data);
    for (const int angle : {0, 90, 180, 270}) {
        av_display_rotation_set(matrix, angle);
        CHECK(ffmpeg::display_rotation(*frame) == ffmpeg::DisplayRotation{false, angle});
        // This flips after the turn, which is to flip first and turn the other way.
        av_display_matrix_flip(matrix, 1, 0);
        CHECK(ffmpeg::display_rotation(*frame) ==
              ffmpeg::DisplayRotation{true, (360 - angle) % 360});
    }
}

#endif
