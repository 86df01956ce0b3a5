#pragma once

#include <string>
#include <string_view>

namespace clframe::detail {

/// Source that puts the wrappers of cl/pixel/promotions.h in place of the OpenCL functions that the
/// expression calls. It is empty for an expression with doubles, halves or vectors, which only
/// OpenCL's own overloads take.
std::string promotion_source(std::string_view expression);

} // namespace clframe::detail
