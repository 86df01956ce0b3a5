#include "plan/color/stages.hpp"

#include "format/geometry.hpp"
#include "plan/program.hpp"

#include <cmath>

namespace clframe::detail {
namespace {

wire::Output make_output(const FormatInfo& destination, std::span<const std::size_t> outputs,
                         std::size_t own) {
    const Component place = output_place(destination, own);
    const auto in_plane = [&](std::size_t output) {
        return output_place(destination, output).plane == place.plane;
    };
    return {place.offset, place.step, 0,
            static_cast<int>(std::ranges::find_if(outputs, in_plane) - outputs.begin()),
            std::ranges::count_if(outputs, in_plane) == place.step ? 1 : 0};
}

} // namespace

bool Stages::needs(std::size_t output, std::size_t input) const {
    return matrix[output].gains[input] != 0 ||
           (divide_by_alpha && input == divide_by_alpha->component);
}

Component output_place(const FormatInfo& destination, std::size_t output) {
    return output < components(destination).size()
               ? destination.components[output]
               : Component{0, padding_offset(destination).value_or(0),
                           destination.components[0].step};
}

wire::Chain make_chain(const Stages& stages, const ChainComponents& components,
                       const FormatInfo& source, const FormatInfo& destination) {
    const auto& [inputs, outputs] = components;
    wire::Chain chain{};
    chain.input_count = static_cast<int>(inputs.size());
    chain.may_be_nan = is_float(source.sample) ? 1 : 0;
    chain.coding = coding(destination);
    for (const std::size_t output : outputs) {
        wire::Output& made = chain.outputs[chain.output_count++];
        made = make_output(destination, outputs, output);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            made.uses |= stages.matrix[output].gains[inputs[i]] != 0 ? 1 << i : 0;
        }
    }
    if (stages.divide_by_alpha) {
        chain.stages |= wire::STAGE_DIVIDE_BY_ALPHA;
        chain.alpha_input = static_cast<int>(
            std::ranges::find(inputs, stages.divide_by_alpha->component) - inputs.begin());
    }
    chain.stages |= stages.normalise ? wire::STAGE_NORMALISE : 0;
    return chain;
}

wire::StageValues stage_values(const Stages& stages, const ChainComponents& components,
                               int fraction_bits) {
    const auto& [inputs, outputs] = components;
    wire::StageValues values{};
    if (const auto& alpha = stages.divide_by_alpha) {
        values.alpha.gain = static_cast<float>(alpha->gain);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            values.alpha.black[i] = static_cast<float>(alpha->black[inputs[i]]);
        }
    }
    for (std::size_t output = 0; output < outputs.size(); ++output) {
        const ColorRow& row = stages.matrix[outputs[output]];
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            values.matrix[output].gains[i] =
                static_cast<float>(std::ldexp(row.gains[inputs[i]], -fraction_bits));
        }
        // Only a negative zero leaves every float as it is.
        values.matrix[output].offset = row.offset == 0 ? -0.0F : static_cast<float>(row.offset);
        if (const auto& normalise = stages.normalise) {
            values.normalise.scales[output] =
                static_cast<float>(normalise->scales[outputs[output]]);
            values.normalise.biases[output] =
                static_cast<float>(normalise->biases[outputs[output]]);
        }
    }
    return values;
}

} // namespace clframe::detail
