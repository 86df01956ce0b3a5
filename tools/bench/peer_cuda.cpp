// What it costs to bring a picture from CUDA's memory, which OpenCL cannot reach, to a frame.

#include "bench/cuda_pictures.hpp"
#include "bench/pictures.hpp"
#include "bench/runner.hpp"

#include <clframe/clframe.hpp>

#include <algorithm>

namespace bench {

using namespace clframe;

Row run_from_cuda(const Context& context, const Case& work, const Settings& settings) {
    constexpr int frames = 16;
    const HostFrame picture = noise(work.source);
    const std::size_t bytes = picture.bytes().size();
    const std::shared_ptr<void> decoded = cuda_memory(bytes);
    check(cudaMemcpy(decoded.get(), picture.bytes().data(), bytes, cudaMemcpyHostToDevice));

    const Stream stream{context, {.timings = false}};
    const Frame frame{context, work.source};
    const HostFrame pinned = HostFrame::pinned(context, work.source);
    check(cudaHostRegister(pinned.bytes().data(), bytes, cudaHostRegisterDefault));
    const std::shared_ptr<void> registration{pinned.bytes().data(), cudaHostUnregister};
    const auto pass = [&] {
        for (int i = 0; i < frames; ++i) {
            check(cudaMemcpy(pinned.bytes().data(), decoded.get(), bytes, cudaMemcpyDeviceToHost));
            upload(stream, pinned, frame).wait();
        }
    };
    pass();
    if (!std::ranges::equal(fetch(stream, frame).bytes(), picture.bytes())) {
        throw Error{work.name + ": the frame is wrong"};
    }
    return {work.name, "", 0, measure({{pass, frames}}, settings.seconds)[0], {}};
}

} // namespace bench
