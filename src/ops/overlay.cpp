#include "plan/rects/overlay.hpp"

#include "format/options.hpp"
#include "format/turn.hpp"
#include "frame/placement.hpp"
#include "launch/run.hpp"
#include "plan/color/codes.hpp"
#include "plan/color/light.hpp"
#include "plan/rects/rects.hpp"
#include "plan/resample/filters.hpp"
#include "plan/rows/bit_fields.hpp"
#include "plan/rows/deinterlace.hpp"
#include "util/text.hpp"

#include <list>

namespace clframe {
namespace {

using namespace detail;

void check_picture(const FrameDesc& desc, std::string_view role) {
    if (format_info(desc.format).family == Family::array) {
        refuse("the ", role, " is ", to_string(desc.format),
               ", a plain array, which has no colour; describe it as a picture");
    }
}

void check_layer(const Stream& stream, const Layer& layer, const Frame& destination) {
    const FrameDesc& desc = layer.frame.desc();
    check_readable(stream, layer.frame, "layer");
    check_picture(desc, "layer");
    check_apart(layer.frame, destination);
    if (desc.count != 1 && desc.count != destination.desc().count) {
        refuse("it has ", desc.count, " pictures, and the destination ", destination.desc().count);
    }
    check_between("opacity", layer.opacity, 0, 1);
    if (layer.color && format_info(desc.format).component_count != 1) {
        refuse("it has a colour, so it must be a gray mask, and not ", to_string(desc.format));
    }
    if (layer.color) {
        check_color(unpacked(destination.desc()), *layer.color);
    }
}

/// An interlaced layer's fields must land on the frame's fields of the same time.
void check_fields(const Layer& layer, const FrameDesc& frame) {
    const FrameDesc& desc = layer.frame.desc();
    if (desc.orientation != frame.orientation) {
        refuse(
            "it and the destination are interlaced, and their orientations differ; deinterlace it");
    }
    if (swaps_fields(desc, frame) != (layer.y % 2 != 0)) {
        refuse("at y = ", layer.y,
               ", its first field would land on the destination's second; move it by a row");
    }
}

/// Makes the items of a call's layers.
class LayerItems {
    using Key = PlanKey<plan_overlay, LayerKind>;

public:
    LayerItems(const Stream& stream, const Frame& destination, const OverlayOptions& options)
        : stream_{stream},
          destination_{destination}, model_{item_within(stream, destination)}, options_{options} {
        check_picture(destination.desc(), "destination");
        check_options(options);
    }

    void add(const Layer& layer) {
        check_layer(stream_, layer, destination_);
        if (!is_interlaced(layer.frame.desc().scan) || !is_interlaced(destination_.desc().scan)) {
            add_to(destination_, layer, layer.frame);
            return;
        }
        check_fields(layer, destination_.desc());
        for (const int parity : {0, 1}) {
            const int own = (parity ^ layer.y) & 1;
            Layer part = layer;
            part.y = static_cast<int>((std::int64_t{layer.y} + own - parity) / 2);
            add_to(views_.emplace_back(destination_.field(static_cast<Field>(parity))), part,
                   views_.emplace_back(layer.frame.field(static_cast<Field>(own))));
        }
    }

    /// Each after those that it overlaps.
    std::span<Item> in_order() {
        const std::vector<int> rounds = rounds_of(written_);
        for (std::size_t i = 0; i < items_.size(); ++i) {
            items_[i].round = rounds[i];
        }
        std::ranges::stable_sort(items_, {}, &Item::round);
        return items_;
    }

private:
    const Key& key_of(const LayerKind& kind) {
        const auto found = std::ranges::find(keys_, Key{kind});
        return found != keys_.end() ? *found : keys_.emplace_back(kind);
    }

