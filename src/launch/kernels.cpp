#include "launch/kernels.hpp"

#include "runtime/context_state.hpp"
#include "util/recent_cache.hpp"
#include "util/text.hpp"

namespace clframe::detail {
namespace {

/// Finding a program by its text would take longer than a launch.
constexpr std::size_t cached_kernels = 32;

/// Lets a call look its program up without copying it.
struct KernelName {
    const Program& program;
    std::string_view name;
    int list_length;
};

struct KernelKey {
    explicit KernelKey(const KernelName& of)
        : program{of.program}, name{of.name}, list_length{of.list_length} {}

    bool operator==(const KernelName& other) const {
        return list_length == other.list_length && name == other.name && program == other.program;
    }

    Program program;
    std::string_view name;
    int list_length;
};

KernelPtr build(ProgramStore& store, const KernelName& wanted) {
    const Program& program = wanted.program;
    const bool has_expression = !program.expression.empty();
    try {
        return store.kernel(program.file,
                            {program.macros(wanted.list_length), program.epilogue, has_expression},
                            wanted.name);
    } catch (const BuildError& error) {
        if (!has_expression || error.log().empty()) {
            throw;
        }
        throw BuildError{text("the expression '", program.expression, "' does not compile"),
                         error.log()};
    }
}

/// A tuned program that does not build is remembered too, or every call would wait for the
/// compiler.
struct Outcome {
    KernelPtr kernel{};
    std::exception_ptr failure{};
};

Outcome try_build(ProgramStore& store, const KernelName& wanted) {
    try {
        return {build(store, wanted)};
    } catch (const BuildError&) {
        if (wanted.program.shape == Shape::general) {
            throw;
        }
        return {nullptr, std::current_exception()};
    }
}

using KernelCache = RecentCache<KernelKey, Outcome, cached_kernels>;

} // namespace

KernelPtr find_kernel(const Context& context, const Program& program, std::string_view name,
                      int list_length) {
    ContextState& state = Access::state(context);
    const KernelName wanted{program, name, list_length};
    const auto outcome = state.attachment<KernelCache>().obtain(
        wanted, [&] { return try_build(state.programs, wanted); });
    if (outcome->failure) {
        std::rethrow_exception(outcome->failure);
    }
    return outcome->kernel;
}

void forget_build_failures(const Context& context) {
    Access::state(context).attachment<KernelCache>().clear();
}

} // namespace clframe::detail
