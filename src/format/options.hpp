#pragma once

// Checking options by their tables.

#include <clframe/options.hpp>

#include "util/text.hpp"

namespace clframe::detail {

inline void check_limits(double value, const char* name, const OptionLimits& limits) {
    if (!(value >= limits.lowest && value <= limits.highest)) {
        refuse(limits.subject != nullptr ? limits.subject : name, ' ', value, " is not between ",
               limits.lowest, " and ", limits.highest,
               limits.unit != nullptr ? text(' ', limits.unit) : "");
    }
}

template <typename Value>
void check_option(const Value& value, const OptionInfo& info) {
    if constexpr (std::is_enum_v<Value>) {
        // to_string() refuses a value that has no name.
        const std::string_view name = to_string(value);
        if (static_cast<int>(value) > info.limits.highest) {
            refuse(info.name, ' ', name, " is not ", info.help);
        }
    } else if constexpr (std::is_arithmetic_v<Value>) {
        check_limits(static_cast<double>(value), info.name, info.limits);
    } else if constexpr (requires { value.has_value(); }) {
        if (value) {
            check_option(*value, info);
        }
    }
}

/// Throws InvalidArgument for a number outside its limits, or an unknown enumerator. Rules that
/// involve several options, or the frames, belong to the planner.
template <typename Options>
void check_options(const Options& options) {
    for_each_option(options,
                    [](const auto& value, const OptionInfo& info) { check_option(value, info); });
}

} // namespace clframe::detail
