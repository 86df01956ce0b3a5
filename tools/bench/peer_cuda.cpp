// What it costs to take pictures from CUDA's memory to a tensor that CUDA can read.

#include "bench/cuda_pictures.hpp"
#include "bench/pictures.hpp"
#include "bench/runner.hpp"

#include <clframe/clframe.hpp>
#include <clframe/interop/cuda.hpp>

#include <algorithm>

namespace bench {

using namespace clframe;

Row run_from_cuda(const Context& context, const Case& work, const Settings& settings) {
    const int count = work.calls == Calls::single ? 1 : settings.pictures_per_call;
    const HostFrame picture = noise(work.source);
    const std::size_t bytes = picture.bytes().size();
    const auto pitch = static_cast<std::size_t>(work.source.width);
    std::vector<std::shared_ptr<void>> memory;
    std::vector<cuda::Surface> surfaces;
    for (int i = 0; i < count; ++i) {
        auto* luma = static_cast<std::byte*>(memory.emplace_back(cuda_memory(bytes)).get());
        check(cudaMemcpy(luma, picture.bytes().data(), bytes, cudaMemcpyHostToDevice));
        surfaces.push_back({work.source, {{{luma, pitch}, {luma + bytes / 3 * 2, pitch}}}});
    }

    const Stream stream{context, {.timings = false}};
    const Frame frames = cuda::allocate(context, work.source.with_count(count));
    const Tensor batch =
        cuda::allocate(context, TensorDesc{work.destination.width, work.destination.height, count});
    const std::array shared{frames, batch.storage()};
    Row row{work.name, "", 0, {}, {}};
    const auto pass = [&] {
        cuda::copy_in(surfaces, frames, nullptr);
        cuda::hand_to_opencl(stream, shared, nullptr);
        row.kernel = to_tensor(stream, frames, batch, tensor_options(work)).done.kernel();
        cuda::hand_to_cuda(stream, shared);
    };
    pass();
    const HostFrame got{work.destination};
    check(cudaMemcpy(got.bytes().data(), cuda::surface(batch[count - 1].storage()).planes[0].data,
                     got.bytes().size(), cudaMemcpyDeviceToHost));
    const HostFrame wanted =
        to_tensor(context, picture, batch[0].desc(), tensor_options(work)).values;
    if (!std::ranges::equal(got.bytes(), wanted.bytes())) {
        throw Error{work.name + ": the tensor is wrong"};
    }
    row.time = measure({{pass, count}}, settings.seconds)[0];
    return row;
}

} // namespace bench
