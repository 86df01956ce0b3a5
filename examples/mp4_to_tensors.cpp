// Decodes a video with libavcodec, and makes batches of letterboxed tensors for a model. Their
// pictures are upright, progressive and SDR, whatever the video is.

#include <clframe/clframe.hpp>
#include <clframe/interop/ffmpeg.hpp>

#include "video_files.hpp"

#include <iostream>

int main(int argc, char** argv) try {
    using namespace clframe;
    if (argc != 2) {
        std::cerr << "Give the path of a video\n";
        return 2;
    }
    constexpr int side = 224;
    constexpr int slots = 8;
    const Context context;
    const Stream stream{context};
    const Tensor batch{context, {.width = side, .height = side, .count = slots}};
    std::vector<float> values(std::size_t{slots} * 3 * side * side);
    int filled = 0;

    // A model would take the batch here.
    const auto deliver = [&] {
        download(stream, batch.slots(0, filled), std::as_writable_bytes(std::span{values}));
        std::cout << filled << " frames; the middle of the first has red "
                  << values[side * side / 2 + side / 2] << '\n';
        filled = 0;
    };

    std::optional<Frame> picture;
    video::Decoder decoder{argv[1]};
    while (const AVFrame* decoded = decoder.next()) {
        const ConstHostView pixels = ffmpeg::view(*decoded);
        if (!picture || picture->desc() != pixels.desc) {
            picture.emplace(context, pixels.desc);
        }
        upload(stream, pixels, *picture);
        const TensorItem item{.frame = *picture, .pixel_aspect = ffmpeg::pixel_aspect(*decoded)};
        to_tensor(stream, {&item, 1}, batch[filled],
                  {.filter = Filter::bilinear, .fit = Fit::letterbox, .pad = 114});
        if (++filled == slots) {
            deliver();
        }
    }
    if (filled > 0) {
        deliver();
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
