#include "bench/measure.hpp"
#include "bench/peers.hpp"
#include "bench/zimg_graph.hpp"

namespace bench {

Pass prepare_zimg(const PeerWork& job) {
    if (!job.work.resize->antialias || format_info(job.work.source.format).plane_count != 3) {
        return {};
    }
    std::vector<std::shared_ptr<ZimgGraph>> graphs(static_cast<std::size_t>(job.threads));
    for (auto& graph : graphs) {
        graph =
            std::make_shared<ZimgGraph>(job.work.source, job.work.destination, *job.work.resize);
    }
    return [job, graphs] {
        in_parallel(job.threads, job.source.desc.count, [&](int thread, int picture) {
            graphs[static_cast<std::size_t>(thread)]->run(job.source, job.destination, picture);
        });
    };
}

} // namespace bench
