// Boxes that are new in each call, as a detector delivers them.

#include <clframe/clframe.hpp>

#include "bench/peers.hpp"
#include "bench/pictures.hpp"
#include "bench/runner.hpp"

#include <random>

namespace bench {
namespace {

using namespace clframe;

constexpr int boxes_per_call = 100;

/// The calls of a pass have more boxes between them than a stream remembers.
std::vector<std::vector<Rect>> random_calls(const FrameDesc& frame, int calls) {
    std::mt19937 random{frame.packed_bytes()};
    std::uniform_int_distribution side{32, 512};
    std::vector<std::vector<Rect>> all(static_cast<std::size_t>(calls));
    for (std::vector<Rect>& call : all) {
        for (int i = 0; i < boxes_per_call; ++i) {
            const int width = side(random);
            const int height = side(random);
            call.push_back({std::uniform_int_distribution{0, frame.width - width}(random),
                            std::uniform_int_distribution{0, frame.height - height}(random), width,
                            height});
        }
    }
    return all;
}

} // namespace

Row run_boxes(const Context& context, const Case& work, const Settings& settings) {
    const auto calls = random_calls(work.source, 72);
    const int calls_per_pass = context.device().type == DeviceType::cpu ? 2 : 24;
    const auto contender = [&](const BoxCalls& made) {
        return Contender{[&calls, calls_per_pass, made, next = std::size_t{0}]() mutable {
                             for (int i = 0; i < calls_per_pass; ++i) {
                                 made.call(calls[next++ % calls.size()]);
                             }
                             made.finish();
                         },
                         calls_per_pass * boxes_per_call};
    };

    const Stream stream{context, {.timings = false}};
    const HostFrame picture = noise(work.source);
    const Frame frame{context, work.source};
    upload(stream, picture, frame);
    const Tensor tensor{context, {work.destination.width, work.destination.height, boxes_per_call}};
    std::vector<TensorItem> items(boxes_per_call, {frame});
    const TensorOptions options{work.filter.filter, work.filter.antialias};
    Row row{work.name, "", 0, {}, {}};
    const auto ours = [&](std::span<const Rect> boxes) {
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            items[i].box = boxes[i];
        }
        row.kernel = to_tensor(stream, items, tensor, options).done.kernel();
    };
    std::vector contenders{contender({ours, [&] { stream.finish(); }})};
    for (const Peer& peer : settings.peers ? peers_for(context.device()) : std::vector<Peer>{}) {
        if (peer.boxes != nullptr) {
            const BoxCalls made =
                peer.boxes(work, picture, boxes_per_call, context.device().compute_units);
            contenders.push_back(contender(made));
            row.peers.push_back({peer.name, made.note, {}});
        }
    }
    const std::vector<Time> times = measure(contenders, settings.seconds);
    row.time = times[0];
    for (std::size_t i = 0; i < row.peers.size(); ++i) {
        row.peers[i].time = times[1 + i];
    }
    return row;
}

} // namespace bench
