#include "bench/measure.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <vector>

namespace bench {

Time measure(const std::function<void()>& pass, int pictures, double seconds,
             const std::function<void()>& between) {
    using Clock = std::chrono::steady_clock;
    constexpr std::size_t fewest_passes = 5;
    pass();
    between();
    std::vector<double> times;
    double spent = 0;
    while (spent < seconds || times.size() < fewest_passes) {
        const auto start = Clock::now();
        pass();
        times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
        between();
        spent += std::chrono::duration<double>(Clock::now() - start).count();
    }
    std::ranges::sort(times);
    const double median = times[times.size() / 2];
    return {median / pictures, (times[times.size() * 3 / 4] - times[times.size() / 4]) / median};
}

void in_parallel(int threads, int pictures, const std::function<void(int, int)>& work) {
    std::atomic<int> next{0};
    std::vector<std::future<void>> workers;
    workers.reserve(static_cast<std::size_t>(threads));
    for (int thread = 0; thread < threads; ++thread) {
        workers.push_back(std::async(std::launch::async, [&, thread] {
            for (int picture = next++; picture < pictures; picture = next++) {
                work(thread, picture);
            }
        }));
    }
    for (std::future<void>& worker : workers) {
        worker.get();
    }
}

} // namespace bench
