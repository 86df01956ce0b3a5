#pragma once

#include <functional>
#include <vector>

namespace bench {

/// Wall time for one picture.
struct Time {
    double median_s = 0;
    double spread = 0; ///< The range of the middle half of the passes, over the median.
};

/// Something to time, which does `pictures` pictures.
struct Contender {
    std::function<void()> pass;
    int pictures = 1;
    std::function<void()> after = [] {}; ///< Follows each pass, and is not timed.
    /// Each turn starts with a pass that is not timed: a GPU is slow to switch between two drivers.
    bool settles = false;
};

/// Warms up, then gives each contender about `seconds`. They take turns, so that a machine whose
/// speed drifts treats them alike.
std::vector<Time> measure(const std::vector<Contender>& contenders, double seconds);

/// Calls `work(thread, picture)` for every picture, on `threads` threads at once.
void in_parallel(int threads, int pictures, const std::function<void(int, int)>& work);

} // namespace bench
