#pragma once

// What the tools' main functions share.

#include <clframe/error.hpp>

#include <cstdio>
#include <string>

namespace tools {

enum ExitStatus { done = 0, bad_input = 1, wrong_usage = 2, device_failure = 3 };

/// The command line is wrong, whatever the input holds.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Turns what `body` throws into a message and an exit status.
template <typename Body>
int run_tool(const char* name, const Body& body) noexcept {
    const auto fail = [name](const std::exception& error, ExitStatus status) {
        (void)std::fprintf(stderr, "%s: %s\n", name, error.what());
        return status;
    };
    try {
        return body();
    } catch (const UsageError& error) {
        fail(error, wrong_usage);
        (void)std::fprintf(stderr, "Run '%s --help' for the options and examples.\n", name);
        return wrong_usage;
    } catch (const clframe::DeviceNotFound& error) {
        return fail(error, device_failure);
    } catch (const clframe::DriverError& error) {
        return fail(error, device_failure);
    } catch (const clframe::BuildError& error) {
        return fail(error, device_failure);
    } catch (const std::exception& error) {
        return fail(error, bad_input);
    }
}

} // namespace tools
