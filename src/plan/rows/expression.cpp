#include "plan/rows/expression.hpp"

#include "cl/wire/samplewise.h"
#include "format/geometry.hpp"
#include "plan/color/matrix.hpp"
#include "plan/rows/expression_syntax.hpp"
#include "plan/rows/promotions.hpp"
#include "util/text.hpp"

#include <set>

namespace clframe::detail {
namespace {

/// Keywords, types and the expression's own variables, each between spaces.
constexpr std::string_view reserved_words =
    " a b c x y a0 a1 a2 a3 b0 b1 b2 b3 auto break case const continue default defined do else "
    "enum extern false for goto if inline register restrict return signed sizeof static struct "
    "switch true typedef union unsigned void volatile while constant generic global kernel "
    "local pipe private read_only read_write write_only vec_step bool char uchar short ushort "
    "int uint long ulong half float double size_t ptrdiff_t as_int as_float ";

void check_parameters(const std::vector<Expression::Name>& parameters) {
    if (parameters.size() > wire::MAX_PARAMETERS) {
        refuse("there are ", parameters.size(), " parameters, and at most ",
               int{wire::MAX_PARAMETERS}, " are allowed");
    }
    std::set<std::string_view> seen;
    for (const auto& [name, is_float] : parameters) {
        if (!is_identifier(name)) {
            refuse("the parameter name '", name,
                   "' is not a letter followed by letters, digits and underscores");
        }
        if (is_listed(name, reserved_words) || name.starts_with('_') ||
            name.starts_with("clframe_")) {
            refuse("the parameter name '", name, "' is reserved");
        }
        if (!seen.insert(name).second) {
            refuse("the parameter '", name, "' is given twice");
        }
    }
}

/// Catches the slips whose compiler messages would point at the code around the expression.
void check_form(const std::string& expression) {
    int depth = 0;
    for (const char c : expression) {
        depth += c == '(' ? 1 : (c == ')' ? -1 : 0);
        if (depth < 0) {
            break;
        }
    }
    if (expression.find_first_not_of(" \t\r\n") == std::string::npos) {
        refuse("the expression is empty");
    }
    if (depth != 0) {
        refuse("the expression '", expression, "' has unbalanced parentheses");
    }
    if (expression.find_first_of(std::string_view{";{}#\\\0", 6}) != std::string::npos) {
        refuse("'", expression, "' is not a single expression: it has one of ; { } # \\ or a NUL");
    }
}

bool mentions(std::string_view expression, std::string_view name) {
    const auto is_word = [&](std::size_t at) {
        return at < expression.size() &&
               (is_word_character(expression[at]) || expression[at] == '.');
    };
    for (auto at = expression.find(name); at != std::string_view::npos;
         at = expression.find(name, at + 1)) {
        if (!is_word(at - 1) && !is_word(at + name.size())) {
            return true;
        }
    }
    return false;
}

/// Whether the destination has an alpha that the expression does not compute.
bool leaves_alpha(const std::string& expression, const Geometry& geometry) {
    const auto names_alpha = [&](char source, const std::optional<FrameDesc>& desc) {
        return desc && has_alpha(format_info(desc->format)) &&
               mentions(expression, text(source, format_info(desc->format).component_count - 1));
    };
    return has_alpha(format_info(geometry.destination.format)) &&
           family(geometry.source) != Family::array && !mentions(expression, "c") &&
           !names_alpha('a', geometry.source) && !names_alpha('b', geometry.second);
}

/// Code that returns the alpha of `a` where that is asked for, or an opaque one if `a` has none.
std::string alpha_source(const Geometry& geometry) {
    const FormatInfo& from = format_info(geometry.source.format);
    const FormatInfo& to = format_info(geometry.destination.format);
    const int alpha = to.component_count - 1;
    const double opaque = opaque_code(geometry.destination);
    std::string value = text(opaque);
    if (has_alpha(from)) {
        value = text("clframe_", is_float(from.sample) ? "float" : "int",
                     "(clframe_in->a[clframe_is_folded ? c : ", from.component_count - 1,
                     "], OPERAND_A)");
        if (opaque != opaque_code(geometry.source)) {
            value = text("(float)", value, " * ", opaque, ".0f / ", opaque_code(geometry.source),
                         ".0f");
        }
    }
    // Where fold_channels() has made one long row of the channels, x counts its samples.
    return text("    const bool clframe_is_folded = formats.parts[0].fold > 1;\n"
                "    if (clframe_is_folded ? (x & (formats.parts[0].fold - 1)) == ",
                components(to).back().offset, " : c == ", alpha,
                ") {\n"
                "        return clframe_result(",
                value, ");\n    }\n");
}

/// Refuses to divide an integer sample by an integer for a float destination, since C drops the
/// fraction that the caller most likely wanted.
void check_divisions(const Expression& expression, const Geometry& geometry) {
    const auto is_whole_sample = [&](std::string_view word) {
        const std::optional<FrameDesc> desc = word[0] == 'a' ? geometry.source : geometry.second;
        return is_listed(word, " a a0 a1 a2 a3 b b0 b1 b2 b3 ") && desc &&
               !is_float(format_info(desc->format).sample);
    };
    const auto is_whole = [&](std::string_view token) {
        const auto parameter =
            std::ranges::find(expression.parameters, token, &Expression::Name::name);
        return is_whole_sample(token) || is_listed(token, " x y c abs min max clamp ") ||
               (parameter != expression.parameters.end() && !parameter->is_float) ||
               token.find_first_not_of("0123456789") == std::string_view::npos ||
               (!is_word_character(token[0]) && token != ".");
    };
    const std::vector<std::string_view> tokens = split_tokens(expression.text);
    for (const auto& [dividend, divisor] : divisions(tokens)) {
        if (std::ranges::any_of(dividend, is_whole_sample) &&
            std::ranges::all_of(dividend, is_whole) && std::ranges::all_of(divisor, is_whole)) {
            refuse("the expression '", expression.text,
                   "' divides whole numbers, which drops the fraction, and the destination holds "
                   "floats; write a / 255.0, or (int)a / 255 if you mean that");
        }
    }
}

/// `a` and `a0` to `a3`, or the same for `b`, as far as the expression mentions them.
std::string source_variables(const std::string& expression, const std::string& source,
                             const std::optional<FrameDesc>& desc, const FormatInfo& destination,
                             int channels) {
    std::string lines;
    for (int channel = -1; channel < max_components; ++channel) {
        const std::string name = channel < 0 ? source : source + std::to_string(channel);
        if (!mentions(expression, name)) {
            continue;
        }
        const std::string uses = text("the expression '", expression, "' uses ", name, ", but ");
        if (!desc) {
            refuse(uses, "there is no second source");
        }
        const FormatInfo& info = format_info(desc->format);
        if (channel >= 0 && is_subsampled(info)) {
            refuse(uses, info.name, " is subsampled and has no whole pixels; use ", source,
                   " and c");
        }
        if (channel >= info.component_count ||
            (channel < 0 && info.component_count != 1 && info.component_count < channels)) {
            refuse(uses, info.name, " has only ", info.component_count, " channel(s)",
                   channel < 0 ? text(" for the ", channels, " of ", destination.name) : "");
        }
        const char* type = is_float(info.sample) ? "float" : "int";
        const std::string own = info.component_count == 1 ? "0" : "c";
        lines += text("    const ", type, ' ', name, " = clframe_", type, "(clframe_in->", source,
                      '[', channel < 0 ? own : std::to_string(channel), "], ",
                      source == "a" ? "OPERAND_A" : "OPERAND_B", ");\n");
    }
    return lines;
}

/// Types in which the built-ins can add and multiply the sources without overflow.
std::string wide_types(const Geometry& geometry) {
    const FormatInfo& a = format_info(geometry.source.format);
    const FormatInfo& b = format_info(geometry.second.value_or(geometry.source).format);
    const auto holding = [&](int bits) {
        return is_float(a.sample) || is_float(b.sample) ? "float" : (bits < 32 ? "int" : "long");
    };
    return text("typedef ", holding(std::max(a.bits, b.bits) + 1), " clframe_sum;\ntypedef ",
                holding(a.bits + b.bits), " clframe_product;\n");
}

} // namespace

bool is_by_sample(std::string_view expression) {
    constexpr std::array names{"x", "c", "a0", "a1", "a2", "a3", "b0", "b1", "b2", "b3"};
    return std::ranges::none_of(names,
                                [&](const char* name) { return mentions(expression, name); });
}

bool calls_library(std::string_view expression) {
    return std::ranges::any_of(called_names(split_tokens(expression)), [](std::string_view name) {
        return name != "abs" && !name.starts_with("clframe_");
    });
}

std::string evaluator_source(const Expression& expression, const Geometry& geometry) {
    check_parameters(expression.parameters);
    check_expression_size(expression.text);
    check_form(expression.text);
    const FormatInfo& destination = format_info(geometry.destination.format);
    if (is_float(destination.sample)) {
        check_divisions(expression, geometry);
    }
    const bool keeps_alpha = leaves_alpha(expression.text, geometry);
    const int channels = destination.component_count - (keeps_alpha ? 1 : 0);
    std::string source =
        "#line 1 \"variables\"\n#undef abs\n#define abs clframe_abs\n" +
        promotion_source(expression.text) + wide_types(geometry) +
        "INLINE uint clframe_evaluate(const clframe_inputs* clframe_in, const int c) {\n"
        "    const int x = clframe_in->x;\n"
        "    const int y = clframe_in->y;\n" +
        (keeps_alpha ? alpha_source(geometry) : "") +
        source_variables(expression.text, "a", geometry.source, destination, channels) +
        source_variables(expression.text, "b", geometry.second, destination, channels);
    int index = 0;
    for (const auto& [name, is_float] : expression.parameters) {
        // The name may be that of a macro of the kernel's, or of the driver's.
        const char* type = is_float ? "float" : "int";
        source += text("#undef ", name, "\n    const ", type, ' ', name, " = as_", type,
                       "(clframe_in->parameters.words[", index++, "]);\n");
    }
    return source + "    return clframe_result((\n#line 1 \"expression\"\n" + expression.text +
           "\n));\n}\n";
}

} // namespace clframe::detail
