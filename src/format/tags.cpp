#include <clframe/frame_desc.hpp>

#include "util/text.hpp"

namespace clframe {
namespace {

constexpr detail::EnumNames<Matrix, 3> matrices{"matrix", {"bt601", "bt709", "bt2020"}};
constexpr detail::EnumNames<Range, 2> ranges{"range", {"limited", "full"}};
constexpr detail::EnumNames<Siting, 3> sitings{"siting", {"left", "center", "topleft"}};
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

constexpr auto matrix_rows = std::to_array<Numbered<Matrix>>({{1, Matrix::bt709, "bt709"},
                                                              {6, Matrix::bt601, "smpte170m"},
                                                              {5, Matrix::bt601, "bt470bg"},
                                                              {9, Matrix::bt2020, "bt2020nc"}});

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
    return found != rows.end() ? std::optional{found->value} : std::nullopt;
}

/// `value` is one of its enumeration's.
template <typename Value, std::size_t Count>
int usual_number(const Rows<Value, Count>& rows, Value value) {
    return std::ranges::find(rows, value, &Numbered<Value>::value)->number;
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

Transfer transfer_of_number(int number) noexcept {
    return value_of(transfer_rows, number).value_or(Transfer::unspecified);
}

Primaries primaries_of_number(int number) noexcept {
    return value_of(primaries_rows, number).value_or(Primaries::unspecified);
}

TagNumbers FrameDesc::tag_numbers() const {
    validate(*this);
    return {value_of(matrix_rows, came_as.matrix) == matrix ? came_as.matrix
                                                            : usual_number(matrix_rows, matrix),
            transfer_of_number(came_as.transfer) == transfer
                ? came_as.transfer
                : usual_number(transfer_rows, transfer),
            primaries_of_number(came_as.primaries) == primaries
                ? came_as.primaries
                : usual_number(primaries_rows, primaries)};
}

} // namespace clframe
