#include "launch/run.hpp"

#include "frame/placement.hpp"
#include "frame/spans.hpp"
#include "launch/kernels.hpp"
#include "launch/schedule.hpp"
#include "plan/rows/bit_fields.hpp"
#include "util/integers.hpp"
#include "util/text.hpp"

namespace clframe::detail {
namespace {

/// In the order of FrameNumber; null where the call has none.
using ItemFrames = std::array<const Frame*, wire::MAX_OPERANDS>;

void check_placement(const Stream& stream, const Operation& operation, const ItemFrames& frames,
                     bool has_mask) {
    const Frame& destination = *frames[destination_frame];
    for (const FrameNumber number : {source_frame, second_frame, third_frame}) {
        if (const Frame* source = frames[to_size(number)];
            source != nullptr && !(has_mask && number == third_frame)) {
            (operation.works_in_place() ? check_apart_or_same : check_apart)(*source, destination);
        }
    }
    if (has_mask) {
        const Frame* mask = frames[third_frame];
        check_readable(stream, destination, "masked destination");
        if (overlap(*mask, destination) && !same_pixels(*mask, destination)) {
            refuse("the mask and the destination overlap");
        }
    }
}

bool described_alike(const Frame* a, const Frame* b) {
    return a == b || (a != nullptr && b != nullptr && identical(a->desc(), b->desc()));
}

/// Checks the frames of one item, and appends it. `pictures` counts those of the items so far.
void add_item(std::vector<Item>& items, std::size_t& pictures, const Stream& stream,
              const Operation& operation, const ItemFrames& frames, bool has_mask) {
    const std::array roles{"destination", "source", "second source",
                           has_mask ? "mask" : "third source"};
    for (std::size_t number = source_frame; number < frames.size(); ++number) {
        if (frames[number] != nullptr) {
            check_readable(stream, *frames[number], roles[number]);
        }
    }
    const Frame& destination = *frames[destination_frame];
    check_writable(stream, destination);

    const auto desc = [&](FrameNumber number) {
        const Frame* frame = frames[to_size(number)];
        return frame != nullptr ? std::optional{frame->desc()} : std::nullopt;
    };
    Geometry geometry{destination.desc(), desc(source_frame).value_or(destination.desc()),
                      desc(second_frame)};
    (has_mask ? geometry.mask : geometry.third) = desc(third_frame);
    // The rules have just passed for a geometry like this one.
    const Item* last = items.empty() ? nullptr : &items.back();
    const bool is_like_last =
        last != nullptr &&
        std::ranges::equal(last->operands, frames, described_alike, &Operand::frame);
    if (!is_like_last) {
        operation.check(geometry);
    }
    check_placement(stream, operation, frames, has_mask);

    auto values = is_like_last ? last->values : operation.values(geometry);
    Item& item = items.emplace_back();
    item.planner = operation.planner();
    item.values = std::move(values);
    item.count = destination.desc().count;
    item.details = operation.details(geometry, pictures);
    pictures += to_size(item.count);
    item.geometry = is_like_last ? items[items.size() - 2].geometry : operation.planned(geometry);
    for (std::size_t number = 0; number < frames.size(); ++number) {
        if (frames[number] != nullptr) {
            item.operands[number] = Operand{*frames[number]};
        }
    }
}

bool have_same_frames(const Item& a, const Item& b) {
    return std::ranges::equal(a.operands, b.operands, {}, &Operand::frame, &Operand::frame);
}

/// Returns false if the item is a box that its plan has no tiles for.
bool cut_tiles(const Item& item) {
    const std::optional<BoxTaps>& boxes = item.plan->passes.back().boxes;
    return !boxes || !boxes->tiling || cut_tiles(*item.box, *boxes->tiling);
}

/// Items that differ only in how their rows start all get the program that suits the worst of them,
/// so that they can share its launch.
void plan_items(const Context& context, std::span<Item> items, Conditions conditions) {
    int rows = ALIGNED_ALL;
    const Item* previous = nullptr;
    for (Item& item : items) {
        const bool is_alike = previous != nullptr && have_same_frames(*previous, item);
        item.alignment = is_alike ? previous->alignment : alignment_of(item);
        rows = std::min(rows, item.alignment.rows);
        previous = &item;
    }
    previous = nullptr;
    for (Item& item : items) {
        item.alignment.rows = rows;
        conditions.alignment = item.alignment;
        const bool is_alike = previous != nullptr && previous->planner == item.planner &&
                              previous->geometry == item.geometry &&
                              previous->alignment == item.alignment;
        item.plan =
            is_alike ? previous->plan : item.planner.plan(context, item.geometry, conditions);
        if (cut_tiles(item)) {
            previous = &item;
        } else {
            Conditions general = conditions;
            general.shape = Shape::general;
            item.plan = item.planner.plan(context, item.geometry, general);
        }
    }
}

Event run_under(Conditions conditions, const Stream& stream, std::span<Item> items,
                bool are_independent) {
    // A kernel's own limit is known only once it is built, and may be below the device's.
    while (true) {
        plan_items(stream.context(), items, conditions);
        const Schedule schedule{stream.context(), items, are_independent};
        const std::optional<std::size_t> limit = schedule.broken_group_limit();
        if (!limit) {
            return schedule.enqueue(stream);
        }
        conditions.max_group_size = *limit;
    }
}

} // namespace

Conditions conditions_of(const Stream& stream) {
    const ContextState& context = Access::state(stream.context());
    return {.shape = stream.shape(),
            .local_memory_bytes = context.device.local_memory_bytes,
            .max_group_size = context.device.max_work_group_size,
            .runs_long_loops = context.quirks.runs_long_loops,
            .vectorizes_calls = context.quirks.vectorizes_calls};
}

Item item_within(const Stream& stream, const Frame& frame, const Planner& planner) {
    check_writable(stream, frame);
    check_readable(stream, frame, "destination");
    Item item{.operands = {Operand{frame}}, .count = frame.desc().count, .planner = planner};
    // There is no source to unpack.
    item.geometry = Geometry{frame.desc(), unpacked(frame.desc())}.of_one_picture();
    item.geometry.keeps_destination = true;
    return item;
}

Event run_items(const Stream& stream, std::span<Item> items, bool are_independent) {
    Conditions conditions = conditions_of(stream);
    try {
        return run_under(conditions, stream, items, are_independent);
    } catch (const BuildError&) {
        if (conditions.shape == Shape::general) {
            throw;
        }
    }
    conditions.shape = Shape::general;
    try {
        Event done = run_under(conditions, stream, items, are_independent);
        ++Access::state(stream.context()).fallbacks;
        return done;
    } catch (const BuildError&) {
        // The fault is not the driver's. It is in an expression or a file, which may be mended.
        forget_build_failures(stream.context());
        throw;
    }
}

Event run(const Stream& stream, const Operation& operation, const Sources& sources,
          std::span<const Frame> destinations) {
    std::vector<Item> items;
    std::size_t pictures = 0;
    const bool has_mask = sources.mask != nullptr;
    if (destinations.size() == 1 ||
        have_own_allocations(destinations, {sources.first, sources.second, sources.third},
                             sources.mask)) {
        items.reserve(destinations.size());
        for (std::size_t i = 0; i < destinations.size(); ++i) {
            const auto own = [i](std::span<const Frame> all) {
                return all.empty() ? nullptr : &all[i];
            };
            add_item(items, pictures, stream, operation,
                     {&destinations[i], own(sources.first), own(sources.second),
                      has_mask ? sources.mask : own(sources.third)},
                     has_mask);
        }
        return run_items(stream, items, true);
    }
    const bool has_source = !sources.first.empty();
    const std::vector<JoinedFrames> batches = join_spans(
        has_source ? sources.first : destinations, destinations, sources.second, sources.third);
    const Destinations written{batches};
    if (has_source) {
        written.check_unread(sources.mask);
    }
    items.reserve(batches.size());
    for (const auto& [source, destination, second, third] : batches) {
        add_item(items, pictures, stream, operation,
                 {&destination, has_source ? &source : nullptr, second ? &*second : nullptr,
                  third ? &*third : sources.mask},
                 has_mask);
    }
    // Where destinations overlap, the later one is to be on top.
    return run_items(stream, items, !written.overlap_each_other());
}

} // namespace clframe::detail
