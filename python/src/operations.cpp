// The operations. Each takes the caller's keywords last.

#include "call.hpp"

#include <nanobind/stl/variant.h>

namespace clframe::python {

namespace {

template <typename Options>
using Operate = Event (*)(const Stream&, Frames, Frames, const Options&);

Making resampling(nb::handle format, nb::handle size, std::optional<Scan> scan = {}) {
    return {{},
            value_of<std::optional<Format>>(format, "format"),
            value_of<std::optional<Size>>(size, "size"),
            scan};
}

/// For an operation whose result is described as its source is.
FrameDesc unmoved(const FrameDesc& source) {
    return source;
}

/// `operate` takes the stream, the frames that are read, and the results.
nb::object make(Call& call, nb::handle sources, nb::handle out, const Making& making,
                const std::function<Event(const Stream&, Frames, Frames)>& operate) {
    nb::object results = call.add_results(sources, out, making);
    call.run(operate);
    return results;
}

/// Reads the keywords of a call that resamples, and adds its sources.
template <typename Options>
Options start_resampling(Call& call, nb::handle sources, nb::handle format,
                         const nb::dict& keywords) {
    auto options = call.read<Options>(keywords, true, !format.is_none());
    call.add_sources(sources);
    options.background = call.background(options.background);
    return options;
}

template <typename Options>
void define_resampling(nb::module_& module, const char* name, Operate<Options> operate) {
    const auto run = [=](nb::handle sources, nb::handle out, nb::handle format, nb::handle size,
                         const nb::dict& keywords) {
        Call call{name, out};
        const auto options = start_resampling<Options>(call, sources, format, keywords);
        return make(call, sources, out, resampling(format, size),
                    [&](const auto&... frames) { return operate(frames..., options); });
    };
    define(module, name, run);
}

template <typename Options>
void define_move(nb::module_& module, const char* name, Operate<Options> operate,
                 Reading::Takes takes,
                 FrameDesc (*move)(const FrameDesc&, const Options&) = nullptr) {
    define(module, name, [=](nb::handle sources, nb::handle out, const nb::dict& keywords) {
        Call call{name, out};
        const auto options = call.read<Options>(keywords);
        call.takes(takes);
        call.add_sources(sources);
        const auto moved = [&](const FrameDesc& source) {
            return move != nullptr ? move(source, options) : source;
        };
        return make(call, sources, out, {moved},
                    [&](const auto&... frames) { return operate(frames..., options); });
    });
}

/// For an operation that changes a picture where it lies. A message calls its argument `word`.
template <typename Argument, typename Options>
void define_change(nb::module_& module, const char* name, const char* word, Role role,
                   Event (*operate)(const Stream&, Frames, const Argument&, const Options&)) {
    define(module, name, [=](nb::handle pictures, nb::handle given, const nb::dict& keywords) {
        Call call{name, pictures};
        const auto options = call.read<Options>(keywords);
        const auto argument = value_of<Argument>(given, word);
        call.add_sources(pictures, "the picture", role);
        call.run([&](const Stream& stream, Frames /*from*/, Frames to) {
            return operate(stream, to, argument, options);
        });
    });
}

/// Gives an operation that has no options the form of one that has.
template <Event (*operate)(const Stream&, Frames, Frames)>
Event plain(const Stream& stream, Frames from, Frames to, const NoOptions& /*options*/) {
    return operate(stream, from, to);
}

Event run_fill(const Stream& stream, Frames to, const std::optional<Color>& color,
               const NoOptions& /*options*/) {
    return clframe::fill(stream, to, color.value_or(Color{}));
}

Event run_draw(const Stream& stream, Frames to, const std::vector<DrawItem>& items,
               const NoOptions& /*options*/) {
    return draw(stream, to[0], items);
}

Event run_blur_rects(const Stream& stream, Frames to, const std::vector<Rect>& rects,
                     const BlurOptions& options) {
    return blur_rects(stream, to[0], rects, options);
}

void run_overlay(nb::handle picture, const nb::list& layers, const nb::dict& keywords) {
    Call call{"overlay", picture};
    const auto options = call.read<OverlayOptions>(keywords);
    std::vector<std::tuple<int, int, double, bool, std::optional<Color>>> places;
    for (const nb::handle layer : layers) {
        call.add(call.operand(layer.attr("frame"), "a layer"));
        places.emplace_back(member_of<int>(layer, "x"), member_of<int>(layer, "y"),
                            member_of<double>(layer, "opacity"),
                            member_of<bool>(layer, "premultiplied"),
                            member_of<std::optional<Color>>(layer, "color"));
    }
    call.add(call.source(picture, "the picture"), Role::updated, "the picture");
    call.run([&](const Stream& stream, Frames from, Frames to) {
        std::vector<Layer> all;
        all.reserve(places.size());
        for (const auto& [x, y, opacity, premultiplied, color] : places) {
            all.push_back({from[all.size()], x, y, opacity, premultiplied, color});
        }
        return overlay(stream, to[0], all, options);
    });
}

// Fields have no meaning once their rows are moved freely, so the results of these two are
// progressive.

nb::object run_warp(nb::handle sources, nb::handle out, nb::handle format, nb::handle size,
                    nb::handle given, const nb::dict& keywords) {
    Call call{"warp", out};
    const auto options = start_resampling<WarpOptions>(call, sources, format, keywords);
    const auto matrices = value_of<std::vector<Homography>>(given, "matrices");
    return make(call, sources, out, resampling(format, size, Scan::progressive),
                [&](const auto&... frames) { return warp(frames..., matrices, options); });
}

nb::object run_remap(nb::handle sources, nb::handle out, nb::handle format, nb::handle positions,
                     const nb::dict& keywords) {
    Call call{"remap", out};
    const auto options = start_resampling<WarpOptions>(call, sources, format, keywords);
    const FrameDesc map = call.add(call.operand(positions, "positions", Format::f32x2));
    return make(call, sources, out,
                resampling(format, nb::make_tuple(map.width, map.height), Scan::progressive),
                [&](const Stream& stream, Frames from, Frames to) {
                    return remap(stream, from.first(to.size()), std::vector(to.size(), from.back()),
                                 to, options);
                });
}

/// A missing neighbour is the one on the other side.
nb::object run_deinterlace(nb::handle sources, nb::handle out, nb::handle previous, nb::handle next,
                           const nb::dict& keywords) {
    Call call{"deinterlace", out};
    const auto options = call.read<DeinterlaceOptions>(keywords);
    call.add_sources(sources);
    const std::size_t count = call.operands().size();
    for (const auto& [side, name] : {std::pair{previous, "previous"}, {next, "next"}}) {
        if (!side.is_none() && listed(side).size() != count) {
            refuse("previous and next must each have as many frames as there are sources");
        }
        call.add_sources(side.is_none() ? nb::tuple{} : side, name);
    }
    return make(call, sources, out, {deinterlaced},
                [&](const Stream& stream, Frames from, Frames to) {
                    std::vector<Neighbors> neighbors;
                    for (std::size_t i = 0; from.size() > count && i < count; ++i) {
                        neighbors.push_back({from[count + i], from.last(count)[i]});
                    }
                    return deinterlace(stream, from.first(count), neighbors, to, options);
                });
}

/// Where the mask is 0, new results get the samples of `a`, and others keep theirs.
nb::object run_transform(nb::handle a, nb::handle out, nb::handle format, nb::handle function,
                         nb::handle b, nb::handle mask, const nb::dict& parameters,
                         const nb::dict& keywords) {
    Call call{"transform", out};
    call.read<NoOptions>(keywords);
    TransformOptions options{nb::isinstance<Function>(function)
                                 ? nb::cast<Function>(function)
                                 : value_of<std::string>(function, "function")};
    for (const auto [name, value] : parameters) {
        Parameter& parameter = options.parameters.emplace_back(
            Parameter{value_of<std::string>(name, "a parameter's name"), 0});
        read(value, parameter.name.c_str(), parameter.value);
    }
    call.add_sources(a);
    call.add_sources(b.is_none() ? nb::tuple{} : b, "b");
    const std::size_t sources = call.operands().size();
    const bool has_mask = !mask.is_none();
    if (has_mask) {
        call.add(call.operand(mask, "mask"));
    }
    const Making making{
        unmoved, value_of<std::optional<Format>>(format, "format"), {}, {}, has_mask};
    return make(call, a, out, making,
                [&, are_new = out.is_none()](const Stream& stream, Frames from, Frames to) {
                    const Frames firsts = from.first(to.size());
                    const Frames seconds = from.first(sources).subspan(to.size());
                    TransformOptions own = options;
                    own.mask = has_mask ? std::optional{from.back()} : std::nullopt;
                    if (has_mask && are_new) {
                        clframe::transform(stream, firsts, to, {Function{"a"}});
                    }
                    return seconds.empty() ? clframe::transform(stream, firsts, to, own)
                                           : clframe::transform(stream, firsts, seconds, to, own);
                });
}

/// A copy that needs no kernel between a frame and the host. Without `out`, it makes a frame.
nb::object run_transfer(const std::string& name, nb::handle source, nb::handle out,
                        const nb::dict& keywords) {
    Call call{name.c_str(), out};
    call.read<NoOptions>(keywords);
    call.takes(Reading::Takes::copied);
    const FrameDesc desc = call.add(call.source(source));
    nb::object result = nb::borrow(out);
    if (const Operand& given = call.operands()[0]; out.is_none()) {
        FrameObject made = FrameObject::allocate(call.target(), desc,
                                                 given.view() != nullptr && !given.is_on_host());
        made.form = given.label().form;
        result = nb::cast(std::move(made));
    }
    call.add_results(source, result, {unmoved});
    const bool is_upload = call.operands()[1].view() == nullptr;
    const View* view = call.operands()[is_upload ? 0 : 1].view();
    const auto* frame = std::get_if<FrameObject>(&call.operands()[is_upload ? 1 : 0].pictures);
    if (frame != nullptr && view != nullptr && !view->cuda_device()) {
        transfer(call.target(), *frame, *view, is_upload);
        call.finish();
    } else {
        call.run([](const auto&... frames) { return clframe::copy(frames...); });
    }
    return result;
}

/// A View or a Frame that says what every call takes the source for.
nb::object labelled(const std::string& name, nb::handle source, const nb::dict& keywords) {
    Call call{name.c_str()};
    call.read<NoOptions>(keywords);
    Operand own = call.source(source);
    own.label() = {.named = own.desc(), .form = own.label().form};
    return nb::cast(own.pictures, nb::rv_policy::copy);
}

/// Has `function` make its calls on frames of every layout that the descriptions can come in.
void run_prepare(const FrameDesc& source, const FrameDesc& destination, nb::handle function,
                 nb::handle context) {
    const Target target{nb::none(), context};
    const auto call = [&](const Frame& from, const Frame& to) {
        const nb::gil_scoped_acquire locked;
        const FrameObject written = FrameObject::lent(to, target.context_object);
        call_back(function,
                  nb::make_tuple(FrameObject::lent(from, target.context_object), written));
        const auto latest = written.uses->latest();
        return latest ? latest->value->event : Event{};
    };
    const Unlocked unlocked;
    prepare(Stream{*target.context}, source, destination, call);
}

} // namespace

void bind_operations(nb::module_& module) {
    using enum Reading::Takes;
    define_resampling<ResizeOptions>(module, "resize", clframe::resize);
    define_resampling<ScaleOptions>(module, "scale", clframe::scale);
    define_resampling<ConvertOptions>(module, "convert", clframe::convert);
    define_move<BlurOptions>(module, "blur", clframe::blur, numbers);
    define_move<MirrorOptions>(module, "mirror", clframe::mirror, moved, mirrored);
    define_move<FlipOptions>(module, "flip", clframe::flip, moved, flipped);
    define_move<RotateOptions>(module, "rotate", clframe::rotate, moved, rotated);
    define_move<NoOptions>(module, "copy", plain<clframe::copy>, moved);
    define_move<NoOptions>(module, "invert", plain<invert>, numbers);
    define_change(module, "fill", "color", Role::written, run_fill);
    define_change(module, "draw", "an item", Role::updated, run_draw);
    define_change(module, "blur_rects", "a rectangle", Role::updated, run_blur_rects);
    module.def("overlay", run_overlay, nb::arg().none(), nb::arg(), nb::arg());
    define(module, "warp", run_warp);
    define(module, "remap", run_remap);
    define(module, "deinterlace", run_deinterlace);
    define(module, "transform", run_transform);
    define(module, "transfer", run_transfer);
    module.def("prepare", run_prepare, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
    define(module, "labelled", labelled);
}

} // namespace clframe::python
