#include "plan/rects/overlay.hpp"

#include "frame/placement.hpp"
#include "launch/run.hpp"
#include "plan/color/codes.hpp"
#include "plan/color/light.hpp"
#include "plan/rects/rects.hpp"
#include "plan/rows/bit_fields.hpp"
#include "util/text.hpp"

#include <list>

namespace clframe {
namespace {

using namespace detail;

struct Overlay {
    static void check(const Geometry& /*geometry*/) {}

    [[nodiscard]] static Plan plan(const Geometry& geometry, const Conditions& conditions) {
        return plan_overlay(geometry, conditions);
    }

    friend bool operator==(const Overlay&, const Overlay&) = default;
};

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
    if (!(layer.opacity >= 0 && layer.opacity <= 1)) {
        refuse("opacity ", layer.opacity, " is not between 0 and 1");
    }
    if (layer.color && format_info(desc.format).component_count != 1) {
        refuse("it has a colour, so it must be a gray mask, and not ", to_string(desc.format));
    }
    if (layer.color) {
        (void)samples_of(unpacked(destination.desc()), *layer.color);
    }
}

/// Makes the items of a call's layers.
class LayerItems {
public:
    LayerItems(const Stream& stream, const Frame& destination, const OverlayOptions& options)
        : stream_{stream}, destination_{destination}, model_{item_within(stream, destination)},
          light_{.map = options.map_light, .white_nits = options.white_nits} {
        check_picture(destination.desc(), "destination");
    }

    void add(const Layer& layer) {
        check_layer(stream_, layer, destination_);
        const FrameDesc& desc = layer.frame.desc();
        const bool has_codes = layer.color && layer.color->kind == Color::Kind::codes;
        const LayerKind kind{layer.color.has_value(),
                             layer.premultiplied && has_alpha(format_info(desc.format)),
                             light_.map && !has_codes};
        const FrameDesc colors = layer_colors(desc, kind, destination_.desc());
        const LightOptions light{.map = kind.maps_light, .white_nits = light_.white_nits};
        check_light(colors, destination_.desc(), light);
        const Rect visible =
            clipped({layer.x, layer.y, desc.width, desc.height}, destination_.desc());
        if (visible.width == 0) {
            return;
        }
        Item& item = items_.emplace_back(model_);
        item.operands[source_frame] = Operand{layer.frame};
        item.geometry.source = (is_expanded_first(desc) ? desc : desc.resized(1, 1)).with_count(1);
        item.geometry.layer = kind;
        item.values =
            std::make_shared<const Values>(light_values(colors, destination_.desc(), light));
        place(item, layer, visible, colors);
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
    void place(Item& item, const Layer& layer, const Rect& visible, const FrameDesc& colors) {
        const FrameDesc& frame = destination_.desc();
        const Rect touched = on_whole_cells(visible, frame);
        int left = 0;
        int top = 0;
        // Bit fields are unpacked and packed again, so a layer gets a view that is little larger.
        if (has_bit_fields(format_info(frame.format))) {
            const Rect around = written_.emplace_back(on_whole_blocks(visible, frame));
            const Frame& view = views_.emplace_back(destination_.crop(around));
            item.operands[destination_frame] = Operand{view};
            item.geometry.destination = view.desc().with_count(1);
            left = around.x;
            top = around.y;
        } else {
            written_.push_back(touched);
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
            std::ranges::transform(codes_of(colors, *color), std::begin(made.color),
                                   [](double code) { return static_cast<float>(code); });
            made.opacity *=
                color->kind == Color::Kind::rgb ? static_cast<float>(color->values[3]) : 1;
        }
        item.details = {words_of(made), 0, {touched.width, touched.height}};
    }

    const Stream& stream_;
    const Frame& destination_;
    Item model_;
    LightOptions light_;
    std::vector<Item> items_;
    std::vector<Rect> written_;
    std::list<Frame> views_;
};

} // namespace

Event overlay(const Stream& stream, const Frame& destination, std::span<const Layer> layers,
              const OverlayOptions& options) {
    LayerItems items{stream, destination, options};
    for (const Layer& layer : layers) {
        try {
            items.add(layer);
        } catch (const InvalidArgument& error) {
            refuse("layer ", &layer - layers.data(), ": ", error.what());
        }
    }
    return run_items(stream, Overlay{}, items.in_order(), true);
}

Event overlay(const Stream& stream, const Frame& destination, const Layer& layer,
              const OverlayOptions& options) {
    return overlay(stream, destination, std::span{&layer, 1}, options);
}

} // namespace clframe
