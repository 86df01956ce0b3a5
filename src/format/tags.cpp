// The names of the tags, and their numbers in ITU-T H.273.
#include <clframe/tags.hpp>

#include "format/light.hpp"
#include "util/text.hpp"

namespace clframe {
namespace {

constexpr detail::EnumNames<Matrix, 6> matrices{
    "matrix", {"bt601", "bt709", "bt2020", "fcc", "smpte240m", "derived"}};
constexpr detail::EnumNames<Transfer, 7> transfers{
    "transfer", {"unspecified", "bt709", "gamma22", "srgb", "linear", "pq", "hlg"}};
constexpr detail::EnumNames<Primaries, 6> all_primaries{
    "primaries", {"unspecified", "bt601-525", "bt601-625", "bt709", "p3", "bt2020"}};

/// A row of ITU-T H.273, with FFmpeg's name. The first row of a value is its usual one.
template <typename Value>
struct Numbered {
    int number;
    Value value;
    std::string_view name;
};

constexpr auto matrix_rows = std::to_array<Numbered<Matrix>>({
    {1, Matrix::bt709, "bt709"},
    {6, Matrix::bt601, "smpte170m"},
    {5, Matrix::bt601, "bt470bg"},
    {9, Matrix::bt2020, "bt2020nc"},
    {4, Matrix::fcc, "fcc"},
    {7, Matrix::smpte240m, "smpte240m"},
    {12, Matrix::derived, "chroma-derived-nc"},
});

constexpr auto transfer_rows = std::to_array<Numbered<Transfer>>({
    {2, Transfer::unspecified, "unknown"},
    {1, Transfer::bt709, "bt709"},
    {5, Transfer::bt709, "bt470bg"},
    {6, Transfer::bt709, "smpte170m"},
    {7, Transfer::bt709, "smpte240m"},
    {11, Transfer::bt709, "iec61966-2-4"},
    {12, Transfer::bt709, "bt1361e"},
    {14, Transfer::bt709, "bt2020-10"},
    {15, Transfer::bt709, "bt2020-12"},
    {4, Transfer::gamma22, "bt470m"},
    {13, Transfer::srgb, "iec61966-2-1"},
    {8, Transfer::linear, "linear"},
    {16, Transfer::pq, "smpte2084"},
    {18, Transfer::hlg, "arib-std-b67"},
});

constexpr auto primaries_rows = std::to_array<Numbered<Primaries>>({
    {2, Primaries::unspecified, "unknown"},
    {1, Primaries::bt709, "bt709"},
    {5, Primaries::bt601_625, "bt470bg"},
    {6, Primaries::bt601_525, "smpte170m"},
    {7, Primaries::bt601_525, "smpte240m"},
    {9, Primaries::bt2020, "bt2020"},
    {12, Primaries::p3, "smpte432"},
});

template <typename Value, std::size_t Count>
using Rows = std::array<Numbered<Value>, Count>;

template <typename Value, std::size_t Count>
std::optional<Value> value_of(const Rows<Value, Count>& rows, int number) {
    const auto found = std::ranges::find(rows, number, &Numbered<Value>::number);
    return found != rows.end() && number != TagNumbers::unspecified ? std::optional{found->value}
                                                                    : std::nullopt;
}

/// `given` if that means `value`, and else the usual number. `value` is one of its enumeration's.
template <typename Value, std::size_t Count>
int number_of(const Rows<Value, Count>& rows, Value value, int given) {
    return value_of(rows, given) == value
               ? given
               : std::ranges::find(rows, value, &Numbered<Value>::value)->number;
}

template <typename Value, std::size_t Count, typename Names>
Value parse_either(const Rows<Value, Count>& rows, const Names& names, std::string_view name) {
    const auto found = std::ranges::find(rows, detail::lower_case(name), &Numbered<Value>::name);
    return found != rows.end() ? found->value : names.parse(name);
}

} // namespace

std::string_view to_string(Matrix matrix) {
    return matrices.name(matrix);
}

Matrix parse_matrix(std::string_view name) {
    return parse_either(matrix_rows, matrices, name);
}

std::string_view to_string(Transfer transfer) {
    return transfers.name(transfer);
}

std::string_view to_string(Primaries primaries) {
    return all_primaries.name(primaries);
}

Transfer parse_transfer(std::string_view name) {
    return parse_either(transfer_rows, transfers, name);
}

Primaries parse_primaries(std::string_view name) {
    return parse_either(primaries_rows, all_primaries, name);
}

Tags tags_of(const TagNumbers& numbers) {
    return {.matrix = value_of(matrix_rows, numbers.matrix),
            .transfer = value_of(transfer_rows, numbers.transfer),
            .primaries = value_of(primaries_rows, numbers.primaries)};
}

TagNumbers FrameDesc::tag_numbers() const {
    validate(*this);
    return {number_of(matrix_rows, matrix, came_as.matrix),
            detail::lacking_transfer(*this).value_or(
                number_of(transfer_rows, transfer, came_as.transfer)),
            detail::lacking_primaries(*this).value_or(
                number_of(primaries_rows, primaries, came_as.primaries))};
}

} // namespace clframe
