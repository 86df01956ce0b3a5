#include <clframe/interop/opencl.h>
#include <clframe/interop/opencl.hpp>

#include "c/boundary.hpp"

using namespace clframe;
using namespace detail;

clframe_status clframe_opencl_adopt_context(cl_context adopted, cl_device_id device,
                                            const clframe_context_options* options,
                                            clframe_context** context) {
    return created(context, [&] { return opencl::adopt(adopted, device, from_c(options)); });
}

clframe_status clframe_opencl_adopt_stream(const clframe_context* context, cl_command_queue adopted,
                                           const clframe_stream_options* options,
                                           clframe_stream** stream) {
    return created(stream, [&] {
        return opencl::adopt(from_c(context, "context"), adopted, from_c(options));
    });
}

clframe_status clframe_opencl_wrap_event(cl_event wrapped, clframe_event** event) {
    return created(event, [&] { return opencl::wrap(wrapped); });
}

clframe_status clframe_opencl_wrap(const clframe_context* context, const clframe_desc* desc,
                                   const clframe_opencl_plane* planes, size_t count,
                                   clframe_frame** frame) {
    return created(frame, [&] {
        std::vector<opencl::BufferPlane> own;
        for (const auto& [buffer, offset, pitch, stride] : needed(planes, count, "planes")) {
            own.push_back({buffer, {offset, pitch, stride}});
        }
        return opencl::wrap(from_c(context, "context"), from_c(desc, "desc"), own);
    });
}

clframe_status clframe_opencl_wrap_images(const clframe_context* context, const clframe_desc* desc,
                                          const cl_mem* images, size_t count,
                                          clframe_frame** frame) {
    return created(frame, [&] {
        return opencl::wrap_images(from_c(context, "context"), from_c(desc, "desc"),
                                   needed(images, count, "images"));
    });
}

clframe_status clframe_opencl_native_device(const clframe_context* context, cl_device_id* native) {
    return answered(native, [&] { return opencl::native(from_c(context, "context").device()); });
}

clframe_status clframe_opencl_native_context(const clframe_context* context, cl_context* native) {
    return answered(native, [&] { return opencl::native(from_c(context, "context")); });
}

clframe_status clframe_opencl_native_stream(const clframe_stream* stream,
                                            cl_command_queue* native) {
    return answered(native, [&] { return opencl::native(from_c(stream, "stream")); });
}

clframe_status clframe_opencl_native_event(const clframe_event* event, cl_event* native) {
    return answered(native, [&] { return opencl::native(from_c(event, "event")); });
}

clframe_status clframe_opencl_native_plane(const clframe_frame* frame, int32_t index,
                                           clframe_opencl_plane* native) {
    return answered(native, [&] {
        const Frame& own = from_c(frame, "frame");
        const auto [offset, pitch, stride] = own.layout(index);
        return clframe_opencl_plane{opencl::native(own, index), offset, pitch, stride};
    });
}

clframe_status clframe_opencl_native_buffer(const clframe_buffer* buffer, cl_mem* native) {
    return answered(native, [&] { return opencl::native(from_c(buffer, "buffer")); });
}
