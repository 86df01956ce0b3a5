#pragma once

// What the host reads of an expression's text. The compiler does the real parsing.

#include <set>
#include <span>
#include <string_view>
#include <vector>

namespace clframe::detail {

/// The tokens on the two sides of a `/`.
struct Division {
    std::span<const std::string_view> dividend;
    std::span<const std::string_view> divisor;
};

/// For the tokens of an expression with balanced parentheses.
std::vector<Division> divisions(std::span<const std::string_view> tokens);

/// The names, numbers, literals, operators and brackets, without blanks and comments.
std::vector<std::string_view> split_tokens(std::string_view expression);

/// The names that stand before an opening parenthesis.
std::set<std::string_view> called_names(std::span<const std::string_view> tokens);

/// Such as `float4`, but not `float`.
bool is_vector_type(std::string_view word);

/// Throws InvalidArgument for an expression beyond the limits of docs/transform.md. Compilers
/// recurse over an expression, and one that runs out of stack takes the process with it.
void check_expression_size(std::string_view expression);

} // namespace clframe::detail
