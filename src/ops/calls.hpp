#pragma once

// The forms that every operation has. An operation supplies a function that validates and plans one
// pair of frames, and returns the Step that launches it.

#include <clframe/transfer.hpp>

#include "format/rules.hpp"
#include "frame/images.hpp"
#include "frame/placement.hpp"
#include "frame/spans.hpp"
#include "runtime/submission.hpp"

#include <functional>

namespace clframe::detail {

/// It may refer to the frames and the options of its call.
struct Step {
    /// Enqueues at least one command.
    std::function<void(Submission&)> launch;
    const Frame* written = nullptr;
    std::array<const Frame*, 4> read{};

    void enqueue(Submission& submission) const {
        for (const Frame* frame : read) {
            if (frame != nullptr) {
                load_images(submission, *frame);
            }
        }
        launch(submission);
        store_images(submission, *written);
    }
};

inline Event submit(const Stream& stream, std::span<const Step> steps) {
    Submission submission{stream};
    for (const Step& step : steps) {
        submission.set_may_be_last(&step == &steps.back());
        step.enqueue(submission);
    }
    return submission.finish();
}

inline Event submit(const Stream& stream, const Step& step) {
    return submit(stream, std::span{&step, 1});
}

/// Enqueues nothing unless `plan(source, destination)` succeeds for every pair.
template <typename Plan>
Event submit_pairs(const Stream& stream, std::span<const Frame> sources,
                   std::span<const Frame> destinations, const Plan& plan) {
    const std::vector<Operands> pairs = join_spans(sources, destinations);
    check_independent(pairs);
    std::vector<Step> steps;
    steps.reserve(pairs.size());
    for (const Operands& pair : pairs) {
        steps.push_back(plan(pair.source, pair.destination));
    }
    return submit(stream, steps);
}

inline Frame uploaded(const Stream& stream, const ConstHostView& view) {
    check_host_view(view);
    Frame frame{stream.context(), view.desc};
    upload(stream, view, frame);
    return frame;
}

inline Result downloaded(const Stream& stream, const Frame& frame, const Event& made) {
    HostFrame picture{frame.desc()};
    download(stream, frame, picture);
    return {picture, made.timing()};
}

/// The blocking form of `operation(stream, source, destination)`.
template <typename Operation>
Result run_blocking(const Context& context, const ConstHostView& source,
                    const FrameDesc& destination, const Operation& operation) {
    check_host_view(source);
    check_allocation(context, std::max(source.desc.packed_bytes(), destination.packed_bytes()));
    const Stream stream{context};
    const Frame output{context, destination};
    return downloaded(stream, output, operation(stream, uploaded(stream, source), output));
}

} // namespace clframe::detail
