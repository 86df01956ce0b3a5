#pragma once

#include "ops/frame_arguments.hpp"
#include "plan/row_shape.hpp"

namespace clframe::detail {

/// The stream's shape, or the general one where it is the GPU's and a frame's buffer ends within a
/// word. Null frames are skipped.
RowShape row_shape(const Stream& stream, std::initializer_list<const Frame*> frames);

/// `source.defines` gets those of cl/row_work.h added.
Kernel& row_kernel(const Context& context, const RowKernel& kernel, RowShape shape,
                   ProgramSource source = {});

/// A kernel that uses cl/row_work.h, with its work divided.
class RowLaunch {
public:
    RowLaunch(Kernel& kernel, RowShape shape, const std::vector<RowPart>& parts, int pictures);

    /// `arguments` follow the kernel's Extents.
    template <typename... Arguments>
    void enqueue(Submission& submission, const Arguments&... arguments) const {
        submission.launch(*kernel_, grid_, extents_, arguments...);
    }

private:
    Kernel* kernel_;
    Grid grid_;
    wire::Extents extents_{};
};

} // namespace clframe::detail
