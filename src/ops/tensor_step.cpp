#include "ops/tensor_step.hpp"

#include "ops/resize_kernels.hpp"
#include "plan/tensor_plan.hpp"
#include "runtime/context_state.hpp"
#include "util/recent_cache.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cstring>

namespace clframe::detail {
namespace {

constexpr std::size_t cached_launches = 64;
/// Tables are indexed by `int`, in an arena of twice their size.
constexpr std::size_t most_table_words = std::size_t{1} << 29U;

/// Offsets and slots count from the first item's, so that a launch serves other frames too.
struct ItemKey {
    FrameDesc desc;
    Rect box;
    int slot;
    std::array<PlaneLayout, wire::MAX_PLANES> planes{};

    friend bool operator==(const ItemKey&, const ItemKey&) = default;
};

struct Call {
    std::vector<ItemKey> items;
    TensorDesc slot;
    TensorOptions options;
    ShapeRequest request;

    friend bool operator==(const Call&, const Call&) = default;
};

/// The tables and kernels of one call. The tables start with a wire::Item for each tuned slot.
class TensorLaunch {
public:
    TensorLaunch(const Context& context, const Call& call);

    /// `first` has the addresses of the first item and of its slot.
    void enqueue(Submission& submission, const Pictures& first) const;

    [[nodiscard]] std::size_t bytes() const { return words_->capacity() * sizeof(std::int32_t); }

private:
    /// One that the tuned kernel cannot take.
    struct GeneralItem {
        ItemKey key;
        int plan_at;
        GeneralSizes sizes;
    };

    /// Finds the plan's kernels. Returns whether they are tuned.
    bool fit_kernels(const Context& context, ResizePlan& plan, const ShapeRequest& request);
    int append(const ResizePlan& plan);
    void add_tuned(const ItemKey& item, int plan_at);

