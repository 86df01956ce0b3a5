#pragma once

#include "media/descriptors.hpp"
#include "media/notify.hpp"

#include <span>

namespace media {

/// A regular file appears, or is replaced, only on commit(); until then a failure or a signal
/// leaves nothing behind. Pipes and devices are written directly. Failures throw
/// std::runtime_error, with the path.
class OutputFile {
public:
    /// `-` is standard output.
    explicit OutputFile(const std::string& path, Notify notify = ignore_notice);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span{text})); }
    void commit();

    /// Keeps what is written to a pipe in a temporary file until commit(). Comes before any write.
    void hold_back();

    /// Whether the bytes are in a temporary file, so that rewrite_start() works.
    [[nodiscard]] bool can_rewrite() const { return static_cast<bool>(draft_); }

    /// Replaces the first bytes. Only commit() may follow.
    void rewrite_start(std::string_view text);

    [[nodiscard]] bool is_terminal() const;

    /// Whether the bytes of both would end up in one pipe or file.
    [[nodiscard]] bool mixes_with(const OutputFile& other) const;

    void notice(const std::string& text) const { notify_(name_ + ": " + text); }

private:
    bool open_draft(const std::filesystem::path& directory);
    bool adopt_owner_and_mode();
    bool rename_draft();
    void copy_draft();
    void write_to(const Descriptor& descriptor, std::span<const std::byte> bytes) const;
    [[noreturn]] void fail() const;

    std::string name_;
    Notify notify_;
    Descriptor direct_; ///< The pipe or device, or a file that is there already.
    Descriptor draft_;  ///< The temporary file, if there is one.
    std::string draft_path_;
    bool draft_has_name_ = false;
    std::filesystem::path target_; ///< Empty unless the output is a regular file.
    bool replaces_ = false;        ///< The draft is to take the target's name.
};

} // namespace media
