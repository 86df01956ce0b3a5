#pragma once

#include <functional>

namespace bench {

/// Wall time for one picture.
struct Time {
    double median_s = 0;
    double spread = 0; ///< The range of the middle half of the passes, over the median.
};

/// Warms up, then repeats `pass`, which does `pictures` pictures, for about `seconds`. `between`
/// follows each pass, and is not timed.
Time measure(
    const std::function<void()>& pass, int pictures, double seconds,
    const std::function<void()>& between = [] {});

/// Calls `work(thread, picture)` for every picture, on `threads` threads at once.
void in_parallel(int threads, int pictures, const std::function<void(int, int)>& work);

} // namespace bench
