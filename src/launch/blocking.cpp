#include "launch/blocking.hpp"

#include "format/rules.hpp"
#include "runtime/buffer.hpp"

namespace clframe::detail {

Result run_blocking(const char* name, const Context& context, const Operation& operation,
                    const HostSources& sources, const FrameDesc& destination) {
    Geometry geometry{destination, destination};
    for (const ConstHostView* view : {sources.first, sources.second}) {
        if (view != nullptr) {
            check_host_view(*view);
            check_allocation(context, view->desc.packed_bytes());
            (view == sources.first ? geometry.source : geometry.second.emplace()) = view->desc;
        }
    }
    if (!sources.third.frames.empty()) {
        geometry.third = sources.third.frames[0].desc();
    }
    validate(destination);
    operation.check(geometry);
    check_allocation(context, destination.packed_bytes());
    std::optional<HostFrame> picture; // It has to outlive the work.
    Staging call{context};
    (void)operation.planner().plan(context, operation.planned(geometry),
                                   conditions_of(call.stream()));

    const Frame result = call.destination(picture.emplace(destination));
    const auto uploaded = [&](const ConstHostView* view) {
        return view != nullptr ? std::vector{call.source(*view)} : std::vector<Frame>{};
    };
    const std::vector<Frame> first = uploaded(sources.first);
    const std::vector<Frame> second = uploaded(sources.second);
    const Event made = run(name, call.stream(), operation,
                           {{{first}, {second, "second source"}, sources.third}}, {&result, 1});
    call.finish();
    return {*picture, made.timing()};
}

} // namespace clframe::detail
