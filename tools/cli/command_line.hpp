#pragma once

#include "cli/command.hpp"

namespace cli {

/// Fills `options`, and returns the chosen command with its own options set. Returns null if the
/// arguments asked for help or the version. Throws UsageError.
std::unique_ptr<Command> parse_command_line(int argc, char** argv, CommonOptions& options);

} // namespace cli
