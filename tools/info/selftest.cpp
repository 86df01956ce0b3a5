#include <clframe/error.hpp>

#include "info/reports.hpp"
#include "info/selftest_cases.hpp"

#include <fmt/format.h>

namespace info {
namespace {

using namespace clframe;

bool run_case(const Stream& stream, const SelfTestCase& test) {
    std::string kernel;
    std::string fault;
    try {
        const Frame source{stream.context(), test.source};
        const Frame destination{stream.context(), test.destination};
        const HostFrame result = seeded_frame(test.destination, true);
        upload(stream, seeded_frame(test.source, false), source);
        upload(stream, result, destination);
        kernel = test.run(stream, source, destination).kernel();
        download(stream, destination, result);
        if (const std::uint64_t digest = digest_of(result.bytes()); digest != test.digest) {
            fault = fmt::format(": the digest is {:016x}, not {:016x}", digest, test.digest);
        }
    } catch (const Error& error) {
        fault = fmt::format(": {}", error.what());
    }
    fmt::print("{}  {:<35} {:<8} {}{}\n", fault.empty() ? "pass" : "FAIL", test.name,
               to_string(stream.shape()), kernel, fault);
    (void)std::fflush(stdout);
    return fault.empty();
}

} // namespace

bool print_selftest(const Context& context) {
    const Device& device = context.device();
    fmt::print("{} ({}, driver {})\n", device.name, device.platform_name, device.driver_version);
    int runs = 0;
    int passes = 0;
    for (const SelfTestCase& test : selftest_cases()) {
        for (const Shape shape : {Shape::general, Shape::gpu, Shape::cpu}) {
            ++runs;
            passes += run_case(Stream{context, {.shape = shape}}, test) ? 1 : 0;
        }
    }
    fmt::print("{} of {} passed\n", passes, runs);
    return passes == runs;
}

} // namespace info
