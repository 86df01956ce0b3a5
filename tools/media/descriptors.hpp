#pragma once

// File descriptors, and the paths that stand for them.

#include <filesystem>
#include <string>
#include <utility>

namespace media {

/// Closes its descriptor. A negative number stands for none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_{number} {}
    Descriptor(Descriptor&& other) noexcept : number_{other.release()} {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int get() const { return number_; }
    [[nodiscard]] int release() { return std::exchange(number_, -1); }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_;
};

/// For the start of main(). Keeps a file that is opened later from becoming a standard stream that
/// the caller closed.
void reserve_standard_streams();

/// A copy of a descriptor that the process was started with. For any other, it sets `errno`.
Descriptor copy_inherited(int number);

/// Opens a path, and sets `errno` if it cannot. A name such as /dev/fd/3 never reaches a file that
/// this process opened for itself.
Descriptor open_path(const std::string& path, int flags);

/// Where a chain of symbolic links ends, or the first name of a descriptor in it.
std::filesystem::path follow_links(const std::filesystem::path& path);

/// Whether a result of follow_links() is like /dev/fd/1 or /proc/self/fd/1.
bool names_descriptor(const std::filesystem::path& path);

/// The text for `errno`.
std::string last_error();

} // namespace media
