// The tables of options.

#include "format/options.hpp"

#include "support/catch.hpp"

#include <cmath>
#include <set>

using namespace clframe;

namespace {

/// Converts to whatever an aggregate's next member is.
struct AnyMember {
    template <typename Value>
    operator Value() const {
        return {};
    }
};

template <typename Structure, typename... Members>
constexpr std::size_t count_members() {
    if constexpr (requires { Structure{Members{}..., {}}; }) {
        return count_members<Structure, Members..., AnyMember>();
    } else {
        return sizeof...(Members);
    }
}

template <typename Options>
void check_table() {
    const Options options{};
    std::set<std::string> names;
    std::set<const void*> members;
    for_each_option(options, [&](const auto& member, const OptionInfo& info) {
        CAPTURE(info.name);
        CHECK(names.insert(info.name).second);
        CHECK(members.insert(&member).second);
        CHECK_FALSE(std::string_view{info.help}.empty());
    });
    std::size_t expected = count_members<Options>();
    if constexpr (requires { options.light; }) {
        expected += count_members<LightOptions>() - 1;
    }
    CHECK(names.size() == expected);
    CHECK_NOTHROW(detail::check_options(options));
}

} // namespace

TEST_CASE("options: a table has one row for each member, and admits the defaults") {
    check_table<LightOptions>();
    check_table<ResizeOptions>();
    check_table<ScaleOptions>();
    check_table<ConvertOptions>();
    check_table<WarpOptions>();
    check_table<TensorOptions>();
    check_table<BlurOptions>();
    check_table<OverlayOptions>();
    check_table<DeinterlaceOptions>();
    check_table<MirrorOptions>();
    check_table<FlipOptions>();
    check_table<RotateOptions>();
    check_table<PipelineOptions>();
    check_table<Tags>();
}

TEST_CASE("options: a refusal names the option, its value and its limits") {
    using detail::check_options;
    CHECK_NOTHROW(check_options(ResizeOptions{.bicubic_b = -2, .lanczos_lobes = 16}));
    CHECK_REFUSED(check_options(ResizeOptions{.lanczos_lobes = 17}),
                  "lanczos_lobes 17 is not between 1 and 16");
    CHECK_REFUSED(check_options(WarpOptions{.bicubic_b = std::nan("")}), "bicubic_b nan");
    CHECK_REFUSED(check_options(ConvertOptions{.light = {.source_peak_nits = 0.5}}),
                  "the source's peak 0.5 is not between 1 and 10000 nits");
    CHECK_REFUSED(check_options(WarpOptions{.filter = Filter::area}), "filter area is not nearest");
}

TEST_CASE("options: a row gives access to its member") {
    TensorOptions options;
    for_each_option(options, []<typename Value>(Value& member, const OptionInfo& info) {
        if constexpr (std::is_enum_v<Value>) {
            if (info.name == std::string_view{"tone_map"}) {
                member = parse_name<Value>("clip");
            }
        }
    });
    CHECK(options == TensorOptions{.light = {.tone_map = ToneMap::clip}});
    CHECK(parse_name<Launcher>("cuda") == Launcher::cuda);
}