    std::shared_ptr<std::vector<std::int32_t>> words_;
    std::optional<ResizeKernels> tuned_;
    std::size_t tuned_slots_ = 0;
    std::size_t most_tiles_ = 0;
    std::optional<ResizeKernels> general_;
    std::vector<GeneralItem> general_items_;
};

TensorLaunch::TensorLaunch(const Context& context, const Call& call)
    : words_{std::make_shared<std::vector<std::int32_t>>()} {
    std::size_t slots = 0;
    for (const ItemKey& item : call.items) {
        slots += to_size(item.desc.count);
    }
    words_->resize(slots * sizeof(wire::Item) / sizeof(std::int32_t));

    const ItemKey* planned = nullptr;
    ResizePlan plan;
    bool tuned = false;
    int plan_at = 0;
    for (const ItemKey& item : call.items) {
        if (planned == nullptr || planned->box != item.box || planned->desc != item.desc) {
            planned = &item;
            plan = plan_tensor(item.desc, item.box, call.slot, call.options);
            tuned = fit_kernels(context, plan, call.request);
            plan_at = append(plan);
        }
        if (tuned) {
            add_tuned(item, plan_at);
        } else {
            general_items_.push_back({item, plan_at, GeneralSizes{plan}});
        }
    }
    // A later box is not to wait for a program.
    if (!general_ && std::ranges::any_of(call.items, [&](const ItemKey& item) {
            return may_outgrow_tiles(item.desc, call.slot, call.options);
        })) {
        ShapeRequest general = call.request;
        general.shape = Shape::general;
        general_.emplace(context, plan, general);
    }
}

bool TensorLaunch::fit_kernels(const Context& context, ResizePlan& plan,
                               const ShapeRequest& request) {
    if (tuned_) {
        if (const std::size_t tiles = cut_tiles(plan, tuned_->choice().tiling); tiles != 0) {
            most_tiles_ = std::max(most_tiles_, tiles);
            return true;
        }
    }
    const ResizeKernels kernels{context, plan, request};
    (kernels.is_tuned() ? tuned_ : general_) = kernels;
    most_tiles_ = std::max(most_tiles_, kernels.choice().tiles);
    return kernels.is_tuned();
}

int TensorLaunch::append(const ResizePlan& plan) {
    const std::size_t at = round_up(words_->size(), std::size_t{wire::BLOCK});
    if (at + plan.words.size() > most_table_words) {
        refuse("the filters of these boxes take more than 2 GiB; give fewer in one call");
    }
    words_->resize(at);
    words_->insert(words_->end(), plan.words.begin(), plan.words.end());
    std::memcpy(&(*words_)[at], &plan.head, sizeof plan.head);
    return static_cast<int>(at);
}

void TensorLaunch::add_tuned(const ItemKey& item, int plan_at) {
    for (int picture = 0; picture < item.desc.count; ++picture, ++tuned_slots_) {
        wire::Item entry{{}, {}, plan_at, item.slot + picture};
        for (std::size_t plane = 0; plane < wire::MAX_PLANES; ++plane) {
            const auto& [offset, pitch, stride] = item.planes[plane];
            entry.offsets_bytes[plane] = offset + to_size(picture) * stride;
            entry.pitches_bytes[plane] = pitch;
        }
        std::memcpy(&(*words_)[tuned_slots_ * sizeof entry / sizeof(std::int32_t)], &entry,
                    sizeof entry);
    }
}

void TensorLaunch::enqueue(Submission& submission, const Pictures& first) const {
    const TablePlace tables = submission.tables(words_);
    if (tuned_) {
        tuned_->enqueue_tiles(submission, {first.source, first.destination, tuned_slots_}, tables,
                              most_tiles_);
    }
    if (general_) {
        (void)submission.scratch(1);
    }
    for (const GeneralItem& item : general_items_) {
        Pictures own{first.source, first.destination, to_size(item.key.desc.count)};
        for (std::size_t plane = 0; plane < wire::MAX_PLANES; ++plane) {
            const auto& [offset, pitch, stride] = item.key.planes[plane];
            wire::PlaneAddress& from = own.source.addresses.planes[plane];
            from = {from.offset_bytes + offset, stride, pitch};
            wire::PlaneAddress& to = own.destination.addresses.planes[plane];
            to.offset_bytes += to_size(item.key.slot) * to.picture_stride_bytes;
        }
        general_->enqueue_general(submission, own, {tables.buffer, tables.at + item.plan_at},
                                  item.sizes);
    }
}

/// The tensor from one slot on, with a picture for each slot and, in NCHW, a plane for each
/// channel.
FrameArguments slot_arguments(const Tensor& tensor, int slot) {
    FrameArguments arguments{tensor.storage()};
    const wire::PlaneAddress first = arguments.addresses.planes[0];
    const bool planar = tensor.desc().layout == TensorLayout::nchw;
    for (std::size_t plane = 0; plane < wire::MAX_PLANES; ++plane) {
        wire::PlaneAddress& address = arguments.addresses.planes[plane];
        address = first;
        address.offset_bytes += planar ? plane * address.picture_stride_bytes : 0;
        address.picture_stride_bytes *= planar ? 3 : 1;
        address.offset_bytes += to_size(slot) * address.picture_stride_bytes;
    }
    return arguments;
}

} // namespace

bool share_launch(const Frame& a, const Frame& b) {
    bool same = a.desc().format == b.desc().format;
    for (std::size_t plane = 0; same && plane < plane_count(a.desc()); ++plane) {
        same =
            Access::planes(a)[plane].buffer->handle() == Access::planes(b)[plane].buffer->handle();
    }
    return same;
}

Step tensor_step(const Stream& stream, std::span<const SlottedItem> items, const Tensor& tensor,
                 const TensorOptions& options) {
    const Pictures first{FrameArguments{*items[0].frame}, slot_arguments(tensor, items[0].slot), 1};
    Call call{{}, tensor.desc(), options, {}};
    call.slot.count = 1;
    call.items.reserve(items.size());
    Alignment alignment = samples_aligned(tensor.storage()) ? Alignment::chunks : Alignment::bytes;
    for (const SlottedItem& item : items) {
        alignment = std::min(alignment, source_alignment(*item.frame));
        ItemKey& key = call.items.emplace_back(
            ItemKey{item.frame->desc(), item.box, item.slot - items[0].slot});
        const wire::Addresses own = FrameArguments{*item.frame}.addresses;
        for (std::size_t plane = 0; plane < wire::MAX_PLANES; ++plane) {
            // An item before the first wraps round, and back again when the offsets are added.
            const auto& [offset, stride, pitch] = own.planes[plane];
            key.planes[plane] = {offset - first.source.addresses.planes[plane].offset_bytes, pitch,
                                 stride};
        }
    }
    call.request = shape_request(stream, alignment);

    const Context& context = stream.context();
    auto& cache =
        Access::state(context).attachment<RecentCache<Call, TensorLaunch, cached_launches>>();
    const auto launch = cache.obtain(call, [&] { return TensorLaunch{context, call}; });
    const auto enqueue = [items, first, launch](Submission& submission) {
        const Frame* loaded = nullptr;
        for (const SlottedItem& item : items) {
            // Boxes of one frame need its images once.
            if (has_images(*item.frame) &&
                (loaded == nullptr || !same_pixels(*loaded, *item.frame))) {
                load_images(submission, *item.frame);
                loaded = item.frame;
            }
        }
        launch->enqueue(submission, first);
    };
    return {enqueue, &tensor.storage()};
}

} // namespace clframe::detail
