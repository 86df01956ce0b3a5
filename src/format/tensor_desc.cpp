#include <clframe/tensor.hpp>

#include "util/text.hpp"

namespace clframe {
namespace {

using namespace detail;

constexpr EnumNames<TensorLayout, 2> layouts{"tensor layout", {"nchw", "nhwc"}};
constexpr EnumNames<ChannelOrder, 2> orders{"channel order", {"rgb", "bgr"}};
constexpr EnumNames<Fit, 2> fits{"fit", {"stretch", "letterbox"}};

Format storage_format(SampleType sample, bool planar) {
    switch (sample) {
    case SampleType::f32:
        return planar ? Format::f32x1 : Format::f32x3;
    case SampleType::f16:
        return planar ? Format::f16x1 : Format::f16x3;
    case SampleType::u8:
        return planar ? Format::u8x1 : Format::u8x3;
    default:
        refuse("a tensor's samples are f32, f16 or u8");
    }
}

} // namespace

std::string_view to_string(TensorLayout layout) {
    return layouts.name(layout);
}

std::string_view to_string(ChannelOrder order) {
    return orders.name(order);
}

std::string_view to_string(Fit fit) {
    return fits.name(fit);
}

TensorLayout parse_tensor_layout(std::string_view name) {
    return layouts.parse(name);
}

ChannelOrder parse_channel_order(std::string_view name) {
    return orders.parse(name);
}

Fit parse_fit(std::string_view name) {
    return fits.parse(name);
}

FrameDesc TensorDesc::storage() const {
    layouts.check(layout);
    const bool planar = layout == TensorLayout::nchw;
    const int most_slots = planar ? max_count / 3 : max_count;
    if (count < 1 || count > most_slots) {
        refuse("the tensor's count ", count, " is not between 1 and ", most_slots);
    }
    const FrameDesc desc{storage_format(sample, planar), width, height, planar ? 3 * count : count};
    validate(desc);
    return desc;
}

} // namespace clframe
