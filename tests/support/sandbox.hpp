#pragma once

#include "support/picture.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace test {

/// For the start of main(). The tools and the helper programs lie beside `test_program`.
void set_up_sandboxes(const std::filesystem::path& test_program);

struct Outcome {
    int status = 0; ///< The shell's: 128 plus the number of a signal.
    std::string out;
    std::string err;
};

/// A temporary directory, and a shell that runs in it with the project's programs on its path.
class Sandbox {
public:
    Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    [[nodiscard]] std::filesystem::path path(const std::string& name = "") const;
    void write(const std::string& name, const std::string& contents) const;
    [[nodiscard]] std::string read(const std::string& name) const;

    /// The sorted names in a subdirectory, hidden ones included.
    [[nodiscard]] std::vector<std::string> list(const std::string& name = "") const;

    [[nodiscard]] Outcome run(const std::string& command) const;

    /// Fails the test unless the command succeeds. Returns its standard output.
    std::string must_run(const std::string& command) const; // NOLINT(modernize-use-nodiscard)

    /// Checks that the command fails with this status and message, and leaves no file behind.
    void check_fails(const std::string& command, int status, const std::string& message) const;

private:
    std::filesystem::path root_;
};

/// The start of a command that runs on an imitation of `driver`. It is empty, after a report, where
/// there are no layers.
std::string imitating(const std::string& driver);

/// Sets an environment variable for as long as it lives.
class ScopedVariable {
public:
    ScopedVariable(std::string name, const std::string& value);
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable();

private:
    std::string name_;
    std::optional<std::string> previous_;
};

inline std::string as_text(const Picture& picture) {
    return {picture.bytes().begin(), picture.bytes().end()};
}

} // namespace test
