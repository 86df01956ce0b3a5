#include "media/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>

namespace media {
namespace {

constexpr std::size_t block_bytes = 65536;

} // namespace

InputFile::InputFile(const std::string& path, Notify notify)
    : name_{path == "-" ? "standard input" : path}, notify_{std::move(notify)},
      descriptor_{path == "-" ? copy_inherited(STDIN_FILENO) : open_path(path, O_RDONLY)} {
    if (!descriptor_) {
        fail(last_error());
    }
}

/// Returns 0 only at the end of the file.
std::size_t InputFile::fetch(std::span<std::byte> bytes) {
    constexpr int interruption_ms = 100;
    while (!ended_) {
        if (interrupted_) {
            fail("reading was interrupted");
        }
        pollfd wanted{descriptor_.get(), POLLIN, 0};
        if (::poll(&wanted, 1, interruption_ms) <= 0) {
            continue;
        }
        const ssize_t got = ::read(descriptor_.get(), bytes.data(), bytes.size());
        if (got > 0) {
            fetched_ += static_cast<std::size_t>(got);
            return static_cast<std::size_t>(got);
        }
        if (got < 0 && errno != EINTR && errno != EAGAIN) {
            fail(last_error());
        }
        ended_ = got == 0;
    }
    return 0;
}

std::size_t InputFile::read(std::span<std::byte> bytes) {
    std::size_t got = held().copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
    used_ += got;
    while (got < bytes.size() && !ended_) {
        got += fetch(bytes.subspan(got));
    }
    return got;
}

int InputFile::get() {
    const int byte = peek();
    used_ += byte == EOF ? 0 : 1;
    return byte;
}

int InputFile::peek() {
    const std::string_view next = look_ahead(1);
    return next.empty() ? EOF : static_cast<unsigned char>(next[0]);
}

std::string_view InputFile::look_ahead(std::size_t count) {
    // In blocks, so that a header's claim allocates no more than the file really has.
    while (held().size() < count && !ended_) {
        if (used_ >= held().size()) {
            buffer_.erase(0, std::exchange(used_, 0));
        }
        const std::size_t before = buffer_.size();
        buffer_.resize(before + block_bytes);
        buffer_.resize(before + fetch(std::as_writable_bytes(std::span{buffer_}).subspan(before)));
    }
    return held().substr(0, count);
}

std::string_view InputFile::available() {
    look_ahead(1);
    return held().substr(0, block_bytes);
}

bool InputFile::continues_with(std::string_view bytes) {
    return look_ahead(1) == bytes.substr(0, 1) && look_ahead(bytes.size()) == bytes;
}

void InputFile::skip(std::uint64_t count) {
    while (count > 0 && peek() != EOF) {
        const std::size_t step = std::min<std::uint64_t>(count, held().size());
        used_ += step;
        count -= step;
    }
}

void InputFile::unread(std::string_view bytes) {
    const std::size_t room = std::min(used_, bytes.size());
    used_ -= room;
    buffer_.replace(used_, room, bytes);
}

std::optional<std::uint64_t> InputFile::bytes_left() const {
    struct stat status {};
    if (::fstat(descriptor_.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    const off_t unfetched = status.st_size - ::lseek(descriptor_.get(), 0, SEEK_CUR);
    return static_cast<std::uint64_t>(std::max<off_t>(unfetched, 0)) + held().size();
}

void InputFile::fail(const std::string& problem) const {
    throw std::runtime_error{name_ + ": " + problem};
}

} // namespace media
