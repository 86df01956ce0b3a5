// The Python tests try this adapter beside PyTorch, and the benchmark beside CUDA's runtime.

#include <clframe/clframe.hpp>
#include <clframe/interop/cuda.hpp>

#include "support/catch.hpp"
#include "support/operations.hpp"

using namespace clframe;
using namespace test;

namespace {

constexpr FrameDesc desc{Format::nv12, 70, 34};

} // namespace

TEST_CASE("cuda: other drivers, and ordinary frames, are refused by name") {
    for (const Context& each : contexts()) {
        const Frame ordinary{each, desc};
        CHECK_FALSE(cuda::is_shared(ordinary));
        CHECK_REFUSED(cuda::surface(ordinary), "did not come from cuda::allocate");
        CHECK_REFUSED(cuda::hand_to_opencl(Stream{each}, {&ordinary, 1}), "did not come from");
        if (each.device().platform_name != "NVIDIA CUDA") {
            CHECK_ERROR(DeviceNotFound, cuda::allocate(each, desc),
                        each.device().name + " is not run by NVIDIA's driver");
        }
    }
}

TEST_CASE("cuda: what one side writes, the other reads") {
    if (context().device().platform_name != "NVIDIA CUDA") {
        report_skip("the default device is not NVIDIA's");
        return;
    }
    const Stream stream{context()};
    const std::array shared{cuda::allocate(context(), desc.resized(128, 40)),
                            cuda::allocate(context(), desc.with_count(2))};
    const Frame pitched = shared[0].crop({2, 2, desc.width, desc.height});
    const std::array surfaces{cuda::surface(pitched), cuda::surface(pitched)};
    for (std::uint32_t round = 0; round < 20; ++round) {
        const Picture picture = noise(desc, round);
        cuda::hand_to_opencl(stream, shared);
        upload(stream, picture.view(), pitched);
        cuda::hand_to_cuda(stream, shared);
        cuda::copy_in(surfaces, shared[1]);
        cuda::hand_to_opencl(stream, shared, nullptr);
        invert(stream, shared[1]);
        cuda::hand_to_cuda(stream, shared);
        cuda::copy_out(shared[1][1], std::span{surfaces}.first(1), nullptr);
        cuda::hand_to_opencl(stream, shared);
        check_exact(fetch(stream, pitched), reference_invert(picture));
        cuda::hand_to_cuda(stream, shared);
    }
    CHECK_REFUSED(cuda::copy_in(surfaces, shared[1][0]), "not among the frame's 1");
    CHECK_REFUSED(cuda::copy_in(std::array{cuda::Surface{desc}}, shared[1]), "surface 0: plane 0");
}
