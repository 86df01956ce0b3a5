#include "uses.hpp"

namespace clframe::python {

Uses::~Uses() {
    if (borrowed_ && Unlocked::is_allowed()) {
        const Unlocked unlocked;
        for (const Use& use : uses_) {
            try {
                use.completion->event.wait();
            } catch (const Error&) {
                // Work that has failed has ended too.
            }
        }
    } else if (borrowed_) {
        // The device may still use the memory, so it is never given back.
        (void)std::make_unique<std::shared_ptr<const Arrays>>(borrowed_).release();
    }
}

std::vector<Uses::Use> Uses::order_before(const Stream& stream) const {
    std::unique_lock lock{mutex_};
    if (has_expired_) {
        throw InvalidArgument{
            "a pipeline has taken this frame back; use it only inside the work function"};
    }
    std::vector<Use> earlier = uses_;
    lock.unlock();
    for (const Use& use : earlier) {
        if (use.stream != stream.id() && !use.completion->event.ready()) {
            stream.wait(use.completion->event);
        }
    }
    return earlier;
}

void Uses::replace(const std::vector<Use>& earlier, const Stream& stream,
                   std::shared_ptr<const Completion> completion) {
    const std::lock_guard lock{mutex_};
    std::erase_if(uses_, [&](const Use& use) {
        return use.completion == completion ||
               std::ranges::count(earlier, use.completion, &Use::completion) != 0;
    });
    uses_.push_back({stream.id(), std::move(completion)});
}

std::optional<EventObject> Uses::latest() const {
    const std::lock_guard lock{mutex_};
    return uses_.empty() ? std::nullopt : std::optional{EventObject{uses_.back().completion}};
}

void Uses::expire() {
    const std::lock_guard lock{mutex_};
    has_expired_ = true;
}

} // namespace clframe::python