    /// `destination` and `picture` outlive the items.
    void add_to(const Frame& destination, const Layer& layer, const Frame& picture) {
        const FrameDesc& desc = picture.desc();
        const FrameDesc& frame = destination.desc();
        const LayerKind kind{
            layer.color.has_value(), layer.premultiplied && has_alpha(format_info(desc.format)),
            options_.alpha == Alpha::straight && has_alpha(format_info(frame.format))};
        const Geometry colors = layer_colors(desc, kind.is_mask, frame);
        const LightOptions light{.white_nits = options_.white_nits};
        check_light(colors.source, colors.destination, light);
        if (is_interlaced(desc.scan)) {
            check_can_deinterlace(desc);
        }
        const FrameDesc expanded = expanded_layer(desc, frame);
        const Rect visible = clipped({layer.x, layer.y, expanded.width, expanded.height}, frame);
        if (visible.width == 0) {
            return;
        }
        Item& item = items_.emplace_back(model_);
        item.operands = {Operand{destination}, Operand{picture}};
        item.geometry.destination = frame;
        item.geometry.source = identical(expanded, desc) ? desc.resized(1, 1) : desc;
        item.geometry = item.geometry.of_one_picture();
        item.geometry.lowers_peak = lowers_peak(colors.source, colors.destination, light);
        item.planner = key_of(kind);
        item.values =
            std::make_shared<const Values>(light_values(colors.source, colors.destination, light));
        place(item, destination, layer, visible);
    }

    void place(Item& item, const Frame& destination, const Layer& layer, const Rect& visible) {
        const FrameDesc& frame = destination.desc();
        const Rect touched = on_whole_cells(visible, frame);
        int left = 0;
        int top = 0;
        // Bit fields are unpacked and packed again, so a layer gets a view that is little larger.
        if (has_bit_fields(format_info(frame.format))) {
            const Rect around = on_whole_blocks(visible, frame);
            const Frame& view = views_.emplace_back(destination.crop(around));
            item.operands[destination_frame] = Operand{view};
            item.geometry.destination = view.desc().with_count(1);
            left = around.x;
            top = around.y;
        }
        Rect& written = written_.emplace_back(on_whole_blocks(visible, frame));
        if (&destination != &destination_) {
            // Each row of a field stands for two of the frame's.
            written = {written.x, 2 * written.y, written.width, 2 * written.height};
        }
        const auto edges = [&](const Rect& rect, std::span<int, 4> sides) {
            std::ranges::copy(std::array{rect.x - left, rect.y - top, rect.x + rect.width - left,
                                         rect.y + rect.height - top},
                              sides.begin());
        };
        wire::LayerPlace made{
            layer.x - left, layer.y - top, {}, {}, static_cast<float>(layer.opacity), {}, 0};
        edges(visible, made.visible);
        edges(touched, made.touched);
        if (const std::optional<Color>& color = layer.color) {
            std::ranges::transform(codes_of(unpacked(frame), *color, options_.white_nits),
                                   std::begin(made.color),
                                   [](double code) { return static_cast<float>(code); });
            made.opacity *= static_cast<float>(opacity_of(*color));
        }
        item.details = {words_of(made), 0, {touched.width, touched.height}};
    }

    const Stream& stream_;
    const Frame& destination_;
    Item model_;
    OverlayOptions options_;
    std::vector<Item> items_;
    std::vector<Rect> written_;
    std::list<Frame> views_;
    std::list<Key> keys_;
};

} // namespace

Event overlay(const Stream& stream, const Frame& destination, std::span<const Layer> layers,
              const OverlayOptions& options) {
    const TracedCall call{stream, "overlay"};
    LayerItems items{stream, destination, options};
    for (const Layer& layer : layers) {
        with_subject([&] { items.add(layer); }, "layer ", &layer - layers.data());
    }
    return run_items(stream, items.in_order(), true);
}

Event overlay(const Stream& stream, const Frame& destination, const Layer& layer,
              const OverlayOptions& options) {
    return overlay(stream, destination, std::span{&layer, 1}, options);
}

} // namespace clframe
