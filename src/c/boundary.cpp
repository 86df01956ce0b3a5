#include "c/boundary.hpp"

namespace clframe::detail {
namespace {

thread_local std::string last_error;

} // namespace

clframe_status current_status() noexcept {
    try {
        last_error = current_message();
        try {
            throw;
        } catch (const FrameError& error) {
            error.rethrow_cause();
        }
    } catch (const InvalidArgument&) {
        return CLFRAME_INVALID_ARGUMENT;
    } catch (const DeviceNotFound&) {
        return CLFRAME_DEVICE_NOT_FOUND;
    } catch (const DriverError&) {
        return CLFRAME_DRIVER_ERROR;
    } catch (const BuildError&) {
        return CLFRAME_BUILD_ERROR;
    } catch (const CallerFailure& error) {
        return error.status;
    } catch (const std::bad_alloc&) {
        return CLFRAME_OUT_OF_MEMORY;
    } catch (...) {
        return CLFRAME_OTHER_ERROR;
    }
}

/// A function that passes a status on has failed in a call, whose message says more.
void check_returned(clframe_status status, const char* function, const char* what) {
    if (status != CLFRAME_OK) {
        throw CallerFailure{status == CLFRAME_STOPPED
                                ? text("the ", function, " function stopped the ", what)
                                : clframe_last_error(),
                            status};
    }
}

void check_size(const void* structure, std::size_t least_bytes, std::size_t known_bytes,
                const char* name) {
    const std::size_t size = *static_cast<const std::size_t*>(structure);
    // No structure will grow to this, so a size beyond it was never set.
    constexpr std::size_t most_bytes = 1024;
    if (size < least_bytes || size > most_bytes || size % alignof(std::size_t) != 0) {
        refuse(name, ": size is ", size, ", and the structure has ", known_bytes,
               " bytes; set it up with CLFRAME_INIT");
    }
    const std::span later = std::span{static_cast<const std::byte*>(structure), size}.subspan(
        std::min(size, known_bytes));
    if (std::ranges::any_of(later, [](std::byte byte) { return byte != std::byte{}; })) {
        refuse(name, ": a member is set that clframe ", version(), " does not have");
    }
}

std::vector<Frame> frames_from(clframe_frame* const* frames, std::size_t count, const char* name) {
    std::vector<Frame> found;
    found.reserve(count);
    for (const clframe_frame* frame : needed(frames, count, name)) {
        if (frame == nullptr) {
            refuse(name, '[', found.size(), "] is null");
        }
        found.push_back(frame->value);
    }
    return found;
}

} // namespace clframe::detail

const char* clframe_last_error() {
    return clframe::detail::last_error.c_str();
}

const char* clframe_version() {
    return CLFRAME_VERSION;
}
