#include "ops/transform_step.hpp"

#include "ops/function.hpp"
#include "ops/row_launch.hpp"
#include "plan/defines.hpp"
#include "plan/expression.hpp"
#include "runtime/context_state.hpp"
#include "util/recent_cache.hpp"
#include "util/text.hpp"

#include <bit>

namespace clframe::detail {
namespace {

constexpr RowKernel kernel{"transform.cl", "transform_general", "transform_gpu", "transform_cpu"};

void check_source(const Stream& stream, const Frame& source, const Frame& destination,
                  bool is_second, const Function& function) {
    const std::string_view role = is_second ? "second source" : "source";
    check_readable(stream, source, role);
    check_same_size(source.desc(), destination.desc(), role, is_second);
    check_apart_or_same(source, destination);
    const FormatInfo& info = format_info(source.desc().format);
    if (info.family == Family::yuv) {
        check_same_color(source.desc(), destination.desc(),
                         is_second ? "this is the second source; convert it first"
                                   : "convert one of them first");
    }
    if (const auto name = FunctionAccess::needs_integers(function);
        !name.empty() && is_float(info.sample)) {
        refuse(name, " takes integer samples, and the ", role, " is ", info.name);
    }
}

void check_mask(const Stream& stream, const Frame& mask, const Frame& destination) {
    if (mask.desc().format != Format::gray && mask.desc().format != Format::u8x1) {
        refuse("the mask is ", to_string(mask.desc().format), ", not gray or u8x1");
    }
    check_readable(stream, mask, "mask");
    check_same_size(mask.desc(), destination.desc(), "mask", true);
    check_readable(stream, destination, "masked destination");
    if (overlap(mask, destination) && !same_pixels(mask, destination)) {
        refuse("the mask and the destination overlap");
    }
}

struct ProgramKey {
    TransformFormats formats;
    RowShape shape;
    Expression expression;

    friend bool operator==(const ProgramKey&, const ProgramKey&) = default;
};

struct Program {
    wire::TransformLayout layout;
    Kernel* kernel;
};

Program build(const Context& context, const ProgramKey& key) {
    TransformFormats formats = key.formats;
    formats.by_sample = is_by_sample(key.expression.text);
    const wire::TransformLayout layout = transform_layout(formats);
    const bool vectorize =
        Access::state(context).quirks.vectorizes_calls || !calls_library(key.expression.text);
    const ProgramSource source{transform_defines(layout, key.formats.destination) +
                                   define("VECTORIZE", vectorize ? 1 : 0),
                               evaluator_source(key.expression, key.formats), true};
    try {
        return {layout, &row_kernel(context, kernel, key.shape, source)};
    } catch (const BuildError& error) {
        if (error.log().empty()) {
            throw;
        }
        throw BuildError{text("the expression '", key.expression.text, "' does not compile"),
                         error.log()};
    }
}

/// Adds the parameters' names to `expression`, and returns their values.
wire::Parameters gather_parameters(const TransformOptions& options, Expression& expression) {
    wire::Parameters values{};
    for (const auto* list : {&FunctionAccess::parameters(options.function), &options.parameters}) {
        for (const Parameter& parameter : *list) {
            // Too many are refused with the other faults of names.
            values.words[expression.parameters.size() % wire::MAX_PARAMETERS] = std::visit(
                [](auto value) { return std::bit_cast<unsigned>(value); }, parameter.value.value);
            expression.parameters.push_back(
                {parameter.name, std::holds_alternative<float>(parameter.value.value)});
        }
    }
    return values;
}

BufferPtr device_table(const Context& context, const std::shared_ptr<const Table>& table) {
    using Tables = RecentCache<std::shared_ptr<const Table>, BufferPtr, 16>;
    return *Access::state(context).attachment<Tables>().obtain(table, [&] {
        return constant_buffer(context, table->words.data(), std::span{table->words}.size_bytes());
    });
}

} // namespace

Step transform_step(const Stream& stream, const Frame& a, const Frame* b, const Frame& destination,
                    const TransformOptions& options) {
    const Frame* mask = options.mask ? &*options.mask : nullptr;
    check_writable(stream, destination);
    check_source(stream, a, destination, false, options.function);
    if (b != nullptr) {
        check_source(stream, *b, destination, true, options.function);
    }
    if (mask != nullptr) {
        check_mask(stream, *mask, destination);
    }

    const Context& context = stream.context();
    const bool typed_access =
        samples_aligned(a) && samples_aligned(destination) && (b == nullptr || samples_aligned(*b));
    ProgramKey key{{a.desc().format, b != nullptr ? std::optional{b->desc().format} : std::nullopt,
                    mask != nullptr, destination.desc().format},
                   typed_access ? row_shape(stream, {&a, b, mask, &destination}) : RowShape{},
                   {options.function.expression(), {}}};
    const wire::Parameters values = gather_parameters(options, key.expression);
    const auto program =
        Access::state(context).attachment<RecentCache<ProgramKey, Program, 64>>().obtain(
            key, [&] { return build(context, key); });
    const RowLaunch launch{*program->kernel, key.shape,
                           transform_parts(program->layout, destination.desc()),
                           destination.desc().count};

    const auto& table = FunctionAccess::table(options.function);
    const BufferPtr table_buffer = table ? device_table(context, table) : nullptr;
    const auto enqueue = [&a, &destination, b, mask, launch, values,
                          table_buffer](Submission& submission) {
        launch.enqueue(submission, FrameArguments{a},
                       b != nullptr ? FrameArguments{*b} : FrameArguments{},
                       mask != nullptr ? FrameArguments{*mask} : FrameArguments{},
                       FrameArguments{destination}, values, table_buffer.get());
    };
    return {enqueue, &destination, {&a, b, mask, mask != nullptr ? &destination : nullptr}};
}

} // namespace clframe::detail
