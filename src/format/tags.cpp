#include <clframe/format.hpp>

#include "util/text.hpp"

namespace clframe {
namespace {

constexpr detail::EnumNames<Matrix, 3> matrices{"matrix", {"bt601", "bt709", "bt2020"}};
constexpr detail::EnumNames<Range, 2> ranges{"range", {"limited", "full"}};
constexpr detail::EnumNames<Siting, 3> sitings{"siting", {"left", "center", "topleft"}};

} // namespace

std::string_view to_string(Matrix matrix) {
    return matrices.name(matrix);
}

std::string_view to_string(Range range) {
    return ranges.name(range);
}

std::string_view to_string(Siting siting) {
    return sitings.name(siting);
}

Matrix parse_matrix(std::string_view name) {
    return matrices.parse(name);
}

Range parse_range(std::string_view name) {
    return ranges.parse(name);
}

Siting parse_siting(std::string_view name) {
    return sitings.parse(name);
}

} // namespace clframe
