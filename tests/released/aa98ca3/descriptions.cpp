// Formats, descriptions, names and exceptions: everything that needs no device.

#include "expect.hpp"

#include <algorithm>
#include <type_traits>

namespace frozen {
using namespace clframe;

void formats() {
#define NAMED(name) std::pair{Format::name, #name}
#define DEPTHS(name) NAMED(name), NAMED(name##9le), NAMED(name##10le), NAMED(name##12le), NAMED(name##14le), NAMED(name##16le)
#define CHANNELS(name) NAMED(name##x1), NAMED(name##x2), NAMED(name##x3), NAMED(name##x4)
    const std::vector<std::pair<Format, const char*>> released{
        DEPTHS(gray), NAMED(gray10msble), NAMED(nv12), NAMED(nv21), NAMED(nv16), NAMED(nv24),
        NAMED(p010le), NAMED(p016le), NAMED(p210le), DEPTHS(yuv420p), DEPTHS(yuv422p),
        DEPTHS(yuv444p), NAMED(yuyv422), NAMED(uyvy422), NAMED(rgb24), NAMED(bgr24), NAMED(rgba),
        NAMED(bgra), NAMED(rgb0), NAMED(bgr0), NAMED(rgb48le), NAMED(rgba64le), NAMED(gbrp),
        CHANNELS(u8), CHANNELS(s8), CHANNELS(u16), CHANNELS(s16), CHANNELS(s32), CHANNELS(f16),
        CHANNELS(f32), NAMED(u10msbx2)};
    const std::span<const FormatInfo> all = all_formats();
    for (const auto& [format, name] : released) {
        EXPECT(to_string(format) == name && parse_format(name) == format);
        EXPECT(format_info(format).format == format && format_info(format).name == name);
        EXPECT(std::ranges::count(all, format, &FormatInfo::format) == 1);
    }
    EXPECT(parse_format("I420") == Format::yuv420p && parse_format("p010") == Format::p010le);
    EXPECT_THROWS(InvalidArgument, parse_format("no such format"));

    const FormatInfo& p010 = format_info(Format::p010le);
    EXPECT(p010.family == Family::yuv && p010.sample == SampleType::u16);
    EXPECT(p010.bits == 10 && p010.shift == 6 && p010.plane_count == 2 && p010.component_count == 3);
    const Component v = p010.components[2];
    EXPECT(v.plane == 1 && v.offset == 1 && v.step == 2 && v.cell_width == 2 && v.cell_height == 2);
    EXPECT(format_info(Format::gray).family == Family::gray);
    EXPECT(format_info(Format::bgra).family == Family::rgb);
    EXPECT(format_info(Format::f16x2).family == Family::array);

    for (const Component& made : {Component{1, 2, 3, 4, 5},
                                  Component{.plane = 1, .offset = 2, .step = 3, .cell_width = 4, .cell_height = 5}}) {
        EXPECT(made.plane == 1 && made.offset == 2 && made.step == 3);
        EXPECT(made.cell_width == 4 && made.cell_height == 5);
    }
    for (const FormatInfo& made :
         {FormatInfo{Format::nv12, "mine", Family::yuv, SampleType::u16, 10, 6, 2, 3, {v}},
          FormatInfo{.format = Format::nv12, .name = "mine", .family = Family::yuv, .sample = SampleType::u16,
                     .bits = 10, .shift = 6, .plane_count = 2, .component_count = 3, .components = {v}}}) {
        EXPECT(made.name == "mine" && made.bits == 10 && made.shift == 6 && made.plane_count == 2);
        EXPECT(made.component_count == 3 && made.components[0].step == 2);
    }

    EXPECT(sample_bytes(SampleType::u8) == 1 && sample_bytes(SampleType::s8) == 1);
    EXPECT(sample_bytes(SampleType::u16) == 2 && sample_bytes(SampleType::s16) == 2);
    EXPECT(sample_bytes(SampleType::f16) == 2);
    EXPECT(sample_bytes(SampleType::s32) == 4 && sample_bytes(SampleType::f32) == 4);
    static_assert(untagged_matrix(576) == Matrix::bt601 && untagged_matrix(577) == Matrix::bt709);
    static_assert(max_planes >= 4 && max_components >= 4 && max_side >= 32768 && max_count >= 65535);
}

void names() {
#define ROUND_TRIP(Type, parse, name) EXPECT(to_string(Type::name) == #name && parse(#name) == Type::name)
    ROUND_TRIP(Matrix, parse_matrix, bt601);
    ROUND_TRIP(Matrix, parse_matrix, bt709);
    ROUND_TRIP(Matrix, parse_matrix, bt2020);
    ROUND_TRIP(Range, parse_range, limited);
    ROUND_TRIP(Range, parse_range, full);
    ROUND_TRIP(Siting, parse_siting, left);
    ROUND_TRIP(Siting, parse_siting, center);
    ROUND_TRIP(Siting, parse_siting, topleft);
    ROUND_TRIP(Filter, parse_filter, nearest);
    ROUND_TRIP(Filter, parse_filter, bilinear);
    ROUND_TRIP(Filter, parse_filter, bicubic);
    ROUND_TRIP(Filter, parse_filter, lanczos);
    ROUND_TRIP(Filter, parse_filter, area);
    ROUND_TRIP(Edge, parse_edge, renormalize);
    ROUND_TRIP(Edge, parse_edge, mirror);
    ROUND_TRIP(Edge, parse_edge, clamp);
    ROUND_TRIP(DepthRule, parse_depth_rule, scale);
    ROUND_TRIP(DepthRule, parse_depth_rule, shift);
    ROUND_TRIP(Axis, parse_axis, vertical);
    ROUND_TRIP(Axis, parse_axis, horizontal);
    ROUND_TRIP(Shape, parse_shape, automatic);
    ROUND_TRIP(Shape, parse_shape, general);
    ROUND_TRIP(Shape, parse_shape, gpu);
    ROUND_TRIP(Shape, parse_shape, cpu);
    ROUND_TRIP(TensorLayout, parse_tensor_layout, nchw);
    ROUND_TRIP(TensorLayout, parse_tensor_layout, nhwc);
    ROUND_TRIP(ChannelOrder, parse_channel_order, rgb);
    ROUND_TRIP(ChannelOrder, parse_channel_order, bgr);
    ROUND_TRIP(Fit, parse_fit, stretch);
    ROUND_TRIP(Fit, parse_fit, letterbox);
    EXPECT(to_string(DeviceType::gpu) == "gpu" && to_string(DeviceType::cpu) == "cpu");
    EXPECT(to_string(DeviceType::accelerator) == "accelerator" && to_string(DeviceType::other) == "other");
    EXPECT(std::ranges::count(version(), '.') >= 2);
}

void descriptions() {
    const FrameDesc desc{Format::nv12, 5, 3, 2, Matrix::bt601, Range::full, Siting::center};
    EXPECT(desc == FrameDesc{.format = Format::nv12, .width = 5, .height = 3, .count = 2,
                             .matrix = Matrix::bt601, .range = Range::full, .siting = Siting::center});
    const FrameDesc plain;
    EXPECT(plain.format == Format::nv12 && plain.width == 0 && plain.height == 0 && plain.count == 1);
    EXPECT(plain.matrix == Matrix::bt709 && !plain.range && plain.siting == Siting::left);
    EXPECT(plain != desc && plain.effective_range() == Range::limited);
    EXPECT(desc.resized(8, 6).width == 8 && desc.resized(8, 6).height == 6 && desc.with_count(7).count == 7);
    EXPECT(desc.with_format(Format::p010le).effective_range() == Range::full);
    EXPECT(plain.with_format(Format::rgb24).effective_range() == Range::full);
    const PlaneSize chroma = desc.plane_size(1);
    EXPECT(chroma.row_bytes == 6 && chroma.rows == 2 && desc.packed_bytes() == 54);
    EXPECT(PlaneSize{6, 2}.rows == 2 && PlaneSize{.row_bytes = 6, .rows = 2}.row_bytes == 6);
    EXPECT(to_string(desc) == "2 x nv12 5x3" && to_string(desc.with_count(1)) == "nv12 5x3");
    validate(desc);
    EXPECT_THROWS(InvalidArgument, validate(plain));

    EXPECT(Rect{1, 2, 3, 4} == Rect{.x = 1, .y = 2, .width = 3, .height = 4} && Rect{1, 2, 3, 4} != Rect{});
    EXPECT(PlaneLayout{1, 2, 3} == PlaneLayout{.offset_bytes = 1, .pitch_bytes = 2, .picture_stride_bytes = 3});

    const FrameDesc wide{Format::gray, 4, 2};
    EXPECT(mirrored(wide) == wide.resized(4, 4) && mirrored(wide, {Axis::horizontal}) == wide.resized(8, 2));
    EXPECT(rotated(wide) == wide.resized(2, 4) && rotated(wide, {.angle = 180}) == wide);

    const TensorDesc tensor{4, 2, 5, TensorLayout::nhwc, SampleType::f16};
    EXPECT(tensor == TensorDesc{.width = 4, .height = 2, .count = 5, .layout = TensorLayout::nhwc,
                                .sample = SampleType::f16});
    EXPECT(tensor.storage() == FrameDesc{Format::f16x3, 4, 2, 5});
    EXPECT(TensorDesc{4, 2}.storage() == FrameDesc{Format::f32x1, 4, 2, 3});
}

void host_memory() {
    const FrameDesc desc{Format::nv12, 2, 2};
    std::uint8_t memory[6]{};
    const HostView view = HostView::packed(desc, memory, sizeof memory);
    const ConstHostView read_only = view;
    EXPECT(view.desc == desc && view.planes[1].data == memory + 4 && !view.pinned);
    EXPECT(read_only.desc == desc && read_only.planes[1].pitch_bytes == 2 && !read_only.pinned);
    EXPECT(ConstHostView::packed(desc, memory, 6).planes[0].data == memory);
    EXPECT_THROWS(InvalidArgument, ConstHostView::packed(desc, memory, 5));

    const HostPlane luma{memory, 2, 6};
    const ConstHostPlane chroma{.data = memory + 4, .pitch_bytes = 2, .picture_stride_bytes = 6};
    static_assert(std::is_same_v<HostPlane, BasicHostPlane<void>>);
    EXPECT(luma.pitch_bytes == 2 && luma.picture_stride_bytes == 6);
    EXPECT(HostView{desc, {luma}, nullptr}.planes[0].data == memory);
    EXPECT(HostView{.desc = desc, .planes = {luma}, .pinned = {}}.planes[0].data == memory);
    EXPECT(ConstHostView{desc, {{{memory, 2}, chroma}}, nullptr}.planes[1].data == memory + 4);
    EXPECT(ConstHostView{.desc = desc, .planes = {chroma}, .pinned = {}}.planes[0].data == memory + 4);

    const HostFrame host{desc};
    HostFrame other{desc.resized(4, 4)};
    other = host;
    const HostView as_view = other;
    const ConstHostView as_const_view = other;
    EXPECT(other.desc() == desc && other.bytes().size() == 6);
    EXPECT(as_view.planes[0].data == host.bytes().data() && as_const_view.planes[0].data == host.view().planes[0].data);
}

void exceptions() {
    static_assert(std::is_base_of_v<std::runtime_error, Error> && std::is_base_of_v<Error, InvalidArgument> &&
                  std::is_base_of_v<Error, DeviceNotFound> && std::is_base_of_v<Error, DriverError> &&
                  std::is_base_of_v<Error, BuildError> && std::is_base_of_v<Error, FrameError>);
    EXPECT(std::string{Error{"a"}.what()} + InvalidArgument{"b"}.what() + DeviceNotFound{"c"}.what() == "abc");
    EXPECT(DriverError{"failed", -5}.code() == -5);
    EXPECT(BuildError{"summary", "the log"}.log() == "the log");
    const FrameError failed{"failed", 7, std::make_exception_ptr(std::range_error{"cause"})};
    EXPECT(failed.frame() == 7);
    EXPECT_THROWS(std::range_error, failed.rethrow_cause());
}

} // namespace frozen

int main() {
    frozen::formats();
    frozen::names();
    frozen::descriptions();
    frozen::host_memory();
    frozen::exceptions();
    return frozen::failures != 0;
}
