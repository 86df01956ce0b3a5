#pragma once

/// @file
/// The exceptions.

#include <clframe/export.hpp>

#include <stdexcept>
#include <string>

namespace clframe {

/// The base of every exception that clframe throws. `what()` names the cause.
class CLFRAME_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An argument breaks a rule. Nothing was enqueued.
class CLFRAME_API InvalidArgument : public Error {
public:
    using Error::Error;
};

/// No OpenCL driver is installed, or no device matches a selector.
class CLFRAME_API DeviceNotFound : public Error {
public:
    using Error::Error;
};

/// An OpenCL call failed.
class CLFRAME_API DriverError : public Error {
public:
    DriverError(const std::string& message, int code) : Error{message}, code_{code} {}

    /// The OpenCL error code, such as -5 for `CL_OUT_OF_RESOURCES`.
    [[nodiscard]] int code() const noexcept { return code_; }

private:
    int code_;
};

/// A kernel source is missing or does not compile. `what()` ends with the log.
class CLFRAME_API BuildError : public Error {
public:
    BuildError(const std::string& summary, const std::string& log)
        : Error{log.empty() ? summary : summary + ":\n" + log}, log_size_{log.size()} {}

    /// The compiler's messages, with the names and line numbers of the `.cl` files.
    [[nodiscard]] std::string log() const {
        const std::string message = what();
        return message.substr(message.size() - log_size_);
    }

private:
    std::size_t log_size_;
};

} // namespace clframe
