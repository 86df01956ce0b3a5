#pragma once

// Every call lists and checks its items, and then gives them to run_items(). So nothing is enqueued
// unless every item is valid.

#include "launch/item.hpp"
#include "launch/operation.hpp"

namespace clframe::detail {

/// What a call reads, apart from its destinations. Spans are empty, or as long as those.
struct Sources {
    std::span<const Frame> first{};
    std::span<const Frame> second{};
    const Frame* mask = nullptr;
    std::span<const Frame> third{}; ///< For a call that has no mask.
};

/// Lists the items of an operation, checks their frames, and runs them.
Event run(const Stream& stream, const Operation& operation, const Sources& sources,
          std::span<const Frame> destinations);

/// Checks a frame that is to be changed where it lies, and makes an item of it with no source.
Item item_within(const Stream& stream, const Frame& frame, const Planner& planner = {});

/// Plans and launches checked items. See Schedule for `are_independent`.
Event run_items(const Stream& stream, std::span<Item> items, bool are_independent);

/// Those of frames that the library has allocated.
Conditions conditions_of(const Stream& stream);

} // namespace clframe::detail
