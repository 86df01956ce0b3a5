// transcoder INPUT LOGO PREFIX: makes a ladder of three sizes, PREFIX720.mp4 to PREFIX360.mp4. It
// deinterlaces, turns and maps tones as the input's tags require, and lays a logo over each size.
// The sound is left out, and the frame rate is taken as constant.

#include <clframe/clframe.hpp>
#include <clframe/interop/ffmpeg.hpp>

#include "video_files.hpp"

#include <iostream>

namespace {

using namespace clframe;

constexpr std::array heights{720, 480, 360};

/// Frames that say nothing of their light are taken for SDR.
ConstHostView pixels_of(const AVFrame& frame) {
    ConstHostView pixels = ffmpeg::view(frame);
    FrameDesc& desc = pixels.desc;
    desc.transfer = desc.transfer == Transfer::unspecified ? Transfer::bt709 : desc.transfer;
    if (desc.primaries == Primaries::unspecified) {
        desc.primaries = is_hdr(desc.transfer) ? Primaries::bt2020 : Primaries::bt709;
    }
    return pixels;
}

/// From a decoded frame to the pictures of the ladder. The first frame's tags decide the steps.
class Steps {
public:
    Steps(const Stream& stream, const AVFrame& first, const AVFrame& logo)
        : first_field_{ffmpeg::first_field(first)}, turn_{ffmpeg::display_rotation(first)},
          logo_{stream.context(), ffmpeg::describe(logo)} {
        upload(stream, ffmpeg::view(logo), logo_);
        const bool is_sideways = turn_.angle % 180 != 0;
        pixel_aspect_ = ffmpeg::pixel_aspect(first);
        const FrameDesc sdr{.format = Format::yuv420p,
                            .width = first.width,
                            .height = first.height,
                            .transfer = Transfer::bt709,
                            .primaries = Primaries::bt709};
        for (const int height : heights) {
            const FrameDesc size = fitted_within(sdr, height * 16 / 9, height, pixel_aspect_);
            ladder.push_back(is_sideways ? size.resized(size.height, size.width) : size);
        }
        const FrameDesc largest =
            fitted_within(sdr, heights[0] * 16 / 9, heights[0], pixel_aspect_);
        pool_.emplace(stream.context(), largest);
    }

    /// Interlaced video gives a picture for each field.
    [[nodiscard]] PipelineOptions options() const {
        return first_field_ ? PipelineOptions{.earlier = 1, .later = 1, .results = 2}
                            : PipelineOptions{};
    }

    void operator()(const PipelineFrame& frame) {
        const Stream& stream = frame.stream;
        Frame source = frame.source;
        if (first_field_) {
            if (!woven_ || woven_->desc() != source.desc()) {
                woven_.emplace(stream.context(), source.desc());
            }
            deinterlace(stream, source, frame.neighbors(), *woven_,
                        {*first_field_, frame.result == 1});
            source = *woven_;
        }

        // The largest size is made first, so that the other steps have fewer pixels to work on. If
        // the input changes its shape in mid-stream, it is letterboxed.
        const bool is_turned = turn_ != ffmpeg::DisplayRotation{};
        const Frame& largest = frame.destinations[0];
        Frame small = is_turned ? pool_->acquire() : largest;
        const bool is_sdr =
            !is_hdr(source.desc().transfer) && source.desc().primaries == Primaries::bt709;
        resize(stream, source, small,
               {.convert_color = true,
                .light = {.map = !is_sdr},
                .fit = Fit::letterbox,
                .pixel_aspect = pixel_aspect_});
        if (turn_.flips) {
            const Frame flipped = pool_->acquire();
            flip(stream, small, flipped, {Axis::horizontal});
            small = flipped;
        }
        if (is_turned) {
            rotate(stream, small, largest, {turn_.angle});
        }

        overlay(stream, largest, {.frame = logo_, .x = 24, .y = 24, .opacity = 0.8});
        resize(stream, std::vector(2, largest), std::span{frame.destinations}.subspan(1));
    }

    std::vector<FrameDesc> ladder;

private:
    std::optional<Field> first_field_;
    ffmpeg::DisplayRotation turn_;
    double pixel_aspect_ = 1;
    Frame logo_;
    std::optional<Frame> woven_;
    std::optional<FramePool> pool_;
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

} // namespace

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "Give a video, a logo, and the start of the outputs' names\n";
        return 2;
    }
    video::Decoder input{argv[1]};
    video::Decoder logo{argv[2]};
    const AVFrame* decoded = &first_frame(input);
    const Context context;
    Steps steps{Stream{context}, *decoded, first_frame(logo)};

    std::vector<video::Encoder> encoders;
    encoders.reserve(heights.size());
    for (std::size_t i = 0; i < heights.size(); ++i) {
        encoders.emplace_back(argv[3] + std::to_string(heights[i]) + ".mp4",
                              *av_frame_of({steps.ladder[i]}),
                              av_mul_q(input.frame_rate(), {steps.options().results, 1}));
    }
    const auto encode = [&](const PipelineOutput& output) {
        encoders[output.destination].write(av_frame_of(output.picture).get());
    };

    Pipeline pipeline{context, pixels_of(*decoded).desc, steps.ladder, std::ref(steps),
                      encode,  steps.options()};
    for (; decoded != nullptr; decoded = input.next()) {
        const ConstHostView pixels = pixels_of(*decoded);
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
