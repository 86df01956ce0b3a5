#pragma once

// Decoding and encoding with libavcodec, for the examples. Nothing here is particular to clframe.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

namespace video {

/// Throws for an error. Returns false if the call has nothing to give, for now or for good.
inline bool check(int status) {
    if (status < 0 && status != AVERROR(EAGAIN) && status != AVERROR_EOF) {
        std::array<char, AV_ERROR_MAX_STRING_SIZE> message{};
        throw std::runtime_error{av_make_error_string(message.data(), message.size(), status)};
    }
    return status >= 0;
}

template <typename Object>
std::shared_ptr<Object> owned(Object* object, void (*release)(Object**)) {
    return {object, [release](Object* kept) { release(&kept); }};
}

class Decoder {
public:
    explicit Decoder(const char* path) {
        AVFormatContext* opened = nullptr;
        if (!check(avformat_open_input(&opened, path, nullptr, nullptr))) {
            throw std::runtime_error{"the file ends too soon"};
        }
        file_ = owned(opened, avformat_close_input);
        check(avformat_find_stream_info(opened, nullptr));
        const AVCodec* codec = nullptr;
        check(stream_ = av_find_best_stream(opened, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0));
        codec_ = owned(avcodec_alloc_context3(codec), avcodec_free_context);
        check(avcodec_parameters_to_context(codec_.get(), opened->streams[stream_]->codecpar));
        check(avcodec_open2(codec_.get(), codec, nullptr));
    }

    [[nodiscard]] AVRational frame_rate() const {
        return av_guess_frame_rate(file_.get(), file_->streams[stream_], nullptr);
    }

    /// Valid until the next call. Null after the last frame.
    const AVFrame* next() {
        for (bool more = true; !check(avcodec_receive_frame(codec_.get(), frame_.get()));) {
            if (!more) {
                return nullptr;
            }
            more = check(av_read_frame(file_.get(), packet_.get()));
            if (!more || packet_->stream_index == stream_) {
                check(avcodec_send_packet(codec_.get(), more ? packet_.get() : nullptr));
            }
            av_packet_unref(packet_.get());
        }
        add_container_data();
        return frame_.get();
    }

private:
    /// Gives the frame the container's orientation and peak, as FFmpeg itself does from 6.1 on.
    void add_container_data() {
#if LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 16, 100)
        for (const auto& [in_stream, in_frame] :
             {std::pair{AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX},
              {AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL},
              {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA}}) {
            std::size_t size = 0;
            const auto* bytes = av_stream_get_side_data(file_->streams[stream_], in_stream, &size);
            if (bytes != nullptr && av_frame_get_side_data(frame_.get(), in_frame) == nullptr) {
                const AVFrameSideData* added = av_frame_new_side_data(frame_.get(), in_frame, size);
                std::copy_n(bytes, size, added != nullptr ? added->data : throw std::bad_alloc{});
            }
        }
#endif
    }

    std::shared_ptr<AVFormatContext> file_;
    std::shared_ptr<AVCodecContext> codec_;
    std::shared_ptr<AVPacket> packet_ = owned(av_packet_alloc(), av_packet_free);
    std::shared_ptr<AVFrame> frame_ = owned(av_frame_alloc(), av_frame_free);
    int stream_ = 0;
};

/// Writes a file with its container's usual codec, in the format and with the tags of `model`.
class Encoder {
public:
    Encoder(const std::string& path, const AVFrame& model, AVRational frame_rate) {
        AVFormatContext* made = nullptr;
        check(avformat_alloc_output_context2(&made, nullptr, nullptr, path.c_str()));
        file_ = {made, [](AVFormatContext* kept) {
                     avio_closep(&kept->pb);
                     avformat_free_context(kept);
                 }};
        const AVCodec* codec = avcodec_find_encoder(made->oformat->video_codec);
        codec_ = owned(avcodec_alloc_context3(codec), avcodec_free_context);
        codec_->pix_fmt = static_cast<AVPixelFormat>(model.format);
        codec_->width = model.width;
        codec_->height = model.height;
        codec_->sample_aspect_ratio = model.sample_aspect_ratio;
        codec_->colorspace = model.colorspace;
        codec_->color_range = model.color_range;
        codec_->color_trc = model.color_trc;
        codec_->color_primaries = model.color_primaries;
        codec_->chroma_sample_location = model.chroma_location;
        codec_->framerate = frame_rate;
        codec_->time_base = av_inv_q(frame_rate);
        codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
        check(avcodec_open2(codec_.get(), codec, nullptr));
        AVStream* stream = avformat_new_stream(made, nullptr);
        stream->sample_aspect_ratio = model.sample_aspect_ratio;
        stream->time_base = codec_->time_base;
        check(avcodec_parameters_from_context(stream->codecpar, codec_.get()));
        check(avio_open(&made->pb, path.c_str(), AVIO_FLAG_WRITE));
        check(avformat_write_header(made, nullptr));
    }

    /// Null ends the file.
    void write(AVFrame* frame) {
        if (frame != nullptr) {
            frame->pts = frames_++;
        }
        check(avcodec_send_frame(codec_.get(), frame));
        while (check(avcodec_receive_packet(codec_.get(), packet_.get()))) {
            packet_->duration = 1;
            av_packet_rescale_ts(packet_.get(), codec_->time_base, file_->streams[0]->time_base);
            check(av_interleaved_write_frame(file_.get(), packet_.get()));
        }
        if (frame == nullptr) {
            check(av_write_trailer(file_.get()));
        }
    }

private:
    std::shared_ptr<AVFormatContext> file_;
    std::shared_ptr<AVCodecContext> codec_;
    std::shared_ptr<AVPacket> packet_ = owned(av_packet_alloc(), av_packet_free);
    std::int64_t frames_ = 0;
};

} // namespace video
