#include "support/harness.hpp"

#include "catalogue/calls.hpp"
#include "format/geometry.hpp"
#include "runtime/device/quirks.hpp"
#include "support/catch.hpp"
#include "support/reference_alpha.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <mutex>

namespace test {
namespace {

using namespace clframe;

std::once_flag opening;
std::vector<Context> opened_contexts;

std::vector<Context> open_contexts() {
    // PoCL has a cache of its own, and would compile each program once more to give its binary.
    const ContextOptions options{.disk_cache = false};
    std::vector<Context> opened{Context{options}};
    if (std::getenv("CLFRAME_DEVICE") != nullptr) {
        return opened;
    }
    for (const Device& device : list_devices()) {
        // llvmpipe takes too long to compile for every run; tools/checks/drivers names it.
        if (device.usable && device.index != opened[0].device().index &&
            detail::find_quirks(device).runs_long_loops) {
            opened.emplace_back(device, options);
        }
    }
    return opened;
}

bool ran(const Operation& operation, const std::string& kernel) {
    if (kernel.starts_with("scale_") || kernel.starts_with("convert_stencil_")) {
        return operation.name == "resize";
    }
    return kernel.starts_with(operation.name + '_');
}

Picture run_once(const Stream& stream, const Operation& operation, const Picture& source,
                 const FrameDesc& destination, const Conditions& conditions) {
    GuardedFrame input{stream, source.desc(), conditions.spacing, conditions.seed};
    GuardedFrame output{stream, destination, conditions.spacing, ~conditions.seed};
    input.write(source);
    if (operation.start) {
        output.write(*operation.start);
    }

    const std::uint64_t launches = stream.context().counters().launches;
    const Event done = operation.run(stream, input.frame(), output.frame());
    done.wait();
    REQUIRE(stream.context().counters().fallbacks == 0);
    const Shape expected = conditions.path == Path::general ? Shape::general : stream.shape();
    const bool packs =
        source.spelling().three_to_a_word || spell(destination.format).three_to_a_word;
    // A filter makes packed 4:2:2 in planes, which a second kernel interleaves.
    const bool interleaves = operation.name == "resize" &&
                             detail::is_packed_422(format_info(destination.format)) &&
                             !spell(destination.format).three_to_a_word;
    // A GPU reads whole words, and a tight buffer may end within one. Bit fields need whole words.
    const bool may_fall_back =
        (conditions.spacing == Spacing::tight && stream.shape() == Shape::gpu) ||
        (conditions.spacing == Spacing::bytes && packs);
    const Device& device = stream.context().device();
    const bool needs_room = conditions.path == Path::roomy && stream.shape() == Shape::cpu;
    const bool is_limited =
        device.max_work_group_size < 128 ||
        device.local_memory_bytes < (needs_room ? 262144U : 32768U) ||
        (stream.shape() == Shape::cpu && !detail::find_quirks(device).runs_long_loops);
    const std::string kernel{done.kernel()};
    if (conditions.path != Path::either && conditions.path != Path::any && !may_fall_back &&
        !is_limited) {
        CAPTURE(kernel, operation.name);
        CHECK(kernel.ends_with(to_string(expected)));
        CHECK((ran(operation, kernel) || (packs && kernel.starts_with("pack_")) ||
               (interleaves && kernel.starts_with("convert_"))));
        // Intel's CPU runtime may allow a GPU's stencil of deep samples only one work-item, and
        // tiles then run.
        const bool may_be_tiles = expected == Shape::gpu && device.type == DeviceType::cpu &&
                                  device.platform_name.starts_with("Intel") &&
                                  source.spelling().bits > 8;
        if (conditions.path == Path::stencil && expected != Shape::general && !may_be_tiles) {
            check_contains(kernel, "stencil");
        }
    }
    if (!kernel.ends_with("general") && !packs && conditions.path != Path::passes &&
        conditions.path != Path::any) {
        CHECK(stream.context().counters().launches == launches + (interleaves ? 2 : 1));
    }
    const bool source_intact = input.read().bytes() == source.bytes();
    CHECK(source_intact);
    return output.read();
}

/// For tools/checks/drivers, which compares the files of its runs.
void record_digest(const Picture& result) {
    static int number = 0;
    if (const char* path = std::getenv("CLFRAME_TEST_DIGESTS")) {
        // One write, since several processes append.
        std::ofstream{path, std::ios::app}
            << Catch::getResultCapture().getCurrentTestName() + " #" + std::to_string(++number) +
                   ' ' +
                   std::to_string(catalogue::digest_of(std::as_bytes(std::span{result.bytes()}))) +
                   '\n';
    }
}

} // namespace

double tolerance(const Spelling& spelling) {
    if (spelling.number == 'f') {
        return 1.0 / 1024;
    }
    return spelling.bits <= 10 ? 1 : (spelling.bits <= 12 ? 2 : 8);
}

double as_stored(double exact, double stored, const Picture& result) {
    const Spelling& spelling = result.spelling();
    // Only the calls that compute every sample of v210 avoid its reserved codes.
    const double reserved =
        result.desc().format == Format::v210 && (stored == 4 || stored == 1019) ? 4 : 0;
    return spelling.number == 'f'
               ? exact
               : std::clamp(exact, spelling.lowest() + reserved, spelling.highest() - reserved);
}

const std::vector<Context>& contexts() {
    std::call_once(opening, [] { opened_contexts = open_contexts(); });
    return opened_contexts;
}

void close_contexts() {
    opened_contexts.clear();
}

const Context& context() {
    return contexts().front();
}

Picture run_everywhere(const Operation& operation, const Picture& source,
                       const FrameDesc& destination, const Conditions& conditions) {
    CAPTURE(to_string(source.desc()), to_string(destination), conditions.spacing, conditions.seed);
    std::optional<Picture> first;
    Conditions varied = conditions;
    for (const Context& each : contexts()) {
        for (const Shape shape : {Shape::general, Shape::gpu, Shape::cpu}) {
            INFO("shape " << to_string(shape) << " on " << each.device().name);
            // New junk for each run, so that a byte left unwritten differs between them.
            ++varied.seed;
            const Picture result =
                run_once(Stream{each, {.shape = shape}}, operation, source, destination, varied);
            if (!first) {
                first = result;
            }
            const auto equal_bytes = static_cast<std::size_t>(
                std::ranges::mismatch(result.bytes(), first->bytes()).in1 - result.bytes().begin());
            CHECK(equal_bytes == result.bytes().size());
        }
    }
    record_digest(*first);
    return *first;
}

void check_accuracy(const Picture& result, const Exact& exact) {
    const Spelling& spelling = result.spelling();
    for (std::size_t channel = 0; channel < result.channels(); ++channel) {
        const std::vector<double> values = result.get(channel);
        REQUIRE(values.size() == exact[channel].size());
        double worst = 0;
        std::size_t worst_at = 0;
        for (std::size_t i = 0; i < values.size() && !std::isnan(worst); ++i) {
            const double expected = as_stored(exact[channel][i], values[i], result);
            if (!(std::abs(values[i] - expected) <= worst)) {
                worst = std::abs(values[i] - expected);
                worst_at = i;
            }
        }
        CAPTURE(channel, worst_at, values[worst_at], exact[channel][worst_at]);
        CHECK(worst <= tolerance(spelling));
    }
    CHECK(result.padding_bits_clear());
}

void check_exact(const Picture& result, const Exact& exact) {
    for (std::size_t channel = 0; channel < result.channels(); ++channel) {
        const std::vector<double> values = result.get(channel);
        const auto [got, wanted] =
            std::ranges::mismatch(values, exact.at(channel), [](double a, double b) {
                return a == b || (std::isnan(a) && std::isnan(b));
            });
        INFO(to_string(result.desc())
             << ", channel " << channel << ", sample " << got - values.begin());
        REQUIRE(values.size() == exact[channel].size());
        if (got != values.end()) {
            CHECK(*got == *wanted);
        }
    }
    CHECK(result.padding_bits_clear());
}

Frame send(const Stream& stream, const Picture& picture) {
    Frame frame{stream.context(), picture.desc()};
    upload(stream, picture.view(), frame);
    return frame;
}

Operation resizing(const ResizeOptions& options) {
    return {"resize", [options](const Stream& stream, const Frame& from, const Frame& to) {
                return resize(stream, from, to, options);
            }};
}

Operation scaling(const ScaleOptions& options) {
    return {"resize", [options](const Stream& stream, const Frame& from, const Frame& to) {
                return scale(stream, from, to, options);
            }};
}

Picture check_resize(const Picture& source, const FrameDesc& destination,
                     const ResizeOptions& options, const Conditions& conditions) {
    const Rect crop = options.crop.value_or(Rect{});
    INFO(to_string(source.desc()) << ' ' << to_string(source.desc().siting) << " to "
                                  << to_string(destination) << ' ' << to_string(destination.siting)
                                  << ", " << to_string(options.filter) << ", "
                                  << to_string(options.edge) << ", antialias " << options.antialias
                                  << ", crop " << crop.x << ',' << crop.y << ',' << crop.width
                                  << ',' << crop.height);
    Picture result = run_everywhere(resizing(options), source, destination, conditions);
    check_resized(source, result, options);
    return result;
}

void check_resized(const Picture& source, const Picture& result, const ResizeOptions& options) {
    const auto filtered = [&](const Picture& picture, const Color& background) {
        ResizeOptions own = options;
        own.background = background;
        return reference_resize(picture, result.desc(), own);
    };
    const bool flattens = source.spelling().has_alpha() && !result.spelling().has_alpha() &&
                          options.background != Color{};
    const Alpha alpha = options.filter == Filter::nearest ? Alpha::independent : options.alpha;
    check_accuracy(result,
                   reference_alpha(flattens ? flattened(source, options.background) : source,
                                   result, alpha, options.background, filtered));
}

Picture fetch(const Stream& stream, const Frame& frame) {
    Picture picture{frame.desc()};
    download(stream, frame, picture.view());
    return picture;
}

} // namespace test
