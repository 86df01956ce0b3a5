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

std::function<Event(std::span<const Rect>)> own_call(const Stream& stream, const Case& work,
                                                     const Frame& frame) {
    if (work.kind == Kind::blurred_rects) {
        return [=](std::span<const Rect> boxes) {
            return blur_rects(stream, frame, boxes, work.blur);
        };
    }
    if (work.kind == Kind::outlines) {
        const DrawItem model{{}, Color::rgb(0, 1, 0), outline_thickness};
        return
            [=, items = std::vector(boxes_per_call, model)](std::span<const Rect> boxes) mutable {
                for (std::size_t i = 0; i < boxes.size(); ++i) {
                    items[i].rect = boxes[i];
                }
                return draw(stream, frame, items);
            };
    }
    const Tensor tensor{stream.context(),
                        {work.destination.width, work.destination.height, boxes_per_call}};
    return [=, items = std::vector<TensorItem>(boxes_per_call, {frame})](
               std::span<const Rect> boxes) mutable {
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            if (work.kind == Kind::faces) {
                items[i].matrix = face_matrix(work, boxes[i]);
            } else {
                items[i].box = boxes[i];
            }
        }
        return to_tensor(stream, items, tensor, {work.filter.filter, work.filter.antialias}).done;
    };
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
    Row row{work.name, "", 0, {}, {}};
    const auto ours = [&row, call = own_call(stream, work, frame)](std::span<const Rect> boxes) {
        row.kernel = call(boxes).kernel();
    };
    std::vector contenders{contender({ours, [&] { stream.finish(); }})};
    for (const Peer& peer : settings.peers ? peers_for(context.device()) : std::vector<Peer>{}) {
        const BoxCalls made = peer.boxes != nullptr ? peer.boxes(work, picture, boxes_per_call,
                                                                 context.device().compute_units)
                                                    : BoxCalls{};
        if (made.call) {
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
