#include <clframe/tensor.hpp>

#include "util/text.hpp"

namespace clframe {
namespace {

using namespace detail;

Format storage_format(SampleType sample, int channels) {
    for (const Format first :
         {Format::f32x1, Format::f16x1, Format::u8x1, Format::s8x1, Format::u16x1}) {
        if ((first == Format::u16x1 ? SampleType::bf16 : format_info(first).sample) == sample) {
            return static_cast<Format>(static_cast<int>(first) + channels - 1);
        }
    }
    refuse("a tensor's samples are f32, f16 or u8, or else s8 or bf16");
}

} // namespace

FrameDesc TensorDesc::storage() const {
    (void)to_string(layout);
    const bool planar = layout == TensorLayout::nchw;
    if (channels != 1 && channels != 3 && channels != 4) {
        refuse("a tensor has 1, 3 or 4 channels, and not ", channels);
    }
    const int pictures = planar ? channels : 1;
    check_between("the tensor's count", count, 1, max_count / pictures);
    const FrameDesc desc{storage_format(sample, planar ? 1 : channels), width, height,
                         pictures * count};
    validate(desc);
    return desc;
}

} // namespace clframe
