#pragma once

#include "plan/plan.hpp"
#include "plan/resample/jobs.hpp"
#include "plan/resample/taps.hpp"

namespace clframe::detail {

/// The words before the first table.
inline constexpr int head_words = round_up(int{sizeof(wire::Resampling) / 4}, int{wire::BLOCK});

/// Everything that decides the bytes of one pass of a filter. It depends on no device.
struct Resampling {
    struct FeedTaps {
        std::shared_ptr<const Taps> down;
        std::shared_ptr<const Taps> across;
    };

    /// What the tables were made from, for each job.
    struct JobTaps {
        Component grid; ///< One of its outputs.
        std::vector<FeedTaps> feeds;
    };

    [[nodiscard]] bool is_fixed() const { return head.arithmetic == wire::ARITHMETIC_FIXED; }
    [[nodiscard]] int taps_per_word() const { return is_fixed() ? 2 : 1; }
    [[nodiscard]] bool reads_floats() const { return head.formats.source.kind == wire::KIND_FLOAT; }

    /// The head and its tables, as the kernels read them. This leaves `words` empty.
    SharedWords take_tables();

    wire::Resampling head{};
    Words words; ///< Room for `head`, and then the tables that its axes point to.
    std::vector<JobTaps> taps;
    /// No axis has more than two taps. For a slot or an animated request, that holds at every other
    /// size too.
    bool has_two_taps = false;
    int filter_radius = 1; ///< Before it is widened for shrinking.
    bool keeps_size = false;
    bool is_lopsided = false;
    bool is_a_blur = false;
    /// It makes a slot of a tensor, so its program is to depend on the sizes as little as it can.
    bool is_of_a_slot = false;
    bool is_animated = false; ///< See Request.
    /// False where the weights may differ in every call, so that none may be compiled in.
    bool has_lasting_weights = true;
    /// Set if the device is to make the taps for each box, as cl/wire/boxes.h describes.
    std::shared_ptr<const Pass> table_maker;
    /// For boxes in tiles; see Plan.
    std::function<bool(Details&)> fit;
};

/// The taps of an axis, as the kernels read them.
class StoredAxis {
public:
    /// `together` outputs have their weights interleaved: a block across, and one down.
    StoredAxis(const Resampling& resampling, const wire::Axis& axis, int together = wire::BLOCK)
        : words_{resampling.words}, axis_{axis}, together_{together}, is_fixed_{
                                                                          resampling.is_fixed()} {}

    [[nodiscard]] int taps() const { return axis_.taps; }
    [[nodiscard]] int first(int output) const { return words_[to_size(axis_.firsts_at + output)]; }

    /// A fixed-point weight, or the whole word of any other.
    [[nodiscard]] int weight(int output, int tap) const;

private:
    const Words& words_;
    wire::Axis axis_;
    int together_;
    bool is_fixed_;
};

int turn_bits(const Turn& turn);

/// Whether the picture gets so much narrower and taller that its rows are to be filtered first.
bool is_lopsided(const Framing& framing);

/// Gives jobs their sizes, their taps and their arithmetic. The arguments have been checked. The
/// caller gives each canvas the samples of its border.
Resampling make_resampling(const Jobs& jobs, const FrameDesc& source, const FrameDesc& destination,
                           const Request& request);

} // namespace clframe::detail
