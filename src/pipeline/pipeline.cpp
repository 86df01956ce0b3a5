#include "format/rules.hpp"
#include "pipeline/device_ring.hpp"
#include "util/integers.hpp"
#include "util/text.hpp"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace clframe {
namespace {

using namespace detail;

constexpr int most_depth = 256;

/// For the exception that is being handled.
FrameError error_of_frame(std::uint64_t number) {
    std::string cause;
    try {
        throw;
    } catch (const std::exception& error) {
        cause = error.what();
    } catch (...) {
        cause = "an exception that is no std::exception";
    }
    return {text("frame ", number, ": ", cause), number, std::current_exception()};
}

} // namespace

/// The caller's thread starts frames, and `deliverer_` waits for each in turn and hands it over.
class Pipeline::State {
public:
    State(std::span<const Context> contexts, const FrameDesc& source, const FrameDesc& destination,
          Work work, Deliver deliver, const PipelineOptions& options)
        : source_{source}, work_{std::move(work)}, deliver_{std::move(deliver)} {
        validate_as(source, "pipeline's source");
        validate_as(destination, "pipeline's destination");
        if (contexts.empty() || !work_ || !deliver_) {
            refuse("a pipeline needs a context, a work function and a delivery function");
        }
        if (options.depth < 1 || options.depth > most_depth) {
            refuse("depth ", options.depth, " is not between 1 and ", most_depth);
        }
        for (const Context& context : contexts) {
            rings_.emplace_back(context, rings_.size(), source, destination, options);
        }
        capacity_ = rings_.size() * to_size(options.depth);
        (void)ring().slot(0); // So that a lack of memory shows at once.
        deliverer_ = std::thread{[this] { deliver_frames(); }};
    }

    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        change([&] { stopping_ = true; });
        deliverer_.join();
        for (const DeviceRing& ring : rings_) {
            ring.drain();
        }
    }

    const DeviceRing::Slot& next_slot() {
        wait_for_fewer_than(capacity_);
        try {
            return ring().slot(next_ / rings_.size());
        } catch (...) {
            fail_next();
        }
    }

    void submit(const ConstHostView& picture) {
        check_host_view(picture);
        check_same_pictures(picture.desc, source_, {"input", "pipeline's source"});
        const DeviceRing::Slot& slot = next_slot();
        try {
            PipelineOutput output = ring().start(next_, slot, picture, work_);
            change([&] { in_flight_.push_back(std::move(output)); });
        } catch (...) {
            fail_next();
        }
        ++next_;
    }

    /// Throws the failure, if there has been one.
    void wait_for_fewer_than(std::size_t frames) {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return failure_ || in_flight_.size() < frames; });
        if (failure_) {
            throw FrameError{*failure_};
        }
    }

private:
    DeviceRing& ring() { return rings_[static_cast<std::size_t>(next_ % rings_.size())]; }

    template <typename Change>
    void change(const Change& apply) {
        const std::lock_guard lock{mutex_};
        apply();
        changed_.notify_all();
    }

    /// The frames before this one are delivered first, and a failure of theirs takes precedence.
    [[noreturn]] void fail_next() {
        const FrameError error = error_of_frame(next_);
        ring().drain();
        wait_for_fewer_than(1);
        change([&] { failure_ = error; });
        throw FrameError{error};
    }

    void deliver_frames() {
        std::unique_lock lock{mutex_};
        while (true) {
            changed_.wait(lock, [&] { return stopping_ || !in_flight_.empty(); });
            if (stopping_) {
                return;
            }
            // Appending to a deque moves none of its elements.
            const PipelineOutput& output = in_flight_.front();
            lock.unlock();
            try {
                output.uploaded.wait();
                output.downloaded.wait();
                deliver_(output);
            } catch (...) {
                change([&] { failure_ = error_of_frame(output.number); });
                return;
            }
            lock.lock();
            in_flight_.pop_front();
            changed_.notify_all();
        }
    }

    FrameDesc source_;
    Work work_;
    Deliver deliver_;
    std::deque<DeviceRing> rings_;
    std::size_t capacity_ = 0;
    std::uint64_t next_ = 0; ///< The number of the next frame to be submitted.

    std::mutex mutex_; ///< Guards the three members after `changed_`.
    std::condition_variable changed_;
    std::deque<PipelineOutput> in_flight_;
    std::optional<FrameError> failure_;
    bool stopping_ = false;
    std::thread deliverer_;
};

Pipeline::Pipeline(const Context& context, const FrameDesc& source, const FrameDesc& destination,
                   Work work, Deliver deliver, const PipelineOptions& options)
    : Pipeline{std::span{&context, 1}, source, destination, std::move(work),
               std::move(deliver),     options} {}

Pipeline::Pipeline(std::span<const Context> contexts, const FrameDesc& source,
                   const FrameDesc& destination, Work work, Deliver deliver,
                   const PipelineOptions& options)
    : state_{std::make_unique<State>(contexts, source, destination, std::move(work),
                                     std::move(deliver), options)} {}

Pipeline::~Pipeline() = default;

const HostFrame& Pipeline::input() {
    return state_->next_slot().source.host;
}

void Pipeline::submit() {
    state_->submit(state_->next_slot().source.view);
}

void Pipeline::submit(const ConstHostView& picture) {
    state_->submit(picture);
}

void Pipeline::finish() {
    state_->wait_for_fewer_than(1);
}

} // namespace clframe
