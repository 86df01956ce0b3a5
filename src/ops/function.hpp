#pragma once

#include <clframe/transform.hpp>

#include <cstdint>

namespace clframe::detail {

/// The bits of a look-up table's ints or floats.
struct Table {
    std::vector<std::int32_t> words;
};

struct FunctionAccess {
    static Function make(std::string expression, std::vector<Parameter> parameters = {},
                         std::string_view needs_integers = {},
                         std::shared_ptr<const Table> table = {}) {
        Function function{std::move(expression)};
        function.parameters_ = std::move(parameters);
        function.needs_integers_ = needs_integers;
        function.table_ = std::move(table);
        return function;
    }

    static const std::vector<Parameter>& parameters(const Function& function) {
        return function.parameters_;
    }
    static const std::shared_ptr<const Table>& table(const Function& function) {
        return function.table_;
    }
    static std::string_view needs_integers(const Function& function) {
        return function.needs_integers_;
    }
};

} // namespace clframe::detail
