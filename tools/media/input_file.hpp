#pragma once

#include "media/descriptors.hpp"
#include "media/notify.hpp"

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>

namespace media {

/// A file or a pipe. Failures throw std::runtime_error, with the path. No call waits for more bytes
/// than it returns, and a view that one returns is valid until the next.
class InputFile {
public:
    /// `-` is standard input.
    explicit InputFile(const std::string& path, Notify notify = ignore_notice);

    /// Fills `bytes` unless the file ends. Returns how many were read.
    std::size_t read(std::span<std::byte> bytes);

    /// The next byte, or EOF.
    int get();
    [[nodiscard]] int peek();

    /// The next `count` bytes, or all that are left, which later reads still get.
    std::string_view look_ahead(std::size_t count);

    /// Likewise the bytes that are at hand: at least one, unless the file has ended.
    std::string_view available();

    [[nodiscard]] bool continues_with(std::string_view bytes);

    /// Stops early if the file ends.
    void skip(std::uint64_t count);

    /// Gives back the bytes that were read last.
    void unread(std::string_view bytes);

    /// How many bytes have been read.
    [[nodiscard]] std::uint64_t position() const { return fetched_ - held().size(); }

    /// Empty for a pipe.
    [[nodiscard]] std::optional<std::uint64_t> bytes_left() const;

    /// For another thread: makes a read that waits on an idle pipe fail.
    void interrupt() { interrupted_ = true; }

    [[nodiscard]] const std::string& name() const { return name_; }
    void notice(const std::string& text) const { notify_(name_ + ": " + text); }
    [[noreturn]] void fail(const std::string& problem) const;

private:
    [[nodiscard]] std::string_view held() const { return std::string_view{buffer_}.substr(used_); }
    std::size_t fetch(std::span<std::byte> bytes);

    std::string name_;
    Notify notify_;
    Descriptor descriptor_;
    std::string buffer_; ///< Fetched, and from `used_` on not yet handed out.
    std::size_t used_ = 0;
    std::uint64_t fetched_ = 0;
    bool ended_ = false;
    std::atomic<bool> interrupted_{false};
};

} // namespace media
