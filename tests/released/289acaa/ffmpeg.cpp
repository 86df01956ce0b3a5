// What interop.md shows of FFmpeg, on an anamorphic and interlaced frame that lies on its side.

#include "expect.hpp"

#include <clframe/interop/ffmpeg.hpp>

extern "C" {
#include <libavutil/display.h>
}

int main() {
    const Context context;
    const Stream stream{context};
    AVFrame* decoded = av_frame_alloc();
    ffmpeg::set_description(*decoded, {Format::gray, 4, 4});
    av_frame_get_buffer(decoded, 0);
    for (int y = 0; y < 4; ++y) {
        std::ranges::copy(std::array{0, 40, 80, 200}, decoded->data[0] + y * decoded->linesize[0]);
    }
    decoded->pts = 42;
    decoded->color_trc = AVCOL_TRC_SMPTE170M;
    decoded->sample_aspect_ratio = {3, 2};
#ifdef AV_FRAME_FLAG_INTERLACED
    decoded->flags |= AV_FRAME_FLAG_INTERLACED;
#else
    decoded->interlaced_frame = 1;
#endif
    const AVFrameSideData* matrix = av_frame_new_side_data(decoded, AV_FRAME_DATA_DISPLAYMATRIX, 36);
    av_display_rotation_set(reinterpret_cast<std::int32_t*>(matrix->data), 90);
    EXPECT(ffmpeg::pixel_aspect(*decoded) == 1.5);

    const Frame source{context, ffmpeg::describe(*decoded)};
    const Frame destination{context, source.desc().resized(2, 2)};
    upload(stream, ffmpeg::view(*decoded), source);
    resize(stream, source, destination, {.filter = Filter::area});

    AVFrame* scaled = av_frame_alloc();
    av_frame_copy_props(scaled, decoded);
    ffmpeg::set_description(*scaled, destination.desc());
    av_frame_get_buffer(scaled, 0);
    download(stream, destination, ffmpeg::view(*scaled));
    EXPECT(scaled->data[0][1] == 140 && scaled->pts == 42 && scaled->color_trc == AVCOL_TRC_SMPTE170M);
    EXPECT(ffmpeg::pixel_aspect(*scaled) == 1.5 && ffmpeg::first_field(*scaled) == Field::bottom);

    const Frame progressive{context, deinterlaced(destination.desc())};
    deinterlace(stream, destination, {}, progressive, {*ffmpeg::first_field(*decoded)});
    const Frame upright{context, {Format::gray, 2, 2}};
    convert(stream, progressive, upright);
    EXPECT(holds(stream, upright, {20, 20, 140, 140}));

    av_frame_free(&scaled);
    av_frame_free(&decoded);
    return failures != 0;
}
