#include "media/signals.hpp"

#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <thread>

namespace media {
namespace {

std::array<std::atomic<const char*>, 2> unfinished;
std::mutex delay;

void swap_unfinished(const char* from, const char* to) {
    for (std::atomic<const char*>& slot : unfinished) {
        if (const char* expected = from; slot.compare_exchange_strong(expected, to)) {
            return;
        }
    }
}

extern "C" void end_by_signal(int signal) {
    for (const std::atomic<const char*>& slot : unfinished) {
        if (const char* path = slot.load()) {
            ::unlink(path);
        }
    }
    (void)std::signal(signal, SIG_DFL);
    (void)std::raise(signal);
}

void wait_for(sigset_t signals) {
    int signal = 0;
    if (::sigwait(&signals, &signal) == 0) {
        const auto lock = delay_signals();
        end_by_signal(signal);
        ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    }
}

} // namespace

void take_over_signals() {
    // A closed pipe ends the run quietly, even under a parent that ignores the signal.
    (void)std::signal(SIGPIPE, end_by_signal);

    // The LLVM in a driver handles these even if they were ignored, and swallows some that were
    // not. Blocked in every thread, they never reach its handlers.
    sigset_t blocked;
    sigset_t fatal;
    ::pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    sigemptyset(&fatal);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) {
        struct sigaction action {};
        ::sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN && sigismember(&blocked, signal) == 0) {
            sigaddset(&fatal, signal);
        }
        sigaddset(&blocked, signal);
    }
    // A limit on file sizes is then reported like a full disk.
    sigaddset(&blocked, SIGXFSZ);
    ::pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    std::thread{wait_for, fatal}.detach();
}

void remove_on_signal(const char* path) {
    swap_unfinished(nullptr, path);
}

void keep_on_signal(const char* path) {
    swap_unfinished(path, nullptr);
}

std::unique_lock<std::mutex> delay_signals() {
    return std::unique_lock{delay};
}

} // namespace media
