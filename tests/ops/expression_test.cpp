// The language of a transform: promotions, and the limits on an expression's size.

#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/harness.hpp"

#include <cmath>
#include <sstream>

using namespace clframe;
using namespace test;

namespace {

/// Each expression's value where `a` is 9, from one program.
std::vector<double> values_of(const std::vector<std::string>& expressions) {
    std::string chain;
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        chain += "x == " + std::to_string(index) + " ? (float)(" + expressions[index] + ") : ";
    }
    const Stream stream{context()};
    const FrameDesc desc{Format::gray, static_cast<int>(expressions.size()), 1};
    const Frame result{context(), desc.with_format(Format::f32x1)};
    transform(stream, send(stream, Picture::flat(desc, {9})), result, {chain + "0"});
    return fetch(stream, result).get(0);
}

void check_values(const std::vector<std::pair<std::string, double>>& cases) {
    std::vector<std::string> expressions;
    expressions.reserve(cases.size());
    for (const auto& [expression, expected] : cases) {
        expressions.push_back(expression);
    }
    const std::vector<double> values = values_of(expressions);
    for (std::size_t index = 0; index < cases.size(); ++index) {
        CAPTURE(cases[index].first, values[index]);
        CHECK(std::abs(values[index] - cases[index].second) < 1e-4);
    }
}

std::string repeated(const std::string& part, int times) {
    std::string whole;
    for (int i = 0; i < times; ++i) {
        whole += part;
    }
    return whole;
}

} // namespace

TEST_CASE("expressions: arguments are promoted as in C") {
    check_values({{"sqrt(a)", 3},
                  {"sqrt (a + 7) / 8", 0.5},
                  {"min(a * 1.5, 200)", 13.5},
                  {"max(2, a / 2.0)", 4.5},
                  {"min(a, 2.5)", 2.5},
                  {"clamp(a * 1.5, 0, 255)", 13.5},
                  {"clamp(a, 0, 7.5)", 7.5},
                  {"clamp(a, 9.5, 20)", 9.5},
                  {"clamp(NAN, 1, 2)", 1},
                  {"min(max(sqrt(a), 1), clamp(a, 0, 4))", 3},
                  {"min((uchar)a * 0.5, (short)7)", 4.5},
                  {"min(abs_diff(a, 2), 5)", 5},
                  {"max((long)a << 40, 1) >> 39", 18},
                  {"pow(a, 2)", 81},
                  {"hypot(a, 12)", 15},
                  {"mix(a, 19, 0.5)", 14},
                  {"fma(a, a, 1)", 82},
                  {"ldexp(a, 2)", 36},
                  {"ilogb(a) / 2", 1},
                  {"isless(a, 9.5)", 1}});
}

TEST_CASE("expressions: min, max and clamp of integers keep their type") {
    check_values({{"min((int)a, 200) / 2", 4},
                  {"max(a, 3) % 4", 1},
                  {"clamp(a, 0, 7) >> 1", 3},
                  {"max(a, 16777217) - 16777216", 1},
                  {"clamp(a < 10, 0, 5)", 1},
                  {"clz(min((uchar)a, (uchar)20))", 4},
                  {"clz(clamp((ushort)a, (ushort)1, (ushort)20))", 12}});
}

