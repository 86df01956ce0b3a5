#include <clframe/interop/ffmpeg.hpp>

#include "bench/peers.hpp"

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

#include <fmt/format.h>

#include <fstream>
#include <set>

#include <unistd.h>

namespace bench {
namespace {

using namespace clframe;
using AvFrame = std::shared_ptr<AVFrame>;

void check(int status, std::string_view call) {
    if (status < 0) {
        throw std::runtime_error{fmt::format("FFmpeg: {} failed with {}", call, status)};
    }
}

AvFrame empty_frame() {
    return {av_frame_alloc(), [](AVFrame* owned) { av_frame_free(&owned); }};
}

/// Over the view's own memory.
AvFrame borrowing(const HostView& view) {
    AvFrame frame = empty_frame();
    ffmpeg::set_description(*frame, view.desc);
    for (std::size_t plane = 0; plane < view.planes.size(); ++plane) {
        frame->data[plane] = plane_of(view, plane);
        frame->linesize[plane] = pitch_of(view, plane);
    }
    frame->buf[0] = av_buffer_create(
        frame->data[0], 1, [](void*, std::uint8_t*) {}, nullptr, 0);
    return frame;
}

std::string buffer(std::string_view name, const FrameDesc& desc) {
    return fmt::format("buffer@{}=video_size={}x{}:pix_fmt={}:time_base=1/25", name, desc.width,
                       desc.height, to_string(desc.format));
}

/// A chain of filters, for one thread.
class Filters {
public:
    /// `inputs` are the other sources that the chain names, each followed by a semicolon.
    Filters(const Case& work, const std::string& chain, const std::string& inputs = "") {
        const std::string text =
            fmt::format("{}{},{},format={},buffersink@out", inputs, buffer("in", work.source),
                        chain, to_string(work.destination.format));
        graph_->nb_threads = 1;
        check(avfilter_graph_parse_ptr(graph_.get(), text.c_str(), nullptr, nullptr, nullptr),
              text);
        check(avfilter_graph_config(graph_.get(), nullptr), text);
    }

    /// Results stay in FFmpeg's frames, but for the first for each destination, which is checked.
    void operator()(const HostView& from, const HostView& to) {
        const AvFrame result = empty_frame();
        int status = AVERROR(EAGAIN);
        // A filter that looks ahead takes more frames before its first result.
        for (; status == AVERROR(EAGAIN); ++frames_) {
            feed("buffer@in", from);
            feed("buffer@under", to);
            status = av_buffersink_get_frame(
                avfilter_graph_get_filter(graph_.get(), "buffersink@out"), result.get());
        }
        check(status, "av_buffersink_get_frame");
        if (result->data[0] != to.planes[0].data && written_.insert(to.planes[0].data).second) {
            check(av_frame_copy(borrowing(to).get(), result.get()), "av_frame_copy");
        }
    }

private:
    /// The graph gets the only reference, so that a filter may work in place.
    void feed(const char* name, const HostView& picture) const {
        if (AVFilterContext* input = avfilter_graph_get_filter(graph_.get(), name)) {
            const AvFrame frame = borrowing(picture);
            frame->pts = frames_;
            check(av_buffersrc_add_frame(input, frame.get()), "av_buffersrc_add_frame");
        }
    }

    std::shared_ptr<AVFilterGraph> graph_{
        avfilter_graph_alloc(), [](AVFilterGraph* owned) { avfilter_graph_free(&owned); }};
    std::set<const void*> written_;
    std::int64_t frames_ = 0;
};

/// lut3d reads only files.
Filters with_lut(const Case& work) {
    const auto path =
        std::filesystem::temp_directory_path() / fmt::format("clframe-bench-{}.cube", getpid());
    const std::vector<float> values = work.filter.light.lut->values();
    std::string text = fmt::format("LUT_3D_SIZE {}\n", work.filter.light.lut->points());
    for (std::size_t i = 0; i < values.size(); i += 3) {
        text += fmt::format("{} {} {}\n", values[i], values[i + 1], values[i + 2]);
    }
    std::ofstream{path} << text;
    Filters filters{
        work, fmt::format("zscale,format=gbrp,lut3d='{}',zscale=m=bt709:r=tv", path.string())};
    std::filesystem::remove(path);
    return filters;
}

Offer filtered(const Case& work, std::string note, const std::string& chain) {
    return {work, std::move(note), on_threads([work, chain] { return Filters{work, chain}; })};
}

} // namespace

std::optional<Offer> offer_avfilter(const Case& work) {
    const LightOptions& light = work.filter.light;
    const Case own = planar(work);
    const std::string size =
        fmt::format("w={}:h={}:f=bicubic", own.destination.width, own.destination.height);
    const std::string chroma = own.destination == work.destination ? "" : "planar chroma";
    if (work.kind == Kind::overlay) {
        const std::string chain =
            fmt::format("null[layer];[under][layer]overlay=format={}",
                        own.destination.format == Format::rgba ? "rgb" : "yuv420");
        const std::string under = buffer("under", own.destination) + "[under];";
        // Its result depends on what it finds, so it cannot be checked.
        return Offer{own, chroma, on_threads([=] { return Filters{own, chain, under}; }), false};
    }
    if (work.kind == Kind::deinterlace) {
        Offer offer = filtered(own, chroma, "bwdif=send_frame");
        offer.is_alike = false;
        return offer;
    }
    if (light.lut != nullptr) {
        return Offer{own, "planar chroma", on_threads([own] { return with_lut(own); })};
    }
    if (clframe::is_hdr(work.source.transfer)) {
        Offer offer =
            filtered(own, "planar chroma, Hable's curve",
                     fmt::format("zscale={}:t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,"
                                 "tonemap=hable:desat=0,zscale=t=bt709:m=bt709:r=tv",
                                 size));
        offer.is_alike = false;
        return offer;
    }
    if (light.linear_light) {
        return filtered(own, "",
                        fmt::format("zscale=t=linear:pin=bt709:p=bt709,format=gbrpf32le,zscale={},"
                                    "zscale=t=iec61966-2-1,format=gbrp",
                                    size));
    }
    return light.dither ? std::optional{filtered(own, "planar chroma", "zscale=d=random")}
                        : std::nullopt;
}

} // namespace bench
