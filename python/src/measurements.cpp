// Measurements. The package gives their numbers names and shapes.

#include "buffers.hpp"
#include "call.hpp"

#include <numeric>

#include <nanobind/stl/shared_ptr.h>

namespace clframe::python {

namespace {

constinit const Imported sums_dtype{"clframe._measure", "SUMS"};

/// One picture's numbers, as a row for each component.
using Table = std::vector<double>;
using Tables = std::vector<Table>;

Table table_of(const Stats& numbers) {
    Table table;
    for (const auto& [min, max, mean, std_dev, count] : numbers.components) {
        table.insert(table.end(), {min, max, mean, std_dev, static_cast<double>(count)});
    }
    return table;
}

Table table_of(const Histogram& numbers) {
    Table table;
    for (const auto& counts : numbers.components) {
        table.insert(table.end(), counts.begin(), counts.end());
    }
    return table;
}

/// The row of all components comes first.
Table table_of(const Comparison& numbers) {
    Table table{numbers.all.mse, numbers.all.psnr, numbers.all.ssim};
    for (const auto& [mse, psnr, ssim] : numbers.components) {
        table.insert(table.end(), {mse, psnr, ssim});
    }
    return table;
}

Table table_of(const LightLevels& numbers) {
    return {numbers.peak_nits, numbers.average_nits};
}

struct MeasurementObject {
    std::shared_ptr<std::function<Tables()>> tables;
    BufferObject buffer;
    std::vector<int> counts; ///< Of the pictures in each source.
};

/// `measure` takes the stream, the sources, the references and the options.
template <typename Options, typename Measure>
void define_measurement(nb::module_& module, const char* name, Measure measure) {
    const auto function = [=](nb::handle sources, nb::handle references, const nb::dict& keywords) {
        Call call{name};
        const auto options = call.read<Options>(keywords);
        call.add_sources(sources, "the picture");
        MeasurementObject made{{}, {{}, std::make_shared<Uses>(), {}, {}, {}}, {}};
        for (const Operand& operand : call.operands()) {
            made.counts.push_back(operand.desc().count);
        }
        if (!references.is_none()) {
            call.add_sources(references, "the reference");
        }
        const bool waits =
            !call.target().stream || std::ranges::any_of(call.operands(), &Operand::is_on_host);
        execute(
            call.target(), call.operands(),
            [&](const Stream& stream, Frames all) {
                const std::size_t count = made.counts.size();
                const auto own = measure(stream, all.first(count), all.subspan(count), options);
                std::function<Tables()> tables = [get = own.get] {
                    Tables each;
                    for (const auto& numbers : get()) {
                        each.push_back(table_of(numbers));
                    }
                    return each;
                };
                if (waits) {
                    // The stream is only lent, so nothing may keep it.
                    tables = [each = tables()] { return each; };
                }
                made.tables = held(new auto(std::move(tables)));
                made.buffer.value = held(new AnyBuffer{own.buffer});
                return own.done;
            },
            std::array{made.buffer.uses.get()});

        const std::size_t size = made.buffer.value->size();
        made.buffer.context = call.target().context_object;
        if constexpr (requires { options.bins; }) {
            const auto pictures = static_cast<std::size_t>(
                std::accumulate(made.counts.begin(), made.counts.end(), 0));
            made.buffer.shape = nb::make_tuple(
                pictures, size / pictures / static_cast<std::size_t>(options.bins), options.bins);
            made.buffer.dtype = as_dtype("uint32");
        } else {
            made.buffer.shape = nb::make_tuple(size / max_components, max_components);
            made.buffer.dtype = nb::borrow(sums_dtype.get());
        }
        return made;
    };
    module.def(name, function, nb::arg().none(), nb::arg().none(), nb::arg());
}

/// The same for one that takes no references.
template <typename Options, typename Numbers>
void define_single(nb::module_& module, const char* name,
                   Measurement<Numbers> (*measure)(const Stream&, Frames, const Options&)) {
    define_measurement<Options>(module, name,
                                [=](auto& stream, Frames frames, Frames /*none*/, auto& options) {
                                    return measure(stream, frames, options);
                                });
}

} // namespace

void bind_measurements(nb::module_& module) {
    local_class<MeasurementObject>(module, "Measurement", "The numbers of one call.")
        .def_ro("buffer", &MeasurementObject::buffer)
        .def_ro("counts", &MeasurementObject::counts)
        .def(
            "tables",
            [](const MeasurementObject& own) {
                std::vector<nb::bytes> each;
                for (const auto tables = make_held(*own.tables); const Table& table : *tables) {
                    each.emplace_back(table.data(), table.size() * sizeof(double));
                }
                return each;
            },
            "Waits, and gives the doubles of each picture.");
    local_class<PeakTracker>(
        module, "PeakTracker",
        "As `peak_tracker=`, it measures each PQ picture that a call tone-maps, and follows the "
        "peak from scene to scene. Make one for each video.")
        .def(nb::new_([] { return held(new PeakTracker); }))
        .def("reset", &PeakTracker::reset, nb::call_guard<Unlocked>(),
             "Makes the next picture start a scene, as after a seek.")
        .def_prop_ro("peak_nits", &PeakTracker::peak_nits, nb::call_guard<Unlocked>(),
                     "The peak of the latest picture, which this waits for.");
    define_single<StatsOptions, Stats>(module, "stats", stats);
    define_single<HistogramOptions, Histogram>(module, "histogram", histogram);
    define_single<LightLevelOptions, LightLevels>(module, "light_levels", light_levels);
    define_measurement<CompareOptions>(module, "compare",
                                       [](const auto&... all) { return compare(all...); });
}

} // namespace clframe::python
