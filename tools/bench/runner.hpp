#pragma once

#include "bench/cases.hpp"
#include "bench/measure.hpp"

namespace bench {

struct Settings {
    int pictures_per_call = 1;
    double seconds = 0.5; ///< For each measurement.
};

struct PeerTime {
    std::string name;
    Time time;
};

struct Row {
    std::string name;
    std::string kernel;
    std::size_t bytes = 0;        ///< The least that must move for a picture: read plus written.
    std::size_t source_bytes = 0; ///< Of one picture.
    Time time;
    std::vector<PeerTime> peers;
};

/// Bytes read plus written a second by a plain copy: `memcpy` on all of a CPU device's cores, and
/// the driver's buffer copy on any other device.
double measure_copy_rate(const clframe::Context& context, const Settings& settings);

/// Checks clframe's result, and each peer's on a CPU device, and then times them.
Row run_case(const clframe::Context& context, const Case& work, const Settings& settings);

} // namespace bench
