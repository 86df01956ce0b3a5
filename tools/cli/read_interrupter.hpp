#pragma once

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace cli {

/// Lets another thread end a read that waits on an idle pipe. The reading thread makes it.
class ReadInterrupter {
public:
    ReadInterrupter() {
        // Without SA_RESTART, the signal makes the read fail.
        struct sigaction action {};
        action.sa_handler = [](int /*signal*/) {};
        ::sigaction(wake_signal, &action, nullptr);
    }

    /// Returns what `read` does, or false once interrupt() has been called.
    template <typename Read>
    bool read_with(const Read& read) {
        reading_ = true;
        try {
            const bool more = !interrupted_ && read();
            reading_ = false;
            return more;
        } catch (...) {
            reading_ = false;
            throw;
        }
    }

    /// The signal is repeated, since one may arrive just before the read starts to wait.
    void interrupt() {
        interrupted_ = true;
        while (reading_) {
            ::pthread_kill(reader_, wake_signal);
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
        }
    }

private:
    /// It is ignored by default, so a handler changes nothing for other senders.
    static constexpr int wake_signal = SIGURG;

    pthread_t reader_ = ::pthread_self();
    std::atomic<bool> reading_{false};
    std::atomic<bool> interrupted_{false};
};

} // namespace cli
