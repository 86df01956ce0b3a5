#include "media/output_file.hpp"

#include "media/signals.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <random>
#include <stdexcept>

namespace media {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666;

/// A file with no name, which not even a killed process leaves behind; -1 where there is none.
int open_nameless([[maybe_unused]] const fs::path& directory, [[maybe_unused]] mode_t mode) {
#ifdef O_TMPFILE
    if (::access("/proc/self/fd", X_OK) == 0) {
        return ::open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    }
#endif
    return -1;
}

struct stat status_of(const Descriptor& descriptor) {
    struct stat status {};
    ::fstat(descriptor.get(), &status);
    return status;
}

} // namespace

OutputFile::OutputFile(const std::string& path, Notify notify)
    : name_{path == "-" ? "standard output" : path}, notify_{std::move(notify)} {
    const fs::path end = follow_links(path);
    std::error_code ignored;
    const fs::file_type type = fs::status(path, ignored).type();
    if (path == "-") {
        direct_ = copy_inherited(STDOUT_FILENO);
    } else if (names_descriptor(end) ||
               (type != fs::file_type::regular && type != fs::file_type::not_found)) {
        direct_ = open_path(path, O_WRONLY | O_APPEND);
    } else if (type == fs::file_type::not_found) {
        target_ = end;
        replaces_ = open_draft(end.parent_path());
    } else if (direct_ = open_path(path, O_WRONLY); direct_) {
        target_ = end;
        replaces_ = open_draft(end.parent_path()) && adopt_owner_and_mode();
        hold_back();
    }
    if (!direct_ && !draft_) {
        fail();
    }
}

OutputFile::~OutputFile() {
    if (draft_has_name_) {
        ::unlink(draft_path_.c_str());
    }
    keep_on_signal(draft_path_.c_str());
}

bool OutputFile::open_draft(const fs::path& directory) {
    const mode_t mode = direct_ ? S_IRUSR | S_IWUSR : new_file_mode;
    std::random_device random;
    draft_path_ = directory / (".clframe-" + std::to_string(random()) + std::to_string(random()));
    draft_ = Descriptor{open_nameless(directory, mode)};
    if (!draft_) {
        draft_ =
            Descriptor{::open(draft_path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode)};
        draft_has_name_ = static_cast<bool>(draft_);
    }
    if (draft_has_name_) {
        remove_on_signal(draft_path_.c_str());
    }
    return static_cast<bool>(draft_);
}

bool OutputFile::adopt_owner_and_mode() {
    const struct stat old = status_of(direct_);
    const struct stat draft = status_of(draft_);
    ::fchmod(draft_.get(), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return (old.st_uid == draft.st_uid && old.st_gid == draft.st_gid) ||
           ::fchown(draft_.get(), old.st_uid, old.st_gid) == 0;
}

void OutputFile::hold_back() {
    if (!draft_ && !open_draft(fs::temp_directory_path())) {
        fail();
    }
}

void OutputFile::write(std::span<const std::byte> bytes) {
    write_to(draft_ ? draft_ : direct_, bytes);
}

void OutputFile::write_to(const Descriptor& descriptor, std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor.get(), bytes.data(), bytes.size());
        if (written < 0 && errno == EAGAIN) {
            pollfd wanted{descriptor.get(), POLLOUT, 0};
            ::poll(&wanted, 1, -1);
        } else if (written < 0 && errno != EINTR) {
            fail();
        }
        bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
}

void OutputFile::rewrite_start(std::string_view text) {
    if (::lseek(draft_.get(), 0, SEEK_SET) != 0) {
        fail();
    }
    write(text);
}

/// Fails for a file that is a mount point, among others.
bool OutputFile::rename_draft() {
    const auto lock = delay_signals();
    if (!draft_has_name_) {
        const std::string nameless = "/proc/self/fd/" + std::to_string(draft_.get());
        if (::linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, draft_path_.c_str(),
                     AT_SYMLINK_FOLLOW) != 0) {
            return false;
        }
        draft_has_name_ = true;
        remove_on_signal(draft_path_.c_str());
    }
    // A network's file system reports a full disk only when a descriptor is closed.
    if (::close(::dup(draft_.get())) != 0) {
        fail();
    }
    draft_has_name_ = std::rename(draft_path_.c_str(), target_.c_str()) != 0;
    return !draft_has_name_;
}

void OutputFile::copy_draft() {
    const off_t size = status_of(draft_).st_size;
    std::unique_lock<std::mutex> lock;
    if (!target_.empty()) {
        // The old contents are touched only when the new ones are sure to be written whole.
        lock = delay_signals();
#ifdef FALLOC_FL_KEEP_SIZE
        if (::fallocate(direct_.get(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
            (errno == ENOSPC || errno == EDQUOT)) {
            fail();
        }
#endif
    }
    std::array<std::byte, 65536> block{};
    for (off_t at = 0; at < size;) {
        const ssize_t got = ::pread(draft_.get(), block.data(), block.size(), at);
        if (got <= 0) {
            fail();
        }
        write_to(direct_, std::span{block}.first(static_cast<std::size_t>(got)));
        at += got;
    }
    if (!target_.empty() && ::ftruncate(direct_.get(), size) != 0) {
        fail();
    }
}

void OutputFile::commit() {
    if (replaces_ && rename_draft()) {
        return;
    }
    if (!direct_) {
        fail();
    }
    if (draft_) {
        copy_draft();
    }
    if (::close(direct_.release()) != 0) {
        fail();
    }
}

bool OutputFile::is_terminal() const {
    return ::isatty(direct_.get()) != 0;
}

bool OutputFile::mixes_with(const OutputFile& other) const {
    const struct stat mine = status_of(direct_);
    const struct stat theirs = status_of(other.direct_);
    return direct_ && other.direct_ && !S_ISCHR(mine.st_mode) && mine.st_dev == theirs.st_dev &&
           mine.st_ino == theirs.st_ino;
}

void OutputFile::fail() const {
    const std::string cause = last_error();
    throw std::runtime_error{"cannot write " + name_ + ": " + cause};
}

} // namespace media
