#include "runtime/kernel_source.hpp"

#include "util/text.hpp"

#include <fstream>
#include <optional>
#include <vector>

namespace clframe::detail {
namespace {

std::optional<std::string> read_source(const std::filesystem::path& directory,
                                       std::string_view file) {
    if (directory.empty()) {
        for (const EmbeddedFile& embedded : embedded_kernel_files()) {
            if (embedded.name == file) {
                return std::string{embedded.text};
            }
        }
        return std::nullopt;
    }
    std::error_code ignored;
    std::ifstream in{directory / file, std::ios::binary};
    if (!in || std::filesystem::is_directory(directory / file, ignored)) {
        return std::nullopt;
    }
    std::ostringstream contents;
    contents << in.rdbuf();
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    const std::string source = contents.str();
    return source.substr(source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// Removes leading blanks and then `word`, if that is what `line` starts with.
bool consume(std::string_view& line, std::string_view word) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    const bool found = line.starts_with(word);
    line.remove_prefix(found ? word.size() : 0);
    return found;
}

std::optional<std::string_view> included_name(std::string_view line) {
    if (consume(line, "#") && consume(line, "include") && consume(line, "\"") &&
        line.find('"') != std::string_view::npos) {
        return line.substr(0, line.find('"'));
    }
    return std::nullopt;
}

std::string line_directive(int line, const std::string& path) {
    std::string quoted;
    for (const char c : path) {
        if (c == '"' || c == '\\' || c == '?') {
            quoted += '\\';
        }
        quoted += c == '\n' || c == '\r' ? ' ' : c;
    }
    return text("#line ", line, " \"", quoted, "\"\n");
}

class Assembler {
public:
    explicit Assembler(std::filesystem::path directory) : directory_{std::move(directory)} {}

    /// `origin` says who asked for the file, for the message if it is missing.
    // NOLINTNEXTLINE(misc-no-recursion): bounded, since an open file is not entered again
    std::string expand(std::string_view file, const std::string& origin) {
        const std::string path = (directory_ / file).lexically_normal().generic_string();
        if (std::ranges::count(open_, path) != 0) {
            return {};
        }
        const std::optional<std::string> source = read_source(directory_, file);
        if (!source) {
            throw BuildError{text(origin, "cannot read the kernel source '", path, '\''), ""};
        }
        open_.push_back(path);
        std::string out = line_directive(1, path);
        std::istringstream lines{*source};
        int number = 1;
        for (std::string line; std::getline(lines, line); ++number) {
            if (const auto name = included_name(line)) {
                out += expand(*name, text(path, ':', number, ": "));
                out += line_directive(number + 1, path);
            } else {
                out += line + '\n';
            }
        }
        open_.pop_back();
        return out;
    }

private:
    std::filesystem::path directory_;
    std::vector<std::string> open_;
};

} // namespace

std::string assemble_source(const std::filesystem::path& directory, std::string_view file) {
    return Assembler{directory}.expand(file, "");
}

} // namespace clframe::detail
