#include "bench/peers.hpp"
#include "bench/zimg_graph.hpp"

namespace bench {

std::optional<Offer> offer_zimg(const Case& work) {
    if (work.kind != Kind::resize || !work.filter.antialias ||
        work.source.format != work.destination.format ||
        format_info(work.source.format).family != clframe::Family::yuv) {
        return std::nullopt;
    }
    const Case own = planar(work);
    return Offer{
        own, own.source == work.source ? "" : "planar chroma", on_threads([own]() -> HostCall {
            const auto graph = std::make_shared<ZimgGraph>(own.source, own.destination, own.filter);
            return [graph](const auto& from, const auto& to) { graph->run(from, to, 0); };
        })};
}

} // namespace bench
