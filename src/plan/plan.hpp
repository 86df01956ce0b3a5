#pragma once

// What the planner is asked, and what it answers. All of it is plain data, and knows no OpenCL.

#include <clframe/frame_desc.hpp>

#include "cl/wire/items.h"
#include "format/geometry.hpp"
#include "plan/framing.hpp"
#include "plan/program.hpp"

#include <bit>
#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace clframe::detail {

/// What one item reads and writes.
struct Geometry {
    FrameDesc destination;
    FrameDesc source{}; ///< For an operation that has none, the destination again.
    std::optional<FrameDesc> second{};
    std::optional<FrameDesc> third{};
    bool keeps_destination = false; ///< Some of its samples stay, or are read.
    bool lowers_peak = false;       ///< The destination is PQ, and the source may exceed its peak.
    bool follows_peak = false;      ///< The item's third operand has the source's measured peak.

    /// With every count set to 1, and without the peaks, which a plan knows only by `lowers_peak`.
    [[nodiscard]] Geometry of_one_picture() const;

    friend bool operator==(const Geometry& a, const Geometry& b) {
        return identical(a.destination, b.destination) && identical(a.source, b.source) &&
               a.second == b.second && a.third == b.third &&
               a.keeps_destination == b.keeps_destination && a.lowers_peak == b.lowers_peak &&
               a.follows_peak == b.follows_peak;
    }
};

/// How well an item's frames lie. The default is that of the library's own.
struct Alignment {
    bool samples = true;      ///< Every sample's address is a multiple of its size.
    bool source_words = true; ///< The aligned words that hold the sources lie in their buffers.
    bool destination_words = true; ///< The same for the destination.
    int rows = ALIGNED_ALL;        ///< See cl/wire/program.h.

    friend bool operator==(const Alignment&, const Alignment&) = default;
};

/// Everything besides the pictures that decides which kernels run. None of it changes their bytes.
struct Conditions {
    Shape shape = Shape::general;
    Alignment alignment{};
    std::size_t local_memory_bytes = 0;
    std::size_t max_group_size = 1;
    bool runs_long_loops = true;  ///< A work-item may loop for as long as the CPU shape does.
    bool vectorizes_calls = true; ///< A loop that calls the OpenCL library may be vectorised.
    bool has_matrix_units = false;

    /// The shape for a kernel with long loops that reads aligned samples.
    [[nodiscard]] Shape shape_for_samples() const {
        if (!alignment.samples) {
            return Shape::general;
        }
        return shape == Shape::cpu && !runs_long_loops ? Shape::gpu : shape;
    }

    /// The same if its GPU shape also reads the words that hold its sources.
    [[nodiscard]] Shape shape_for_words() const {
        const Shape tuned = shape_for_samples();
        return tuned == Shape::gpu && !alignment.source_words ? Shape::general : tuned;
    }

    /// The largest power of two, up to `most_items`, that a work-group may have.
    [[nodiscard]] std::size_t group_size(std::size_t most_items) const {
        return std::bit_floor(std::min(max_group_size, most_items));
    }

    /// The ALIGNMENT of a program in that shape, if only its GPU shape's reads depend on one.
    [[nodiscard]] int source_alignment(Shape tuned) const {
        return tuned == Shape::gpu ? std::min(alignment.rows, ALIGNED_SOURCES) : ALIGNED_NOTHING;
    }

    /// For a pass that touches only the library's own memory.
    [[nodiscard]] Conditions well_aligned() const {
        Conditions own = *this;
        own.alignment = {};
        return own;
    }

    friend bool operator==(const Conditions&, const Conditions&) = default;
};

using Words = std::vector<std::int32_t>;
using SharedWords = std::shared_ptr<const Words>;

// Numbers reach a kernel in two blocks. That of its pass has the Pass's arguments and tables, and
// the call's Values. That of its item is the item's Details.

/// The part of a pass's block that may change with each call, and is therefore no part of the plan.
struct Values {
    Words argument;
    /// May be null. The argument's first words are set to where these lie on the device.
    std::array<SharedWords, 3> tables{};

    friend bool operator==(const Values&, const Values&) = default;
};

/// What an item is told in the table of items, so that items which differ in it share a launch.
struct Details {
    Words words;
    std::size_t stride = 0;      ///< From one picture's words to the next's; 0 if they share them.
    std::array<int, 2> extent{}; ///< Of the work, for a pass that has a `group_extent`.
    int table_words = 0;         ///< The room for what a `table_maker` writes for this item.
};

/// Passes name their frames by number: an item's own operands first, and then the intermediates.
enum FrameNumber : int {
    no_frame = -1,
    destination_frame,
    source_frame,
    second_frame,
    third_frame,
    first_intermediate
};

/// A pass's frames in the order of its kernel's operands, with the destination first.
using PassFrames = std::array<int, wire::MAX_OPERANDS>;

constexpr PassFrames from_to(int source, int destination) {
    return {destination, source, no_frame, no_frame};
}

/// One kernel, run over one picture.
struct Pass {
    Program program;
    std::size_t group_size = 1;
    std::size_t groups = 1;         ///< Along dimension 0.
    std::size_t layers = 1;         ///< Along dimension 2.
    std::vector<Words> arguments{}; ///< Those after the item's parameters.
    bool takes_values = false;      ///< The item's Values are one more argument.
    bool is_listed = false; ///< Even a batch is listed, so that one program serves any boxes.
    SharedWords tables{};   ///< May be null.
    PassFrames frames = from_to(source_frame, destination_frame);
    std::string_view kernel = program.kernel; ///< A program may have more than one.
    /// It runs first, on the same items, and makes each item's own tables from `tables` and its
    /// details. Items that a stream has seen lately keep the tables that they have.
    std::shared_ptr<const Pass> table_maker{};
    bool takes_details = false;
    /// If set, the item's details decide the `groups`, and each does this much of their extent.
    std::optional<std::array<int, 2>> group_extent{};
};

/// A pass whose work-group is one work-item on a CPU, and else a power of two up to `most_items`.
Pass grouped_pass(Program program, std::size_t most_items, const Conditions& conditions);

/// The passes that make one item's destination, in their order. Most plans have one.
struct Plan {
    Plan() = default;
    Plan(Pass only) { passes.push_back(std::move(only)); }

    /// Returns the number of a new intermediate frame.
    int add_intermediate(const FrameDesc& desc);

    /// Appends another plan's passes, with `frames` in the place of that plan's own operands.
    void append(Plan other, const PassFrames& frames);

    /// Appends a plan that makes a new intermediate from `source`, and returns its number.
    int append_intermediate(const FrameDesc& made, Plan other, int source = source_frame);

    std::vector<Pass> passes;
    std::vector<FrameDesc> intermediates;
    /// It is built along with the passes, so that a later item of the same kind need not wait.
    std::optional<Program> spare;
    /// If set, it completes an item's details for these passes. Where it returns false, the item
    /// needs the plan of the general shape.
    std::function<bool(Details&)> fit;
};

} // namespace clframe::detail
