// A program's own OpenCL objects.

#define CL_TARGET_OPENCL_VERSION 120

#include "expect.hpp"

#include <clframe/interop/opencl.hpp>

namespace frozen {
using namespace clframe;

void own_objects() {
    cl_device_id device = opencl::native(select_device());
    cl_context own_context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(own_context, device, 0, nullptr);
    const Context context = opencl::adopt(own_context);
    const Stream stream = opencl::adopt(context, queue);
    EXPECT(opencl::native(context) == own_context && opencl::native(stream) == queue);
    EXPECT(opencl::native(opencl::adopt(own_context, device).device()) == device);
    EXPECT(opencl::adopt(own_context, device, {.disk_cache = false}) != context);
    EXPECT(opencl::adopt(context, queue, {.shape = Shape::general}).shape() == Shape::general);

    const FrameDesc desc{Format::nv12, 2, 2};
    Bytes bytes{0, 1, 2, 0, 3, 4, 0, 5, 6};
    cl_mem buffer = clCreateBuffer(own_context, CL_MEM_READ_WRITE, bytes.size(), nullptr, nullptr);
    cl_event written = nullptr;
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, bytes.size(), bytes.data(), 0, nullptr, &written);
    const std::array<opencl::BufferPlane, 2> planes{
        {{buffer, {1, 3}}, {.buffer = buffer, .layout = {.offset_bytes = 7, .pitch_bytes = 2}}}};
    const Frame frame = opencl::wrap(context, desc, planes);
    EXPECT(opencl::native(frame, 1) == buffer && frame.layout(1).offset_bytes == 7);

    const Stream other{context};
    other.wait(opencl::wrap(written));
    const Event done = invert(other, frame);
    cl_event after = opencl::native(done);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes.size(), bytes.data(), 1, &after, nullptr);
    EXPECT(bytes == Bytes{0, 254, 253, 0, 252, 251, 0, 250, 249} && opencl::native(Event{}) == nullptr);

    if (context.device().image_support) {
        const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
        cl_image_desc size{};
        size.image_type = CL_MEM_OBJECT_IMAGE2D;
        size.image_width = size.image_height = 1;
        Bytes pixel{1, 2, 3, 4};
        cl_mem image = clCreateImage(own_context, CL_MEM_COPY_HOST_PTR, &format, &size, pixel.data(), nullptr);
        const Frame surface = opencl::wrap_images(context, {Format::rgba, 1, 1}, std::array{image});
        EXPECT(opencl::native(surface, 0) == image && samples_in(stream, surface) == pixel);
        clReleaseMemObject(image);
    } else if (failures == 0) {
        std::cout << "TEST SKIPPED: the device has no images\n";
    }
    clReleaseEvent(written);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(own_context);
}

} // namespace frozen

int main() {
    frozen::own_objects();
    return frozen::failures != 0;
}
