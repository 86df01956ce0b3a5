#pragma once

// The controls of an OpenCL layer that makes calls fail with CL_OUT_OF_RESOURCES. The ICD loader
// loads it when OPENCL_LAYERS names it. A program that is not linked to it is controlled by
// FAIL_CALL, which holds the name of a call that always fails.

#include <atomic>

namespace faults {

struct Controls {
    std::atomic<bool> loaded{false};
    std::atomic<long> calls{0};       ///< Retaining and releasing do not count, and never fail.
    std::atomic<long> fail_at{0};     ///< The value of `calls` that fails; 0 for none.
    std::atomic<bool> lasting{false}; ///< Later calls fail too, as on a device that is lost.
    std::atomic<const char*> first_failed{nullptr};
    std::atomic<long> references{0}; ///< To contexts, queues, memory, programs, kernels and events.
};

Controls& controls();

} // namespace faults
