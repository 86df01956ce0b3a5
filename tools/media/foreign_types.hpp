#pragma once

// File types that clframe knows of, but neither reads nor writes. It says what to do about them,
// and never takes one for raw frames.

#include "media/input_file.hpp"

namespace media {

struct ForeignType {
    enum class Kind { video, picture, compressed, other };

    std::string_view name;
    Kind kind;
    std::string_view extensions; ///< Each is followed by a space.
    /// How the file starts, with `?` for any byte. Raw frames do not start so by chance.
    std::string_view signature{};
    std::string_view short_signature{}; ///< One that they may start with.
};

/// `extension` is in lower case, with its dot. These return null if there is no such type.
const ForeignType* foreign_by_extension(const std::string& extension);
const ForeignType* foreign_by_content(InputFile& file, bool may_be_raw);

/// Why the file cannot be read or written, and the command that does the job.
std::string reading_advice(const ForeignType& type, const std::string& path);
std::string writing_advice(const ForeignType& type, const std::string& path);

} // namespace media
