#pragma once

#include "plan/plan.hpp"

namespace clframe::detail {

/// A transform's function, without the values that can change from call to call.
struct Expression {
    struct Name {
        std::string name;
        bool is_float = false;

        friend bool operator==(const Name&, const Name&) = default;
    };

    std::string text;
    std::vector<Name> parameters;

    friend bool operator==(const Expression&, const Expression&) = default;
};

/// Whether it reads neither `x`, `c` nor whole pixels.
bool is_by_sample(std::string_view expression);

/// Whether it calls a function that is not clframe's own.
bool calls_library(std::string_view expression);

/// The definition of cl/pixel/expression.h's clframe_evaluate(). Throws InvalidArgument for a bad
/// name, or a variable that these formats do not have.
std::string evaluator_source(const Expression& expression, const Geometry& geometry);

} // namespace clframe::detail
