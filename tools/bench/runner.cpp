#include "bench/runner.hpp"

#include <clframe/error.hpp>
#include <clframe/interop/opencl.hpp>

#include "bench/peers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <random>

namespace bench {
namespace {

using namespace clframe;

/// Each pass goes through this many pictures, which is more than any cache holds.
constexpr int fewest_pictures = 32;
/// A GPU gets several rounds before the host waits, so that the wait's latency does not count.
constexpr int gpu_rounds = 8;
/// In 8-bit codes, on noise. A peer that is half a pixel off, or has another filter, is far beyond.
constexpr double largest_mean_difference = 2.0;

bool is_cpu(const Context& context) {
    return context.device().type == DeviceType::cpu;
}

int rounds_for(const Context& context) {
    return is_cpu(context) ? 1 : gpu_rounds;
}

HostFrame noise(const FrameDesc& desc) {
    const FormatInfo& info = format_info(desc.format);
    const std::uint64_t code_mask = ((1U << info.bits) - 1U) << info.shift;
    const std::uint64_t mask = info.bits == 8 ? ~std::uint64_t{0} : code_mask * 0x0001000100010001U;
    HostFrame frame{desc};
    const std::span<std::byte> bytes = frame.bytes();
    std::mt19937_64 random{desc.packed_bytes()};
    for (std::size_t at = 0; at < bytes.size(); at += sizeof mask) {
        const std::uint64_t word = random() & mask;
        std::memcpy(&bytes[at], &word, std::min(sizeof word, bytes.size() - at));
    }
    return frame;
}

HostFrame fetch(const Stream& stream, const Frame& frame) {
    HostFrame picture{frame.desc()};
    download(stream, frame, picture);
    return picture;
}

/// Of the first pictures' luma, since peers place chroma in their own ways.
double mean_difference(const HostFrame& a, const HostFrame& b) {
    const FormatInfo& info = format_info(a.desc().format);
    const auto step = static_cast<std::size_t>(sample_bytes(info.sample));
    const auto samples = static_cast<std::size_t>(a.desc().width * a.desc().height);
    const std::array bytes{a.bytes(), b.bytes()};
    double sum = 0;
    for (std::size_t i = 0; i < samples; ++i) {
        std::array<std::uint16_t, 2> values{};
        std::memcpy(&values.front(), &bytes[0][i * step], step);
        std::memcpy(&values.back(), &bytes[1][i * step], step);
        sum += std::abs(values[0] - values[1]);
    }
    return sum / static_cast<double>(samples << (info.bits + info.shift - 8));
}

/// The tests hold the general kernels to the formula; here they vouch for the tuned ones.
void check_result(const Stream& stream, const Frame& source, const Frame& destination,
                  const Case& work) {
    const Stream general{stream.context(), {.shape = Shape::general}};
    const Frame expected{stream.context(), work.destination};
    const int last = source.desc().count - 1;
    work.run(general, source[last], expected);
    const HostFrame wanted = fetch(general, expected);
    const HostFrame got = fetch(stream, destination[last]);
    if (!std::ranges::equal(wanted.bytes(), got.bytes())) {
        throw Error{work.name + ": the tuned and the general kernels disagree"};
    }
}

std::vector<PeerTime> time_peers(const Case& work, const HostFrame& source, const HostFrame& ours,
                                 int threads, const Settings& settings) {
    const HostFrame destination{work.destination.with_count(source.desc().count)};
    std::vector<PeerTime> times;
    for (const Peer& peer : all_peers()) {
        if (const Pass pass = peer.prepare({work, source, destination, threads})) {
            std::ranges::fill(destination.bytes(), std::byte{});
            pass();
            if (const double mean = mean_difference(ours, destination);
                mean > largest_mean_difference) {
                throw Error{fmt::format("{}: {} differs from clframe by {:.1f} codes on average",
                                        work.name, peer.name, mean)};
            }
            times.push_back({peer.name, measure(pass, source.desc().count, settings.seconds)});
        }
    }
    return times;
}

} // namespace

double measure_copy_rate(const Context& context, const Settings& settings) {
    const FrameDesc desc{Format::nv12, 3840, 2160, fewest_pictures};
    const std::size_t picture_bytes = desc.with_count(1).packed_bytes();
    const HostFrame source = noise(desc);
    Time time;
    if (is_cpu(context)) {
        const HostFrame destination{desc};
        const auto copy = [&](int /*thread*/, int picture) {
            std::memcpy(plane_of(destination, 0, picture), plane_of(source, 0, picture),
                        picture_bytes);
        };
        time = measure([&] { in_parallel(context.device().compute_units, desc.count, copy); },
                       desc.count, settings.seconds);
    } else {
        const Stream stream{context, {.timings = false}};
        const Frame from{context, desc};
        const Frame to{context, desc};
        upload(stream, source, from);
        const auto pass = [&] {
            for (int round = 0; round < gpu_rounds; ++round) {
                const cl_int status = clEnqueueCopyBuffer(
                    opencl::native(stream), opencl::native(from, 0), opencl::native(to, 0), 0, 0,
                    desc.packed_bytes(), 0, nullptr, nullptr);
                if (status != CL_SUCCESS) {
                    throw DriverError{fmt::format("clEnqueueCopyBuffer failed: {}", status),
                                      status};
                }
            }
            stream.finish();
        };
        time = measure(pass, desc.count * gpu_rounds, settings.seconds);
    }
    return 2.0 * static_cast<double>(picture_bytes) / time.median_s;
}

Row run_case(const Context& context, const Case& work, const Settings& settings) {
    const int batch = settings.pictures_per_call;
    const int pictures = (fewest_pictures + batch - 1) / batch * batch;
    const Stream stream{context, {.timings = false}};
    const Frame source{context, work.source.with_count(pictures)};
    const Frame destination{context, work.destination.with_count(pictures)};
    const HostFrame input = noise(source.desc());
    upload(stream, input, source);

    Row row{work.name,
            "",
            work.source.packed_bytes() + work.destination.packed_bytes(),
            work.source.packed_bytes(),
            {},
            {}};
    const int calls = rounds_for(context) * pictures / batch;
    const auto pass = [&] {
        Event last;
        for (int call = 0; call < calls; ++call) {
            const int first = call * batch % pictures;
            last =
                work.run(stream, source.pictures(first, batch), destination.pictures(first, batch));
        }
        stream.finish();
        row.kernel = last.kernel();
    };
    pass();
    check_result(stream, source, destination, work);
    row.time = measure(pass, calls * batch, settings.seconds);
    if (is_cpu(context) && work.resize) {
        row.peers = time_peers(work, input, fetch(stream, destination[0]),
                               context.device().compute_units, settings);
    }
    return row;
}

} // namespace bench
