#include "media/descriptors.hpp"

#include "common/numbers.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace media {
namespace {

namespace fs = std::filesystem;

/// Everything that is opened here closes on exec, which nothing that came through an exec does.
bool is_inherited(int number) {
    if (::fcntl(number, F_GETFD) != 0) {
        errno = EBADF;
        return false;
    }
    return true;
}

} // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

void reserve_standard_streams() {
    Descriptor lowest;
    do {
        (void)lowest.release();
        lowest = Descriptor{::open("/dev/null", O_RDONLY | O_CLOEXEC)};
    } while (lowest && lowest.get() <= STDERR_FILENO);
}

Descriptor copy_inherited(int number) {
    return Descriptor{is_inherited(number) ? ::fcntl(number, F_DUPFD_CLOEXEC, 0) : -1};
}

Descriptor open_path(const std::string& path, int flags) {
    const fs::path end = follow_links(path);
    const std::optional<int> number = tools::parse_number<int>(end.filename().native());
    std::error_code ignored;
    if (number && fs::equivalent(end.parent_path(), "/dev/fd", ignored) && !is_inherited(*number)) {
        return Descriptor{};
    }
    return Descriptor{::open(path.c_str(), flags | O_CLOEXEC)};
}

fs::path follow_links(const fs::path& path) {
    constexpr int most_links = 40;
    std::error_code ignored;
    fs::path end = fs::absolute(path);
    for (int hop = 0; hop < most_links && !names_descriptor(end) &&
                      fs::is_symlink(fs::symlink_status(end, ignored));
         ++hop) {
        end = end.parent_path() / fs::read_symlink(end);
    }
    return end;
}

bool names_descriptor(const fs::path& path) {
    std::error_code ignored;
    const std::string directory = fs::canonical(path.parent_path(), ignored);
    return directory == "/dev/fd" ||
           (directory.starts_with("/proc/") && directory.ends_with("/fd"));
}

std::string last_error() {
    return std::generic_category().message(errno);
}

} // namespace media
