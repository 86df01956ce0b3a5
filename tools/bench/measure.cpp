#include "bench/measure.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <vector>

namespace bench {

std::vector<Time> measure(const std::vector<Contender>& contenders, double seconds) {
    using Clock = std::chrono::steady_clock;
    const auto since = [](Clock::time_point start) {
        return std::chrono::duration<double>(Clock::now() - start).count();
    };
    constexpr int fewest_turns = 5;
    std::vector<std::vector<double>> samples(contenders.size());
    const Clock::time_point first = Clock::now();
    const double all_seconds = seconds * static_cast<double>(contenders.size());
    for (int turn = 0; turn <= fewest_turns || since(first) < all_seconds; ++turn) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            if (contenders[i].settles) {
                contenders[i].pass();
            }
            const Clock::time_point start = Clock::now();
            contenders[i].pass();
            if (turn > 0) {
                samples[i].push_back(since(start) / contenders[i].pictures);
            }
            contenders[i].after();
        }
    }
    std::vector<Time> times;
    for (std::vector<double>& each : samples) {
        std::ranges::sort(each);
        const double median = each[each.size() / 2];
        times.push_back({median, (each[each.size() * 3 / 4] - each[each.size() / 4]) / median});
    }
    return times;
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
