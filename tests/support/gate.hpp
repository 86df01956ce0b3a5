#pragma once

#include <clframe/interop/opencl.hpp>

namespace test {

/// Holds back a stream's later work for as long as it lives.
class Gate {
public:
    explicit Gate(const clframe::Stream& stream)
        : event_{clCreateUserEvent(clframe::opencl::native(stream.context()), nullptr)} {
        stream.wait(clframe::opencl::wrap(event_));
    }
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate() {
        clSetUserEventStatus(event_, CL_COMPLETE);
        clReleaseEvent(event_);
    }

private:
    cl_event event_;
};

} // namespace test
