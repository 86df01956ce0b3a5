#include "cli/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <random>
#include <system_error>
#include <utility>

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666;
constexpr int most_links = 40;

std::string last_error() {
    return std::generic_category().message(errno);
}

/// The temporary files that a signal must remove: one for the output and one for the report.
std::array<std::atomic<const char*>, 2> unfinished;

void swap_unfinished(const char* from, const char* to) {
    for (std::atomic<const char*>& slot : unfinished) {
        if (const char* expected = from; slot.compare_exchange_strong(expected, to)) {
            return;
        }
    }
}

extern "C" void remove_unfinished(int signal) {
    for (const std::atomic<const char*>& slot : unfinished) {
        if (const char* path = slot.load()) {
            ::unlink(path);
        }
    }
    (void)std::signal(signal, SIG_DFL);
    (void)std::raise(signal);
}

void remove_on_signal(const char* path) {
    swap_unfinished(nullptr, path);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        if (std::signal(signal, remove_unfinished) == SIG_IGN) {
            (void)std::signal(signal, SIG_IGN);
        }
    }
}

/// A file with no name, which not even a killed process leaves behind; -1 where there is none.
int open_nameless([[maybe_unused]] const fs::path& directory) {
#ifdef O_TMPFILE
    if (::access("/proc/self/fd", X_OK) == 0) {
        return ::open(directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode);
    }
#endif
    return -1;
}

bool names_descriptor(const std::string& path) {
    return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
           path.starts_with("/proc/");
}

} // namespace

void CloseFile::operator()(std::FILE* file) const noexcept {
    if (file != stdin) {
        (void)std::fclose(file);
    }
}

InputFile::InputFile(const std::string& path)
    : name_{path == "-" ? "standard input" : path}, file_{path == "-"
                                                              ? stdin
                                                              : std::fopen(path.c_str(), "rbe")} {
    if (!file_) {
        fail(last_error());
    }
}

std::size_t InputFile::read(std::span<std::byte> bytes) {
    const std::size_t held =
        ahead_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size(), ahead_used_);
    ahead_used_ += held;
    const std::size_t got = std::fread(bytes.data() + held, 1, bytes.size() - held, file_.get());
    check_error();
    return held + got;
}

int InputFile::get() {
    if (ahead_used_ < ahead_.size()) {
        return static_cast<unsigned char>(ahead_[ahead_used_++]);
    }
    const int byte = std::getc(file_.get());
    check_error();
    return byte;
}

int InputFile::peek() {
    return ahead_used_ < ahead_.size() ? static_cast<unsigned char>(ahead_[ahead_used_])
                                       : std::ungetc(get(), file_.get());
}

std::string_view InputFile::look_ahead(std::size_t count) {
    ahead_.erase(0, std::exchange(ahead_used_, 0));
    // In blocks, so that a header's claim allocates no more than the file really has.
    std::array<char, 65536> block{};
    while (ahead_.size() < count && std::feof(file_.get()) == 0) {
        ahead_.append(block.data(),
                      std::fread(block.data(), 1, std::min(block.size(), count - ahead_.size()),
                                 file_.get()));
        check_error();
    }
    return std::string_view{ahead_}.substr(0, count);
}

std::string InputFile::read_all() {
    std::string bytes;
    std::array<char, 65536> block{};
    while (const std::size_t got = read(std::as_writable_bytes(std::span{block}))) {
        bytes.append(block.data(), got);
    }
    return bytes;
}

std::optional<std::uint64_t> InputFile::bytes_left() const {
    struct stat status {};
    if (::fstat(::fileno(file_.get()), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    return static_cast<std::uint64_t>(std::max<off_t>(status.st_size - ::ftello(file_.get()), 0)) +
           (ahead_.size() - ahead_used_);
}

void InputFile::fail(const std::string& problem) const {
    throw std::runtime_error{fmt::format("{}: {}", name_, problem)};
}

void InputFile::check_error() const {
    if (std::ferror(file_.get()) != 0) {
        fail(last_error());
    }
}

OutputFile::OutputFile(const std::string& path) : name_{path == "-" ? "standard output" : path} {
    struct stat status {};
    const bool exists = path != "-" && ::stat(path.c_str(), &status) == 0;
    if (path == "-") {
        descriptor_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (exists && (!S_ISREG(status.st_mode) || names_descriptor(path))) {
        descriptor_ = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    } else if (exists ? ::access(path.c_str(), W_OK) == 0 : errno == ENOENT) {
        open_replacement(path);
    }
    if (descriptor_ < 0) {
        fail();
    }
    if (exists && !target_.empty()) {
        ::fchmod(descriptor_, status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
}

void OutputFile::open_replacement(const fs::path& path) {
    // A link stays a link, and what it points to is replaced.
    target_ = fs::absolute(path);
    for (int hop = 0; hop < most_links && fs::is_symlink(target_); ++hop) {
        target_ = target_.parent_path() / fs::read_symlink(target_);
    }
    std::random_device random;
    temporary_ = target_.parent_path() / fmt::format(".clframe-{:08x}{:08x}", random(), random());
    descriptor_ = open_nameless(target_.parent_path());
    if (descriptor_ < 0) {
        descriptor_ =
            ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, new_file_mode);
        temporary_exists_ = descriptor_ >= 0;
    }
    if (temporary_exists_) {
        remove_on_signal(temporary_.c_str());
    }
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) {
        ::close(descriptor_);
    }
    if (temporary_exists_) {
        ::unlink(temporary_.c_str());
    }
    swap_unfinished(temporary_.c_str(), nullptr);
}

void OutputFile::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            fail();
        }
        bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
}

void OutputFile::rewrite_start(std::string_view text) {
    if (::lseek(descriptor_, 0, SEEK_SET) != 0) {
        fail();
    }
    write(text);
}

void OutputFile::commit() {
    if (!target_.empty() && !temporary_exists_) {
        const std::string nameless = fmt::format("/proc/self/fd/{}", descriptor_);
        if (::linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) !=
            0) {
            fail();
        }
        temporary_exists_ = true;
    }
    if (::close(std::exchange(descriptor_, -1)) != 0 ||
        (!target_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0)) {
        fail();
    }
    temporary_exists_ = false;
}

bool OutputFile::is_terminal() const {
    return ::isatty(descriptor_) != 0;
}

void OutputFile::fail() const {
    throw std::runtime_error{fmt::format("cannot write {}: {}", name_, last_error())};
}

} // namespace cli
