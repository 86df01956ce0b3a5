#include "plan/rows/expression_syntax.hpp"

#include "util/text.hpp"

namespace clframe::detail {
namespace {

constexpr std::size_t most_bytes = 65536;
constexpr std::size_t most_tokens = 8192;
/// Clang stops at 256 parentheses, and the code around the expression has some of them.
constexpr int most_nesting = 250;

constexpr std::string_view scalar_types =
    " char uchar short ushort int uint long ulong half float double ";
constexpr std::string_view other_type_words = " bool signed unsigned const volatile void private ";
constexpr std::string_view paired_operators = " == != <= >= && || << >> -> ";

/// The length of the token, blank or comment that `rest` starts with.
std::size_t first_length(std::string_view rest) {
    const auto through = [&](std::string_view end, std::size_t from) {
        return std::min(rest.find(end, from), rest.size() - end.size()) + end.size();
    };
    if (rest.starts_with("/*") || rest.starts_with("//")) {
        return through(rest[1] == '*' ? "*/" : "\n", 2);
    }
    if (rest[0] == '\'' || rest[0] == '"') {
        return through(rest.substr(0, 1), 1);
    }
    const auto in_word = [is_number = rest[0] >= '0' && rest[0] <= '9'](char c) {
        return is_word_character(c) || (is_number && c == '.');
    };
    if (in_word(rest[0])) {
        return static_cast<std::size_t>(std::ranges::find_if_not(rest, in_word) - rest.begin());
    }
    return rest.size() > 1 && is_listed(rest.substr(0, 2), paired_operators) ? 2 : 1;
}

bool starts_type(std::string_view word) {
    return is_listed(word, scalar_types) || is_listed(word, other_type_words) ||
           is_vector_type(word) || word.ends_with("_t") || word.starts_with("__");
}

bool is_operand(std::string_view token) {
    const bool is_operator = token == "sizeof" || token == "vec_step" || token.starts_with("__");
    return !is_operator && (is_word_character(token[0]) || token[0] == '\'' || token[0] == '"');
}

/// The most brackets, casts and unary operators that are open at once.
int deepest_nesting(const std::vector<std::string_view>& tokens) {
    struct Bracket {
        int depth; ///< Just inside it.
        bool is_cast;
    };
    std::vector<Bracket> open{{0, false}};
    int depth = 0;
    int deepest = 0;
    bool after_operand = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view token = tokens[at];
        if (token == "(" || token == "[") {
            open.push_back({++depth, at + 1 < tokens.size() && starts_type(tokens[at + 1])});
            after_operand = false;
        } else if ((token == ")" || token == "]") && open.size() > 1) {
            after_operand = !open.back().is_cast;
            depth = open.back().depth - (after_operand ? 1 : 0);
            open.pop_back();
        } else if (is_operand(token)) {
            after_operand = true;
        } else {
            depth = after_operand ? open.back().depth : depth + 1;
            after_operand = false;
        }
        deepest = std::max(deepest, depth);
    }
    return deepest;
}

} // namespace

std::vector<std::string_view> split_tokens(std::string_view expression) {
    std::vector<std::string_view> tokens;
    while (!expression.empty()) {
        const std::string_view token = expression.substr(0, first_length(expression));
        if (token[0] > ' ' && !token.starts_with("/*") && !token.starts_with("//")) {
            tokens.push_back(token);
        }
        expression.remove_prefix(token.size());
    }
    return tokens;
}

std::set<std::string_view> called_names(std::span<const std::string_view> tokens) {
    std::set<std::string_view> called;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at] == "(" && is_word_character(tokens[at - 1][0])) {
            called.insert(tokens[at - 1]);
        }
    }
    return called;
}

std::vector<Division> divisions(std::span<const std::string_view> tokens) {
    std::vector<Division> found;
    // For each open parenthesis, the token at which the current product starts.
    std::vector<std::size_t> starts{0};
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view token = tokens[at];
        if (token == "(") {
            starts.push_back(at + 1);
        } else if (token == ")") {
            starts.resize(std::max(starts.size() - 1, std::size_t{1}));
        } else if (token == "/") {
            std::size_t end = at + 1;
            for (int depth = 0; end < tokens.size(); ++end) {
                const std::string_view next = tokens[end];
                depth += next == "(" ? 1 : (next == ")" ? -1 : 0);
                const bool is_sign = end == at + 1;
                if (depth < 0 ||
                    (depth == 0 && !is_sign && !is_operand(next) && next != ")" && next != ".")) {
                    break;
                }
            }
            found.push_back({tokens.subspan(starts.back(), at - starts.back()),
                             tokens.subspan(at + 1, end - at - 1)});
        } else if (!is_operand(token) && !is_listed(token, " * % . ")) {
            const bool is_sign = at > 0 && is_listed(tokens[at - 1], " * / % ");
            starts.back() = is_sign ? starts.back() : at + 1;
        }
    }
    return found;
}

bool is_vector_type(std::string_view word) {
    const std::size_t digits = std::min(word.find_first_of("0123456789"), word.size());
    return is_listed(word.substr(0, digits), scalar_types) &&
           is_listed(word.substr(digits), " 2 3 4 8 16 ");
}

void check_expression_size(std::string_view expression) {
    if (expression.size() > most_bytes) {
        refuse("the expression is ", expression.size(), " bytes long, and at most ", most_bytes,
               " are allowed");
    }
    const std::vector<std::string_view> tokens = split_tokens(expression);
    if (tokens.size() > most_tokens) {
        refuse("the expression has ", tokens.size(), " names, numbers, operators and brackets, ",
               "and at most ", most_tokens, " are allowed; builtin::lookup takes large tables");
    }
    if (const int depth = deepest_nesting(tokens); depth > most_nesting) {
        refuse("the expression nests brackets, casts and unary operators ", depth,
               " deep, and at most ", most_nesting, " are allowed");
    }
}

} // namespace clframe::detail
