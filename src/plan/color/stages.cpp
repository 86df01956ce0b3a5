#include "plan/color/stages.hpp"

#include "format/geometry.hpp"
#include "plan/program.hpp"

#include <cmath>

namespace clframe::detail {
namespace {

wire::Output make_output(const FormatInfo& destination, std::span<const std::size_t> outputs,
                         std::size_t own, bool dithers) {
    const Component place = output_place(destination, own);
    const auto in_plane = [&](std::size_t output) {
        return output_place(destination, output).plane == place.plane;
    };
    return {place.offset, place.step, dithers ? static_cast<int>(own) : 0,
            static_cast<int>(std::ranges::find_if(outputs, in_plane) - outputs.begin()),
            std::ranges::count_if(outputs, in_plane) == place.step ? 1 : 0};
}

constexpr std::array<std::size_t, max_components> signals{0, 1, 2, 3};

using Indexes = std::span<const std::size_t>;

void write_uses(const ColorMatrix& matrix, Indexes rows, Indexes columns, std::span<int> uses) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            uses[row] |= matrix[rows[row]].gains[columns[i]] != 0 ? 1 << i : 0;
        }
    }
}

void write_matrix(const ColorMatrix& matrix, Indexes rows, Indexes columns, int fraction_bits,
                  std::span<wire::MatrixRow> written) {
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const ColorRow& row = matrix[rows[index]];
        for (std::size_t i = 0; i < columns.size(); ++i) {
            written[index].gains[i] =
                static_cast<float>(std::ldexp(row.gains[columns[i]], -fraction_bits));
        }
        // Only a negative zero leaves every float as it is.
        written[index].offset = row.offset == 0 ? -0.0F : static_cast<float>(row.offset);
    }
}

} // namespace

Stages color_stages(const FrameDesc& source, const FrameDesc& destination,
                    const std::optional<wire::LightSteps>& steps) {
    if (!steps) {
        return {color_matrix(source, destination)};
    }
    const bool keeps_alpha =
        has_alpha(format_info(source.format)) && has_alpha(format_info(destination.format));
    const FrameDesc between{keeps_alpha ? Format::rgbaf32le : Format::rgbf32le};
    return {.matrix = color_matrix(between, destination),
            .light = {{color_matrix(source, between), *steps}}};
}

bool Stages::needs(std::size_t output, std::size_t input) const {
    if (light) {
        return std::ranges::any_of(light->to_signals,
                                   [input](const ColorRow& row) { return row.gains[input] != 0; });
    }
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
    const bool dithers = stages.dither && !is_float(destination.sample);
    for (const std::size_t output : outputs) {
        chain.outputs[chain.output_count++] = make_output(destination, outputs, output, dithers);
    }
    if (stages.light) {
        chain.stages |= wire::STAGE_LIGHT;
        chain.light = stages.light->steps;
        write_uses(stages.light->to_signals, signals, inputs, chain.uses);
        write_uses(stages.matrix, outputs, signals, chain.second_uses);
    } else {
        write_uses(stages.matrix, outputs, inputs, chain.uses);
    }
    if (stages.divide_by_alpha) {
        chain.stages |= wire::STAGE_DIVIDE_BY_ALPHA;
        chain.alpha_input = static_cast<int>(
            std::ranges::find(inputs, stages.divide_by_alpha->component) - inputs.begin());
    }
    chain.stages |= stages.normalise ? wire::STAGE_NORMALISE : 0;
    chain.stages |= dithers ? wire::STAGE_DITHER : 0;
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
    if (stages.light) {
        write_matrix(stages.light->to_signals, signals, inputs, fraction_bits, values.matrix);
        write_matrix(stages.matrix, outputs, signals, 0, values.second_matrix);
    } else {
        write_matrix(stages.matrix, outputs, inputs, fraction_bits, values.matrix);
    }
    if (const auto& normalise = stages.normalise) {
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            values.normalise.scales[i] = static_cast<float>(normalise->scales[outputs[i]]);
            values.normalise.biases[i] = static_cast<float>(normalise->biases[outputs[i]]);
        }
    }
    return values;
}

} // namespace clframe::detail
