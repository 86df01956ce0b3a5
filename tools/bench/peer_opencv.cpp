#include "bench/measure.hpp"
#include "bench/peers.hpp"

#include <opencv2/imgproc.hpp>

namespace bench {
namespace {

cv::Mat wrap(const clframe::HostView& view, int plane, int picture) {
    const clframe::FormatInfo& info = format_info(view.desc.format);
    const auto index = static_cast<std::size_t>(plane);
    const clframe::PlaneSize size = view.desc.plane_size(plane);
    const int channels = info.components[index].step;
    const int bytes = sample_bytes(info.sample);
    return {size.rows, static_cast<int>(size.row_bytes) / (channels * bytes),
            CV_MAKETYPE(bytes == 1 ? CV_8U : CV_16U, channels), plane_of(view, index, picture)};
}

} // namespace

Pass prepare_opencv(const PeerWork& job) {
    // OpenCV's bicubic and Lanczos do not antialias, which is less work.
    if (job.work.resize->antialias || job.work.source.format != job.work.destination.format) {
        return {};
    }
    // A picture for each thread is quicker than OpenCV's own threads.
    cv::setNumThreads(0);
    return [job] {
        in_parallel(job.threads, job.source.desc.count, [&](int /*thread*/, int picture) {
            for (int plane = 0; plane < format_info(job.source.desc.format).plane_count; ++plane) {
                cv::Mat output = wrap(job.destination, plane, picture);
                cv::resize(wrap(job.source, plane, picture), output, output.size(), 0, 0,
                           cv::INTER_LINEAR);
            }
        });
    };
}

} // namespace bench
