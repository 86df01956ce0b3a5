#pragma once

#include "common/run_tool.hpp"

#include <CLI/CLI.hpp>

namespace tools {

/// Returns false if the arguments asked for help or the version, which is then printed.
inline bool parse_arguments(CLI::App& app, int argc, char** argv) {
    try {
        app.parse(argc, argv);
        return true;
    } catch (const CLI::Success& request) {
        app.exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        throw UsageError{error.what()};
    }
}

} // namespace tools
