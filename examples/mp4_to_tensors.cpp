// Decodes a video with libavcodec, and makes batches of letterboxed tensors for a model.

#include <clframe/clframe.hpp>
#include <clframe/interop/ffmpeg.hpp>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <iostream>

namespace {

int checked(int status) {
    if (status < 0 && status != AVERROR(EAGAIN) && status != AVERROR_EOF) {
        std::array<char, AV_ERROR_MAX_STRING_SIZE> message{};
        throw std::runtime_error{av_make_error_string(message.data(), message.size(), status)};
    }
    return status;
}

template <typename Object>
std::shared_ptr<Object> owned(Object* object, void (*release)(Object**)) {
    return {object, [release](Object* kept) { release(&kept); }};
}

void decode(const char* path, const std::function<void(const AVFrame&)>& take) {
    AVFormatContext* opened = nullptr;
    if (checked(avformat_open_input(&opened, path, nullptr, nullptr)) != 0) {
        throw std::runtime_error{"the file ends too soon"};
    }
    const auto file = owned(opened, avformat_close_input);
    checked(avformat_find_stream_info(opened, nullptr));
    const AVCodec* codec = nullptr;
    const int video = checked(av_find_best_stream(opened, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0));
    const auto decoder = owned(avcodec_alloc_context3(codec), avcodec_free_context);
    checked(avcodec_parameters_to_context(decoder.get(), opened->streams[video]->codecpar));
    checked(avcodec_open2(decoder.get(), codec, nullptr));

    const auto packet = owned(av_packet_alloc(), av_packet_free);
    const auto frame = owned(av_frame_alloc(), av_frame_free);
    for (bool more = true; more; av_packet_unref(packet.get())) {
        more = checked(av_read_frame(opened, packet.get())) == 0;
        if (!more || packet->stream_index == video) {
            checked(avcodec_send_packet(decoder.get(), more ? packet.get() : nullptr));
        }
        while (checked(avcodec_receive_frame(decoder.get(), frame.get())) == 0) {
            take(*frame);
        }
    }
}

} // namespace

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
    decode(argv[1], [&](const AVFrame& decoded) {
        const ConstHostView pixels = ffmpeg::view(decoded);
        if (!picture || picture->desc() != pixels.desc) {
            picture.emplace(context, pixels.desc);
        }
        upload(stream, pixels, *picture);
        to_tensor(stream, *picture, batch[filled],
                  {.filter = Filter::bilinear, .fit = Fit::letterbox, .pad = 114});
        if (++filled == slots) {
            deliver();
        }
    });
    if (filled > 0) {
        deliver();
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
