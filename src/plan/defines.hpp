#pragma once

// Telling a kernel's compiler about a plan.

#include <clframe/format.hpp>

#include "cl/planes.h"
#include "format/geometry.hpp"
#include "util/text.hpp"

#include <bit>

namespace clframe::detail {

inline std::string define(std::string_view name, std::string_view value) {
    return "#define " + std::string{name} + ' ' + std::string{value} + '\n';
}

inline std::string define(std::string_view name, int value) {
    return define(name, std::to_string(value));
}

/// For the structures that are nothing but ints.
template <typename Structure>
std::array<int, sizeof(Structure) / sizeof(int)> as_ints(const Structure& structure) {
    return std::bit_cast<std::array<int, sizeof(Structure) / sizeof(int)>>(structure);
}

/// C lets an initialiser leave out the inner braces.
template <typename Structure>
std::string initialiser(const Structure& structure) {
    std::string list;
    for (const int value : as_ints(structure)) {
        list += (list.empty() ? '{' : ',') + std::to_string(value);
    }
    return list + '}';
}

inline wire::Coding coding(const FormatInfo& info) {
    const int integer_kind = is_signed(info.sample) ? wire::KIND_SIGNED : wire::KIND_UNSIGNED;
    return {is_float(info.sample) ? wire::KIND_FLOAT : integer_kind, sample_bytes(info.sample),
            info.bits, info.shift};
}

} // namespace clframe::detail
