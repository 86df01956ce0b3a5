#pragma once

// Files, pipes and the standard streams. Failures throw std::runtime_error, with the path.

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace cli {

struct CloseFile {
    void operator()(std::FILE* file) const noexcept;
};

class InputFile {
public:
    /// `-` is standard input.
    explicit InputFile(const std::string& path);

    /// Fills `bytes` unless the file ends. Returns how many were read.
    std::size_t read(std::span<std::byte> bytes);

    /// The next byte, or EOF.
    int get();
    [[nodiscard]] int peek();

    std::string read_all();

    /// The next `count` bytes, or all that are left, which later reads still get. The result is
    /// valid until the next call.
    std::string_view look_ahead(std::size_t count);

    /// Empty for a pipe.
    [[nodiscard]] std::optional<std::uint64_t> bytes_left() const;

    [[noreturn]] void fail(const std::string& problem) const;

private:
    void check_error() const;

    std::string name_;
    std::unique_ptr<std::FILE, CloseFile> file_;
    std::string ahead_; ///< Read from the file, and from `ahead_used_` on not yet handed out.
    std::size_t ahead_used_ = 0;
};

/// A regular file appears, or is replaced, only on commit(); until then a failure or a signal
/// leaves nothing behind. Pipes and devices are written directly.
class OutputFile {
public:
    /// `-` is standard output.
    explicit OutputFile(const std::string& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span{text})); }
    void commit();

    /// Whether it is a regular file, in which rewrite_start() works.
    [[nodiscard]] bool can_rewrite() const { return !target_.empty(); }

    /// Replaces the first bytes. Only commit() may follow.
    void rewrite_start(std::string_view text);

    [[nodiscard]] bool is_terminal() const;

private:
    void open_replacement(const std::filesystem::path& path);
    [[noreturn]] void fail() const;

    std::string name_;
    int descriptor_ = -1;
    std::filesystem::path target_; ///< Empty when writing directly.
    std::string temporary_;
    bool temporary_exists_ = false;
};

} // namespace cli
