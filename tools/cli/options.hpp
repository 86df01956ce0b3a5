#pragma once

#include <clframe/convert.hpp>
#include <clframe/move.hpp>
#include <clframe/tensor.hpp>
#include <clframe/transform.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cli {

enum class Operation { mirror, flip, rotate, invert, scale, resize, convert, transform, tensor };

inline bool is_resampling(Operation operation) {
    return operation == Operation::scale || operation == Operation::resize ||
           operation == Operation::tensor;
}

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
    std::optional<clframe::Rect> crop;
    std::optional<clframe::Filter> filter;
    bool antialias = true;
    clframe::Edge edge = clframe::Edge::renormalize;
    clframe::DepthRule depth_rule = clframe::DepthRule::scale;
    clframe::Axis axis = clframe::Axis::vertical;
    int angle = 90;
    clframe::TransformOptions transform;
    clframe::TensorOptions tensor;    ///< Apart from the filter.
    clframe::TensorDesc slot;         ///< The layout and the sample type.
    std::vector<clframe::Rect> boxes; ///< The crops of `tensor`.
    std::string with;
    std::string mask;
    std::string device;
    clframe::ContextOptions context;
    bool timings = false;
    std::string report;

    /// Whether `-` is raw frames and not y4m.
    [[nodiscard]] bool raw_pipes() const { return in_format.has_value(); }
};

/// Empty if the arguments asked for help or the version. Throws UsageError.
std::optional<Options> parse_options(int argc, char** argv);

} // namespace cli