TEST_CASE(
    "expressions: every function of floats takes an int, and gives what it does for a float") {
    const std::vector<std::pair<std::string, std::string>> groups{
        {"(@)",
         "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi "
         "degrees erf erfc exp exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb "
         "radians rint round rsqrt sign sin sinh sinpi sqrt tan tanh tanpi tgamma trunc "
         "length normalize ilogb isfinite isinf isnan isnormal signbit native_sqrt half_exp"},
        {"(@, @)", "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow "
                   "powr remainder step dot distance isequal isnotequal isgreater isgreaterequal "
                   "isless islessequal islessgreater isordered isunordered native_divide"},
        {"(@, 2)", "ldexp pown rootn"},
        {"(-@, @, @)", "fma mad mix smoothstep"}};
    const auto calls_with = [&](const std::string& argument) {
        std::vector<std::string> calls;
        for (auto [arguments, names] : groups) {
            for (auto at = arguments.find('@'); at != std::string::npos; at = arguments.find('@')) {
                arguments.replace(at, 1, argument);
            }
            std::istringstream words{names};
            for (std::string name; words >> name;) {
                calls.push_back(name + arguments);
            }
        }
        return calls;
    };
    const std::vector<std::string> calls = calls_with("(a - 8)");
    const std::vector<double> promoted = values_of(calls);
    // The vector makes these OpenCL's own functions.
    CHECK(promoted == values_of(calls_with("((float2)(a - 8)).x")));
}

TEST_CASE("expressions: vectors and doubles keep OpenCL's own functions") {
    check_values({{"length(max((float2)(a, 1), (float2)(0, 12)))", 15},
                  {"min(convert_int2((short2)(a, 1)), 5).x", 5}});
    if (!context().device().fp64) {
        report_skip("the device has no doubles");
        return;
    }
    check_values({{"floor((double)a + 16777216) - 16777216", 9}});
}

TEST_CASE("expressions: a parameter may have a function's name") {
    const Result result =
        transform(context(), Picture::flat({Format::gray, 1, 1}, {9}).view(), {Format::gray, 1, 1},
                  {"sqrt(a) * step + max", {{"step", 2}, {"max", 1}}});
    CHECK(result.picture.bytes()[0] == std::byte{7});
}

TEST_CASE("expressions: one that is too deep or too long is refused before it is compiled") {
    const Context fresh{context().device()};
    const Stream stream{fresh};
    const Frame frame{fresh, {Format::gray, 1, 1}};
    const auto run = [&](const std::string& text) { transform(stream, frame, frame, {text}); };
    CHECK_REFUSED(run(repeated("!", 3000) + 'a'), "unary operators 3000 deep, and at most 250");
    for (const char* prefix : {"!", "~", "- ", "(int)", "(unsigned char)", "sizeof ", "!/*a+*/"}) {
        CAPTURE(prefix);
        CHECK_REFUSED(run(repeated(prefix, 251) + 'a'), "251 deep");
    }
    for (const char* opening : {"(", "abs(", "(a + ", "(a ? 1 : "}) {
        CAPTURE(opening);
        CHECK_REFUSED(run(repeated(opening, 251) + 'a' + repeated(")", 251)), "251 deep");
    }
    CHECK_REFUSED(run(repeated("(int)-", 126) + 'a'), "252 deep");
    CHECK_REFUSED(run(repeated("-(", 126) + 'a' + repeated(")", 126)), "252 deep");
    for (const char* link : {"a + ", "a && ", "a, ", "a ? 1 : "}) {
        CAPTURE(link);
        CHECK_REFUSED(run(repeated(link, 4096) + 'a'), "and at most 8192 are allowed");
    }
    CHECK_REFUSED(run('a' + repeated(" ", 65536)), "65537 bytes long, and at most 65536");
    CHECK(fresh.counters().programs_built + fresh.counters().programs_loaded == 0);
}

TEST_CASE("expressions: those near the limits compile", "[large]") {
    check_values({{repeated("!", 248) + 'a', 1},
                  {repeated("(int)", 248) + 'a', 9},
                  {repeated("min(", 248) + 'a' + repeated(", 20)", 248), 9}});
    check_values({{repeated("(a) - -a + ", 1000) + '0', 18000}});
    std::string table;
    for (int code = 1023; code >= 0; --code) {
        table += "a == " + std::to_string(code) + " ? " + std::to_string(code * 7 % 256) + " : ";
    }
    check_values({{table + '0', 63}});
    check_values({{repeated("a ? ", 2040) + '5' + repeated(" : 1", 2040), 5}});
}
