#pragma once

#include "plan/rows/expression.hpp"

namespace clframe::detail {

/// What a transform's plan depends on, beside its frames.
struct TransformFunction {
    Expression expression;
    SharedWords table; ///< Of a look-up, or null.
    /// The destination starts as a copy of the source, so that masked-out samples have a value.
    bool starts_from_source = false;

    friend bool operator==(const TransformFunction&, const TransformFunction&) = default;
};

/// Throws InvalidArgument for a bad expression. The passes take the parameters' values.
Plan plan_transform(const Geometry& geometry, const TransformFunction& function,
                    const Conditions& conditions);

} // namespace clframe::detail
