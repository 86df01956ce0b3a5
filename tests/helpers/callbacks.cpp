// Callbacks that hold the last copy of something whose destructor waits for the driver. The
// argument says what. A hang takes the driver's threads with it, so each case needs a process of
// its own.

#include <clframe/clframe.hpp>

#include "../support/gate.hpp"

#include <any>
#include <iostream>
#include <latch>
#include <map>

namespace {

using namespace clframe;

constexpr FrameDesc desc{Format::gray, 64, 64};
constexpr std::ptrdiff_t streams = 8;

Event enqueue(const Stream& stream) {
    return invert(stream, Frame{stream.context(), desc});
}

std::any busy_pipeline(const Stream& stream, const Event& /*event*/) {
    auto pipeline = std::make_shared<Pipeline>(
        stream.context(), desc, desc,
        [](const PipelineFrame& f) { invert(f.stream, f.source, f.destination); },
        [](const PipelineOutput& /*output*/) {});
    pipeline->submit();
    return pipeline;
}

using Make = std::function<std::any(const Stream&, const Event&)>;

const std::map<std::string, Make>& holdings() {
    static const std::map<std::string, Make> all{
        {"stream", [](auto& stream, auto&) { return stream; }},
        {"event", [](auto&, auto& event) { return event; }},
        {"frame",
         [](auto& stream, auto&) {
             return Frame{Context{stream.context().device()}, desc};
         }},
        {"pinned", [](auto& stream, auto&) { return HostFrame::pinned(stream.context(), desc); }},
        {"mapping",
         [](auto& stream, auto&) {
             return std::make_shared<Mapping>(Stream{stream.context()},
                                              Frame{stream.context(), desc});
         }},
        {"pipeline", busy_pipeline}};
    return all;
}

/// On each stream, a call whose callback holds `make()`, and one more call. `ended` counts down as
/// each callback is destroyed, or as it runs.
void start(const Make& make, const std::shared_ptr<std::latch>& ended, bool when_destroyed) {
    const Context context;
    std::vector<Stream> own;
    std::vector<std::shared_ptr<test::Gate>> gates;
    for (std::ptrdiff_t index = 0; index < streams; ++index) {
        const Stream& stream = own.emplace_back(context);
        // Some drivers wait for the queue when they first load a kernel.
        enqueue(stream).wait();
        gates.push_back(std::make_shared<test::Gate>(stream));
        const Event event = enqueue(stream);
        struct Held {
            std::shared_ptr<void> destroyed_last;
            std::any what;
        };
        const auto count = [ended](bool now) { ended->count_down(now ? 1 : 0); };
        event.on_complete(
            [held = Held{{nullptr, [=](void*) { count(when_destroyed); }}, make(stream, event)},
             count, when_destroyed](bool /*succeeded*/) { count(!when_destroyed); });
        enqueue(stream);
    }
    if (make(own[0], {}).type() == typeid(Stream)) {
        own.clear();
    }
    gates.clear();
}

/// One callback holds a stream that cannot end until a later callback has been destroyed.
void entangled() {
    const Context context;
    const Stream stream{context};
    enqueue(stream).wait();
    {
        const test::Gate first{stream};
        const Stream other{context};
        const auto gate = std::make_shared<test::Gate>(other);
        enqueue(other);
        enqueue(stream).on_complete([other](bool /*succeeded*/) {});
        enqueue(stream).on_complete([gate](bool /*succeeded*/) {});
    }
    stream.finish();
}

} // namespace

int main(int argc, char** argv) try {
    const std::string what = argc > 1 ? argv[1] : "";
    if (what == "entangled") {
        entangled();
    } else {
        // "exit" returns from main() while the streams are still being destroyed.
        const auto ended = std::make_shared<std::latch>(streams);
        start(holdings().at(what == "exit" ? "stream" : what), ended, what != "exit");
        ended->wait();
    }
    std::cout << "ended\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
