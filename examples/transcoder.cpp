// transcoder INPUT LOGO PREFIX: makes a ladder of three sizes, PREFIX720.mp4 to PREFIX360.mp4, in
// upright BT.709 with a logo. Interlaced video gives a picture for each field. The sound is left
// out, and the frame rate is taken as constant.

#include <clframe/clframe.hpp>
#include <clframe/interop/ffmpeg.hpp>

#include "video_files.hpp"

#include <iostream>

namespace {

using namespace clframe;

constexpr std::array heights{720, 480, 360};

/// The tags of a destination decide what resize() does, so it turns and maps tones to reach these.
std::vector<FrameDesc> ladder_for(const FrameDesc& source, double pixel_aspect) {
    std::vector<FrameDesc> ladder;
    for (const int height : heights) {
        const FrameDesc size =
            fitted_within(source, height * 16 / 9, height, pixel_aspect).upright();
        ladder.push_back({.format = Format::yuv420p,
                          .width = size.width,
                          .height = size.height,
                          .transfer = Transfer::bt709,
                          .primaries = Primaries::bt709});
    }
    return ladder;
}

/// From a decoded frame to the pictures of the ladder.
struct Steps {
    Frame logo;
    double pixel_aspect = 1;
    std::optional<Frame> progressive{};

    void operator()(const PipelineFrame& frame) {
        const Stream& stream = frame.stream;
        Frame source = frame.source;
        // resize() alone would take the first field, and so lose half of the motion.
        if (is_interlaced(source.desc().scan)) {
            if (!progressive || progressive->desc() != deinterlaced(source.desc())) {
                progressive.emplace(stream.context(), deinterlaced(source.desc()));
            }
            deinterlace(stream, source, frame.neighbors(), *progressive,
                        {.second_field = frame.result == 1});
            source = *progressive;
        }

        // The largest size is made first, so that the other steps have fewer pixels to work on. If
        // the input changes its shape in mid-stream, it is letterboxed.
        const Frame& largest = frame.destinations[0];
        resize(stream, source, largest, {.fit = Fit::letterbox, .pixel_aspect = pixel_aspect});
        overlay(stream, largest, {.frame = logo, .x = 24, .y = 24, .opacity = 0.8});
        resize(stream, std::vector(2, largest), std::span{frame.destinations}.subspan(1));
    }
};

/// Over the pipeline's memory, which the encoder copies.
std::shared_ptr<AVFrame> av_frame_of(const ConstHostView& picture) {
    auto frame = video::owned(av_frame_alloc(), av_frame_free);
    ffmpeg::set_description(*frame, picture.desc);
    frame->sample_aspect_ratio = {1, 1};
    for (std::size_t i = 0; i < picture.planes.size(); ++i) {
        frame->data[i] = static_cast<std::uint8_t*>(const_cast<void*>(picture.planes[i].data));
        frame->linesize[i] = static_cast<int>(picture.planes[i].pitch_bytes);
    }
    return frame;
}

const AVFrame& first_frame(video::Decoder& decoder) {
    const AVFrame* frame = decoder.next();
    return frame != nullptr ? *frame : throw std::runtime_error{"a file has no picture"};
}

Frame load_picture(const Context& context, const char* path) {
    video::Decoder decoder{path};
    const ConstHostView pixels = ffmpeg::view(first_frame(decoder));
    Frame picture{context, pixels.desc};
    upload(Stream{context}, pixels, picture).wait();
    return picture;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "Give a video, a logo, and the start of the outputs' names\n";
        return 2;
    }
    video::Decoder input{argv[1]};
    const AVFrame* decoded = &first_frame(input);
    const FrameDesc source = ffmpeg::describe(*decoded);
    const Context context;
    const Steps steps{load_picture(context, argv[2]), ffmpeg::pixel_aspect(*decoded)};
    const std::vector<FrameDesc> ladder = ladder_for(source, steps.pixel_aspect);
    const PipelineOptions options = is_interlaced(source.scan)
                                        ? PipelineOptions{.earlier = 1, .later = 1, .results = 2}
                                        : PipelineOptions{};

    std::vector<video::Encoder> encoders;
    encoders.reserve(heights.size());
    for (std::size_t i = 0; i < heights.size(); ++i) {
        encoders.emplace_back(argv[3] + std::to_string(heights[i]) + ".mp4",
                              *av_frame_of({ladder[i]}),
                              av_mul_q(input.frame_rate(), {options.results, 1}));
    }
    const auto encode = [&](const PipelineOutput& output) {
        encoders[output.destination].write(av_frame_of(output.picture).get());
    };

    Pipeline pipeline{context, source, ladder, steps, encode, options};
    for (; decoded != nullptr; decoded = input.next()) {
        const ConstHostView pixels = ffmpeg::view(*decoded);
        pipeline.change_source(pixels.desc);
        pipeline.submit(pixels);
    }
    pipeline.finish();
    for (video::Encoder& encoder : encoders) {
        encoder.write(nullptr);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
