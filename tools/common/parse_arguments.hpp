#pragma once

#include "common/run_tool.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <numeric>

namespace tools {

/// How many letters must be added, removed, changed or swapped to make `b` of `a`.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    std::vector<std::size_t> above = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        const std::vector<std::size_t> two_above = std::exchange(above, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min(
                {above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return row.back();
}

/// The long options of the program, of its groups, and of the subcommand that was given.
inline std::vector<std::string> option_names(const CLI::App& app) {
    std::vector<const CLI::App*> parts = app.get_subcommands(
        [](const CLI::App* part) { return part->get_name().empty() || part->parsed(); });
    parts.push_back(&app);
    std::vector<std::string> names;
    for (const CLI::App* part : parts) {
        for (const CLI::Option* option : part->get_options()) {
            names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
        }
    }
    return names;
}

/// CLI11 would first blame what follows from it, such as a required option's being absent.
inline void refuse_unknown_option(const CLI::App& app) {
    for (const std::string& argument : app.remaining(true)) {
        const std::string given = argument.substr(0, argument.find('='));
        const std::size_t dashes = given.find_first_not_of('-');
        if (dashes == 0 || dashes == std::string::npos ||
            std::isalpha(static_cast<unsigned char>(given[dashes])) == 0) {
            continue;
        }
        const std::string word = CLI::detail::to_lower(given.substr(dashes));
        const auto distance = [&](const std::string& name) {
            const std::size_t edits = edit_distance(word, name);
            return name.starts_with(word) ? std::min<std::size_t>(edits, 1) : edits;
        };
        const std::string nearest = std::ranges::min(option_names(app), {}, distance);
        const bool is_close = 2 * distance(nearest) <= word.size() + 1 && "--" + nearest != given;
        throw UsageError{"unknown option " + given +
                         (is_close ? "; did you mean --" + nearest + '?' : "")};
    }
}

/// Returns false if the arguments asked for help or the version, which is then printed.
inline bool parse_arguments(CLI::App& app, int argc, char** argv) {
    try {
        app.parse(argc, argv);
        return true;
    } catch (const CLI::Success& request) {
        app.exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        refuse_unknown_option(app);
        throw UsageError{error.what()};
    }
}

} // namespace tools
