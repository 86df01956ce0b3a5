#include "plan/rows/promotions.hpp"

#include "plan/rows/expression_syntax.hpp"
#include "util/text.hpp"

namespace clframe::detail {
namespace {

struct Signature {
    std::string_view macro;
    std::string_view functions;
};

constexpr std::array signatures{
    Signature{"PROMOTE_FLOAT",
              " acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi "
              "degrees erf erfc exp exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb "
              "radians rint round rsqrt sign sin sinh sinpi sqrt tan tanh tanpi tgamma trunc "
              "length normalize fast_length fast_normalize half_cos half_exp half_exp2 half_exp10 "
              "half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt half_tan "
              "native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 "
              "native_recip native_rsqrt native_sin native_sqrt native_tan "},
    Signature{"PROMOTE_TWO_FLOATS",
              " atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr "
              "remainder step dot distance fast_distance half_divide half_powr native_divide "
              "native_powr "},
    Signature{"PROMOTE_THREE_FLOATS", " fma mad mix smoothstep "},
    Signature{"PROMOTE_FLOAT_AND_INT", " ldexp pown rootn "},
    Signature{"PROMOTE_FLOAT_TO_INT", " ilogb isfinite isinf isnan isnormal signbit "},
    Signature{"PROMOTE_TWO_FLOATS_TO_INT",
              " isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater "
              "isordered isunordered "},
    Signature{"PROMOTE_PAIR", " min max "},
    Signature{"PROMOTE_CLAMP", " clamp "},
};

/// Whether the word can make a value that no wrapper takes, as `double` and `convert_int4_sat` can.
bool makes_other_type(std::string_view word) {
    if (word.starts_with("convert_") || word.starts_with("as_")) {
        word.remove_prefix(word.find('_') + 1);
        word = word.substr(0, word.find('_'));
    }
    return is_listed(word, " double half ") || is_vector_type(word) || word.starts_with("vload");
}

} // namespace

std::string promotion_source(std::string_view expression) {
    const std::vector<std::string_view> tokens = split_tokens(expression);
    if (std::ranges::any_of(tokens, makes_other_type)) {
        return {};
    }
    std::string source;
    for (const std::string_view name : called_names(tokens)) {
        for (const auto& [macro, functions] : signatures) {
            if (is_listed(name, functions)) {
                // The name may be a macro of the driver's, which the wrapper still needs.
                source += text(macro, '(', name, ")\n#undef ", name, "\n#define ", name,
                               " clframe_promoted_", name, '\n');
            }
        }
    }
    return source;
}

} // namespace clframe::detail
