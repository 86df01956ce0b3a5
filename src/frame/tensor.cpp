#include <clframe/tensor.hpp>

#include "runtime/access.hpp"
#include "runtime/buffer.hpp"
#include "util/integers.hpp"
#include "util/text.hpp"

namespace clframe {
namespace {

using namespace detail;

int pictures_per_slot(TensorLayout layout) {
    return layout == TensorLayout::nchw ? 3 : 1;
}

Frame allocate_dense(const Context& context, const FrameDesc& desc) {
    const BufferPtr buffer = allocate_buffer(context, desc.packed_bytes());
    const PlaneSize size = desc.plane_size(0);
    return Access::frame(
        context, desc,
        {FramePlane{buffer, {0, size.row_bytes, size.row_bytes * to_size(size.rows)}}});
}

TensorDesc describe(const FrameDesc& storage) {
    const FormatInfo& info = format_info(storage.format);
    if (info.family != Family::array ||
        !(info.component_count == 3 || (info.component_count == 1 && storage.count % 3 == 0))) {
        refuse(to_string(storage), " is no tensor's storage, which is a plain array of three ",
               "channels, or of one channel with three pictures for each slot");
    }
    const TensorLayout layout = info.component_count == 3 ? TensorLayout::nhwc : TensorLayout::nchw;
    const TensorDesc desc{storage.width, storage.height, storage.count / pictures_per_slot(layout),
                          layout, info.sample};
    (void)desc.storage();
    return desc;
}

} // namespace

Tensor::Tensor(const Context& context, const TensorDesc& desc)
    : storage_{allocate_dense(context, desc.storage())}, desc_{desc} {}

Tensor::Tensor(const Frame& storage) : storage_{storage}, desc_{describe(storage.desc())} {}

Tensor Tensor::slots(int first, int count) const {
    if (first < 0 || count < 1 || first > desc_.count - count) {
        refuse(count, " slot(s) from index ", first, " are not among the tensor's ", desc_.count);
    }
    const int pictures = pictures_per_slot(desc_.layout);
    return Tensor{storage_.pictures(first * pictures, count * pictures)};
}

Event download(const Stream& stream, const Tensor& source, std::span<std::byte> destination) {
    const Frame& storage = source.storage();
    return download(stream, storage,
                    HostView::packed(storage.desc(), destination.data(), destination.size()));
}

} // namespace clframe
