#pragma once

#include <clframe/context.hpp>
#include <clframe/resize.hpp>

#include <optional>
#include <string>

namespace cli {

enum class Operation { scale, resize };

struct Size {
    int width = 0;
    int height = 0;
};

/// Colour tags that the user gave.
struct Tags {
    std::optional<clframe::Matrix> matrix;
    std::optional<clframe::Range> range;
    std::optional<clframe::Siting> siting;
};

struct Options {
    Operation operation = Operation::resize;
    std::string input;
    std::string output;
    std::optional<clframe::Format> in_format;
    std::optional<Size> in_size;
    Tags in_tags;
    std::optional<clframe::Format> format;
    Tags tags;
    std::optional<Size> size; ///< One side may be -1.
    clframe::ResizeOptions resize{.convert_color = true};
    std::string device;
    clframe::ContextOptions context;
    bool timings = false;
    std::string report;
};

/// Empty if the arguments asked for help or the version. Throws UsageError.
std::optional<Options> parse_options(int argc, char** argv);

} // namespace cli
