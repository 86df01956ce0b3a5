#include <clframe/kernel.hpp>

#include "format/geometry.hpp"
#include "frame/images.hpp"
#include "frame/placement.hpp"
#include "ops/frame_arguments.hpp"
#include "plan/defines.hpp"
#include "runtime/context_state.hpp"

#include <map>

namespace clframe {
namespace {

using detail::Access;
using detail::refuse;

std::string define_lines(const KernelOptions& options) {
    std::string lines;
    for (const auto& [name, value] : options.defines) {
        if (!detail::is_identifier(name)) {
            refuse("the macro name '", name, "' is not an identifier");
        }
        if (value.find_first_of(std::string_view{"\r\n\0", 3}) != std::string::npos ||
            value.ends_with('\\')) {
            refuse("the value of the macro ", name, " is more than one line");
        }
        lines += detail::define(name, value);
    }
    return lines;
}

struct OwnArguments {
    const std::vector<KernelArgument>& arguments;

    void add_to(detail::ArgumentList& list) const {
        for (const KernelArgument& argument : arguments) {
            const std::optional<Frame>& frame = Access::frame(argument);
            if (!frame) {
                list.add_bytes(Access::bytes(argument));
            }
            for (std::size_t plane = 0; frame && plane < detail::plane_count(frame->desc());
                 ++plane) {
                list.add(*Access::planes(*frame)[plane].buffer);
                list.add(detail::plane_address(*frame, plane));
            }
        }
    }
};

/// Each wrapping of an image has its own copy, and the one written back last would win.
void check_wrapped_once(const std::vector<KernelArgument>& arguments) {
    std::map<cl_mem, const detail::Buffer*> copies;
    for (const KernelArgument& argument : arguments) {
        const std::optional<Frame>& frame = Access::frame(argument);
        if (!frame || !detail::has_images(*frame)) {
            continue;
        }
        for (std::size_t plane = 0; plane < detail::plane_count(frame->desc()); ++plane) {
            const detail::Buffer* own = Access::planes(*frame)[plane].buffer.get();
            if (copies.emplace(own->object(), own).first->second != own) {
                refuse("two arguments wrap one image; pass the same frame, or views of it");
            }
        }
    }
}

void check_launch(const Stream& stream, const Kernel& kernel, const LaunchSize& size,
                  const std::vector<KernelArgument>& arguments) {
    if (Access::context(kernel) != stream.context()) {
        refuse("the kernel belongs to another context than the stream");
    }
    for (std::size_t axis = 0; axis < size.items.size(); ++axis) {
        const std::size_t group = size.group ? (*size.group)[axis] : 1;
        if (size.items[axis] == 0 || group == 0 || size.items[axis] % group != 0) {
            refuse("dimension ", axis, ": ", size.items[axis],
                   " items are not a positive multiple of ", group);
        }
    }
    std::size_t given = 0;
    for (const KernelArgument& argument : arguments) {
        const std::optional<Frame>& frame = Access::frame(argument);
        if (frame) {
            detail::check_context(stream, *frame, "frame");
        }
        given += frame ? 2 * detail::plane_count(frame->desc()) : 1;
    }
    check_wrapped_once(arguments);
    const detail::Kernel& built = Access::kernel(kernel);
    if (given != built.parameter_count) {
        refuse(built.name, " has ", built.parameter_count, " parameters, and the arguments fill ",
               given, "; a frame fills two for each plane");
    }
}

} // namespace

Kernel::Kernel(const Context& context, const std::filesystem::path& file, const std::string& name,
               const KernelOptions& options)
    : context_{context}, kernel_{&Access::state(context).programs.own_kernel(
                             file, define_lines(options), name)} {}

Event launch(const Stream& stream, const Kernel& kernel, const LaunchSize& size,
             const std::vector<KernelArgument>& arguments) {
    check_launch(stream, kernel, size, arguments);
    const auto range = [](const std::array<std::size_t, 3>& n) {
        return cl::NDRange{n[0], n[1], n[2]};
    };
    detail::Submission submission{stream};
    for (const KernelArgument& argument : arguments) {
        if (const std::optional<Frame>& frame = Access::frame(argument)) {
            load_images(submission, *frame);
        }
    }
    submission.launch(Access::kernel(kernel), range(size.items),
                      size.group ? range(*size.group) : cl::NullRange, OwnArguments{arguments});
    for (const KernelArgument& argument : arguments) {
        const std::optional<Frame>& frame = Access::frame(argument);
        if (frame && Access::planes(*frame)[0].buffer->writable) {
            store_images(submission, *frame);
        }
    }
    return submission.finish();
}

} // namespace clframe
