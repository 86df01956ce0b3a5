#pragma once

/// @file
/// FFmpeg's `AV_PIX_FMT_OPENCL` frames, which stay on their device.
///
///     const Context context = ffmpeg::adopt(*opencl_device);
///     const Event done = scale(Stream{context}, ffmpeg::wrap(context, *mapped), small);

#include <clframe/interop/ffmpeg.hpp>
#include <clframe/interop/opencl.hpp>

extern "C" {
#include <libavutil/hwcontext_opencl.h>
}

#include <vector>

namespace clframe::ffmpeg {

/// opencl::adopt() for a reference to an `AVHWDeviceContext` of the type OpenCL.
[[nodiscard]] inline Context adopt(const AVBufferRef& device, const ContextOptions& options = {}) {
    const auto& hardware = *reinterpret_cast<const AVHWDeviceContext*>(device.data);
    if (hardware.type != AV_HWDEVICE_TYPE_OPENCL) {
        const char* name = av_hwdevice_get_type_name(hardware.type);
        throw InvalidArgument{std::string{"the FFmpeg device is "} +
                              (name != nullptr ? name : "of no known type") +
                              ", not opencl; use av_hwdevice_ctx_create_derived"};
    }
    const auto& handles = *static_cast<const AVOpenCLDeviceContext*>(hardware.hwctx);
    return opencl::adopt(handles.context, handles.device_id, options);
}

/// opencl::wrap_images() for the frame's images, less what its `crop_` members leave out. `tags`
/// are as for describe().
///
/// Keep your reference to the AVFrame until the work on it is done: FFmpeg reuses the images of a
/// frame that has been freed, and its own queue does not wait for a Stream.
[[nodiscard]] inline Frame wrap(const Context& context, const AVFrame& frame,
                                const Tags& tags = {}) {
    const FrameDesc desc = describe(frame, tags);
    if (frame.format != AV_PIX_FMT_OPENCL) {
        throw InvalidArgument{"the AVFrame is in host memory; use ffmpeg::view and upload"};
    }
    std::vector<cl_mem> images(static_cast<std::size_t>(format_info(desc.format).plane_count));
    for (std::size_t plane = 0; plane < images.size(); ++plane) {
        images[plane] = reinterpret_cast<cl_mem>(frame.data[plane]);
    }
    return opencl::wrap_images(context, desc.resized(frame.width, frame.height), images)
        .crop({static_cast<int>(frame.crop_left), static_cast<int>(frame.crop_top), desc.width,
               desc.height});
}

} // namespace clframe::ffmpeg
