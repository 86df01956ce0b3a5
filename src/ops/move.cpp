#include <clframe/move.hpp>

#include "ops/calls.hpp"
#include "ops/row_launch.hpp"
#include "plan/move_plan.hpp"
#include "util/text.hpp"

namespace clframe {
namespace {

using namespace detail;

constexpr EnumNames<Axis, 2> axes{"axis", {"vertical", "horizontal"}};

Movement along(Axis axis, int order) {
    axes.check(axis);
    return axis == Axis::vertical ? Movement{.down = order} : Movement{.across = order};
}

Movement movement_of(const MirrorOptions& options) {
    return along(options.axis, wire::ORDER_MIRRORED);
}

Movement movement_of(const FlipOptions& options) {
    return along(options.axis, wire::ORDER_REVERSED);
}

Movement movement_of(const RotateOptions& options) {
    if (options.angle % 90 != 0) {
        refuse("angle ", options.angle, " is not a multiple of 90");
    }
    const int quarters = (options.angle / 90 % 4 + 4) % 4;
    return {quarters == 1 || quarters == 2 ? wire::ORDER_REVERSED : wire::ORDER_SAME,
            quarters >= 2 ? wire::ORDER_REVERSED : wire::ORDER_SAME, quarters % 2 == 1};
}

Step plan_step(const Stream& stream, const Frame& source, const Frame& destination,
               const Movement& movement) {
    check_kernel_access(stream, source, destination);
    check_same_pictures(moved(source.desc(), movement), destination.desc());
    check_apart(source, destination);

    const RowShape shape = row_shape(stream, {&source, &destination});
    const MovePlan plan = plan_move(source.desc(), movement, shape);
    const RowLaunch launch{row_kernel(stream.context(), plan.kernel, shape, {plan.defines}), shape,
                           plan.parts, source.desc().count};
    const auto enqueue = [&, launch, move = plan.move](Submission& submission) {
        launch.enqueue(submission, FrameArguments{source}, FrameArguments{destination}, move);
    };
    return {enqueue, &destination, {&source}};
}

Event move_frames(const Stream& stream, std::span<const Frame> sources,
                  std::span<const Frame> destinations, const Movement& movement) {
    return submit_pairs(stream, sources, destinations, [&](const Frame& from, const Frame& to) {
        return plan_step(stream, from, to, movement);
    });
}

Result move_pictures(const Context& context, const ConstHostView& source,
                     const Movement& movement) {
    return run_blocking(context, source, moved(source.desc, movement),
                        [&](const Stream& stream, const Frame& from, const Frame& to) {
                            return submit(stream, plan_step(stream, from, to, movement));
                        });
}

} // namespace

std::string_view to_string(Axis axis) {
    return axes.name(axis);
}

Axis parse_axis(std::string_view name) {
    return axes.parse(name);
}

FrameDesc mirrored(const FrameDesc& source, const MirrorOptions& options) {
    return moved(source, movement_of(options));
}

FrameDesc rotated(const FrameDesc& source, const RotateOptions& options) {
    return moved(source, movement_of(options));
}

Event mirror(const Stream& stream, const Frame& source, const Frame& destination,
             const MirrorOptions& options) {
    return submit(stream, plan_step(stream, source, destination, movement_of(options)));
}

Event mirror(const Stream& stream, std::span<const Frame> sources,
             std::span<const Frame> destinations, const MirrorOptions& options) {
    return move_frames(stream, sources, destinations, movement_of(options));
}

Result mirror(const Context& context, const ConstHostView& source, const MirrorOptions& options) {
    return move_pictures(context, source, movement_of(options));
}

Event flip(const Stream& stream, const Frame& source, const Frame& destination,
           const FlipOptions& options) {
    return submit(stream, plan_step(stream, source, destination, movement_of(options)));
}

Event flip(const Stream& stream, std::span<const Frame> sources,
           std::span<const Frame> destinations, const FlipOptions& options) {
    return move_frames(stream, sources, destinations, movement_of(options));
}

Result flip(const Context& context, const ConstHostView& source, const FlipOptions& options) {
    return move_pictures(context, source, movement_of(options));
}

Event rotate(const Stream& stream, const Frame& source, const Frame& destination,
             const RotateOptions& options) {
    return submit(stream, plan_step(stream, source, destination, movement_of(options)));
}

Event rotate(const Stream& stream, std::span<const Frame> sources,
             std::span<const Frame> destinations, const RotateOptions& options) {
    return move_frames(stream, sources, destinations, movement_of(options));
}

Result rotate(const Context& context, const ConstHostView& source, const RotateOptions& options) {
    return move_pictures(context, source, movement_of(options));
}

Event copy(const Stream& stream, const Frame& source, const Frame& destination) {
    return submit(stream, plan_step(stream, source, destination, {}));
}

Event copy(const Stream& stream, std::span<const Frame> sources,
           std::span<const Frame> destinations) {
    return move_frames(stream, sources, destinations, {});
}

} // namespace clframe
