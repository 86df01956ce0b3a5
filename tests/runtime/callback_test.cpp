// What the callbacks of Event::on_complete hold.

#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/gate.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

#include <atomic>
#include <future>
#include <thread>

using namespace clframe;
using namespace test;

TEST_CASE("callbacks: nothing hangs, whatever they hold") {
    const std::string held =
        GENERATE("stream", "event", "frame", "pinned", "mapping", "pipeline", "entangled", "exit");
    CAPTURE(held);
    CHECK(Sandbox{}.must_run("timeout 120 helper-callbacks " + held) == "ended\n");
}

TEST_CASE("callbacks: waiting for an event or its stream waits for a spent one to be destroyed") {
    const bool by_event = GENERATE(false, true);
    const Stream stream{context()};
    const Event done = upload(stream, Picture{{Format::gray, 1, 1}}.view(),
                              Frame{context(), {Format::gray, 1, 1}});
    const auto begun = std::make_shared<std::promise<void>>();
    const auto ended = std::make_shared<std::atomic<bool>>(false);
    const auto slowly = [begun, ended](void* /*nothing*/) {
        begun->set_value();
        std::this_thread::sleep_for(std::chrono::milliseconds{20});
        *ended = true;
    };
    const std::future<void> destroying = begun->get_future();
    done.on_complete([held = std::shared_ptr<void>{nullptr, slowly}](bool /*succeeded*/) {});
    destroying.wait();
    by_event ? done.wait() : stream.finish();
    CHECK(ended->load());
}

TEST_CASE("callbacks: one that waits for the caller does not hang the caller's wait") {
    const Stream stream{context()};
    const HostFrame host = HostFrame::pinned(context(), {Format::gray, 1, 1});
    const Frame frame{context(), host.desc()};
    std::optional<Stream> other{std::in_place, context()};
    std::optional<Gate> gate{std::in_place, *other};
    const Event behind = upload(*other, host, frame);
    {
        const Gate first{stream};
        upload(stream, host, frame).on_complete([held = *other](bool /*succeeded*/) {});
        other.reset();
    }
    stream.finish();
    CHECK_FALSE(behind.ready());
    gate.reset();
    behind.wait();
}
