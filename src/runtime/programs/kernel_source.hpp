#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace clframe::detail {

struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

/// The files of cl/ as they were at build time. Defined by a generated source.
std::span<const EmbeddedFile> embedded_kernel_files();

/// The text of `file` with each `#include "name"` replaced by that file, and `#line` directives
/// that keep compiler messages true. An empty `directory` means the embedded files, and clframe.h
/// is always the embedded one.
///
/// Includes are resolved here because vendors disagree on how `-I` is quoted, and so that the cache
/// key covers them. Throws BuildError.
std::string assemble_source(const std::filesystem::path& directory, std::string_view file);

/// The same for a user's text, which stands for a file called `label`. It can include clframe.h.
std::string assemble_text(const std::string& label, std::string_view source);

/// `log` with each `<kernel>:LINE` replaced by the file and line that the `#line` directives of
/// `source` give. NVIDIA's compiler ignores them.
std::string locate_messages(std::string log, const std::string& source);

} // namespace clframe::detail
