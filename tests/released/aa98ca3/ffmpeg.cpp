// The adapters for FFmpeg's frames.

#include "expect.hpp"

#include <clframe/interop/ffmpeg.hpp>
#include <clframe/interop/ffmpeg_opencl.hpp>

#include <utility>

namespace frozen {
using namespace clframe;

const FrameDesc tagged{Format::yuv420p, 2, 2, 1, Matrix::bt2020, Range::full, Siting::topleft};
const Bytes samples{1, 2, 3, 4, 5, 6};

void in_host_memory(AVFrame& frame) {
    ffmpeg::set_description(frame, tagged);
    EXPECT(frame.format == AV_PIX_FMT_YUV420P && frame.width == 2 && frame.colorspace == AVCOL_SPC_BT2020_NCL);
    EXPECT(frame.color_range == AVCOL_RANGE_JPEG && frame.chroma_location == AVCHROMA_LOC_TOPLEFT);
    EXPECT(av_frame_get_buffer(&frame, 0) == 0 && ffmpeg::describe(frame) == tagged);

    const Stream stream{Context{}};
    const HostView writable = ffmpeg::view(frame);
    download(stream, frame_holding(stream, tagged, samples), writable);
    EXPECT(frame.data[0][frame.linesize[0]] == 3 && frame.data[2][0] == 6);
    const Frame back{stream.context(), ffmpeg::describe(frame)};
    const ConstHostView readable = ffmpeg::view(std::as_const(frame));
    upload(stream, readable, back);
    EXPECT(samples_in(stream, back) == samples);
}

void on_the_device(const AVFrame& host) {
    AVBufferRef* device = nullptr;
    if (av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_OPENCL, "0.0", nullptr, 0) != 0) {
        std::cout << (failures == 0 ? "TEST SKIPPED: " : "") << "this FFmpeg cannot open an OpenCL device\n";
        return;
    }
    const Context context = ffmpeg::adopt(*device);
    EXPECT(opencl::native(ffmpeg::adopt(*device, {.disk_cache = false})) == opencl::native(context));

    AVBufferRef* pool = av_hwframe_ctx_alloc(device);
    auto& frames = *reinterpret_cast<AVHWFramesContext*>(pool->data);
    frames.format = AV_PIX_FMT_OPENCL;
    frames.sw_format = AV_PIX_FMT_YUV420P;
    frames.width = frames.height = 2;
    AVFrame* surface = av_frame_alloc();
    EXPECT(av_hwframe_ctx_init(pool) == 0 && av_hwframe_get_buffer(pool, surface, 0) == 0);
    EXPECT(av_hwframe_transfer_data(surface, &host, 0) == 0);
    EXPECT(samples_in(Stream{context}, ffmpeg::wrap(context, *surface)) == samples);
    EXPECT_THROWS(InvalidArgument, ffmpeg::wrap(context, host));
    av_frame_free(&surface);
    av_buffer_unref(&pool);
    av_buffer_unref(&device);
}

} // namespace frozen

int main() {
    AVFrame* frame = av_frame_alloc();
    frozen::in_host_memory(*frame);
    frozen::on_the_device(*frame);
    av_frame_free(&frame);
    return frozen::failures != 0;
}
