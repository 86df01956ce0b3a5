// The operations. Each takes a target, the operands that it reads, those that it writes, and the
// caller's keywords. Any other arguments come before those.

#include "operands.hpp"

namespace clframe::python {
namespace {

using Frames = std::span<const Frame>;

struct NoOptions {};

void for_each_option(NoOptions& /*to*/, auto /*row*/) {}

/// What an operation does with its destinations, and what a message calls them.
struct Outputs {
    Role role;
    const char* name;
};

constexpr Outputs makes{Role::written, "out"};
constexpr Outputs overwrites{Role::written, "the picture"};
constexpr Outputs changes{Role::updated, "the picture"};

/// `operate` takes the stream, and the frames that stand for the sources and the destinations.
template <typename Operate>
void run(nb::handle target, const nb::list& sources, const nb::list& destinations, Outputs outputs,
         const Operate& operate) {
    CallFrames call{target};
    call.add_all(sources, Role::read, "source");
    const std::size_t count = call.add_all(destinations, outputs.role, outputs.name);
    call.run([&](const Stream& stream, Frames all) {
        return operate(stream, all.first(count), all.subspan(count));
    });
}

template <typename Options>
void define(nb::module_& module, const char* name,
            Event (*operate)(const Stream&, Frames, Frames, const Options&)) {
    module.def(name, [=](nb::handle target, const nb::list& sources, const nb::list& destinations,
                         const nb::dict& keywords) {
        const auto options = options_of<Options>(name, keywords);
        run(target, sources, destinations, makes,
            [&](const auto&... frames) { return operate(frames..., options); });
    });
}

/// For an operation with one more argument, which a message calls `argument_name`.
template <typename Argument, typename Options>
void define(nb::module_& module, const char* name, const char* argument_name, Outputs outputs,
            Event (*operate)(const Stream&, Frames, Frames, const Argument&, const Options&)) {
    const auto call = [=](nb::handle given, nb::handle target, const nb::list& sources,
                          const nb::list& destinations, const nb::dict& keywords) {
        const auto options = options_of<Options>(name, keywords);
        const auto argument = value_of<Argument>(given, argument_name);
        run(target, sources, destinations, outputs,
            [&](const auto&... frames) { return operate(frames..., argument, options); });
    };
    module.def(name, call, nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
}

Event run_copy(const Stream& stream, Frames from, Frames to, const NoOptions& /*options*/) {
    return clframe::copy(stream, from, to);
}

Event run_invert(const Stream& stream, Frames from, Frames to, const NoOptions& /*options*/) {
    return invert(stream, from, to);
}

Event run_fill(const Stream& stream, Frames /*from*/, Frames to, const std::optional<Color>& color,
               const NoOptions& /*options*/) {
    return clframe::fill(stream, to, color.value_or(Color{}));
}

Event run_draw(const Stream& stream, Frames /*from*/, Frames to, const std::vector<DrawItem>& items,
               const NoOptions& /*options*/) {
    return draw(stream, to[0], items);
}

Event run_blur_rects(const Stream& stream, Frames /*from*/, Frames to,
                     const std::vector<Rect>& rects, const BlurOptions& options) {
    return blur_rects(stream, to[0], rects, options);
}

/// A Layer without its frame, which is among the sources.
struct LayerPlace {
    int x = 0;
    int y = 0;
    double opacity = 1;
    bool premultiplied = false;
    std::optional<Color> color{};

    friend void read(nb::handle from, const char* /*name*/, LayerPlace& to) {
        to = {member_of<int>(from, "x"), member_of<int>(from, "y"),
              member_of<double>(from, "opacity"), member_of<bool>(from, "premultiplied"),
              member_of<std::optional<Color>>(from, "color")};
    }
};

Event run_overlay(const Stream& stream, Frames from, Frames to,
                  const std::vector<LayerPlace>& places, const OverlayOptions& options) {
    std::vector<Layer> layers;
    for (const Frame& picture : from) {
        const auto& [x, y, opacity, premultiplied, color] = places.at(layers.size());
        layers.push_back({picture, x, y, opacity, premultiplied, color});
    }
    return overlay(stream, to[0], layers, options);
}

Event run_warp(const Stream& stream, Frames from, Frames to,
               const std::vector<Homography>& matrices, const WarpOptions& options) {
    return warp(stream, from, to, matrices, options);
}

/// The map follows the sources.
Event run_remap(const Stream& stream, Frames from, Frames to, const WarpOptions& options) {
    return remap(stream, from.first(from.size() - 1), std::vector(to.size(), from.back()), to,
                 options);
}

/// After the sources come the frames before them, and then those after, if there are any.
Event run_deinterlace(const Stream& stream, Frames from, Frames to,
                      const DeinterlaceOptions& options) {
    std::vector<Neighbors> neighbors;
    for (std::size_t i = 0; from.size() == 3 * to.size() && i < to.size(); ++i) {
        neighbors.push_back({from[to.size() + i], from[2 * to.size() + i]});
    }
    return deinterlace(stream, from.first(std::min(from.size(), to.size())), neighbors, to,
                       options);
}

/// Between a frame and the host, with no kernel.
void transfer(nb::handle target, const DeviceFrame& frame, const View& view, bool is_upload) {
    if (view.cuda_device || !(is_upload || view.is_writable)) {
        throw InvalidArgument{view.cuda_device ? "the array is in CUDA's memory"
                                               : "out is read-only"};
    }
    CallFrames call{target};
    call.add(nb::cast(frame, nb::rv_policy::copy), Role::updated, "frame");
    call.run([&](const Stream& stream, Frames all) {
        return is_upload ? upload(stream, view.pixels, all[0])
                         : download(stream, all[0], view.pixels);
    });
}

/// The sources are those for `a`, then any for `b`, and then the mask. Where that is 0, results
/// that `are_new` get the samples of `a`, and others keep theirs.
void run_transform(const Function& function, const nb::dict& parameters, bool has_mask,
                   bool are_new, nb::handle target, const nb::list& sources,
                   const nb::list& destinations, const nb::dict& keywords) {
    options_of<NoOptions>("transform", keywords);
    TransformOptions options{function};
    for (const auto [name, value] : parameters) {
        Parameter& parameter = options.parameters.emplace_back(
            Parameter{value_of<std::string>(name, "a parameter's name"), 0});
        read(value, parameter.name.c_str(), parameter.value);
    }
    const Outputs outputs = has_mask && !are_new ? Outputs{Role::updated, "out"} : makes;
    run(target, sources, destinations, outputs, [&](const Stream& stream, Frames from, Frames to) {
        const Frames a = from.first(to.size());
        const Frames b = from.subspan(a.size(), from.size() - a.size() - (has_mask ? 1 : 0));
        TransformOptions own = options;
        own.mask = has_mask ? std::optional{from.back()} : std::nullopt;
        if (has_mask && are_new) {
            clframe::transform(stream, a, to, {Function{"a"}});
        }
        return b.empty() ? clframe::transform(stream, a, to, own)
                         : clframe::transform(stream, a, b, to, own);
    });
}

/// Each item is the index of its source, and an object with the other members.
nb::list run_to_tensor(nb::handle target, const nb::list& sources, const nb::list& items,
                       nb::handle storage, nb::handle desc, bool is_filled, const nb::dict& given) {
    const auto options = options_of<TensorOptions>("to_tensor", given);
    const auto tensor = value_of<TensorDesc>(desc, "desc");
    struct Part {
        std::size_t source;
        std::optional<Rect> box{};
        std::optional<Window> window{};
        std::optional<Homography> matrix{};
        double pixel_aspect = 1;
    };
    std::vector<Part> parts;
    for (const nb::handle item : items) {
        Part& part = parts.emplace_back(Part{nb::cast<std::size_t>(item[0])});
        if (const nb::object own = item[1]; !own.is_none()) {
            part = {part.source, member_of<std::optional<Rect>>(own, "box"),
                    member_of<std::optional<Window>>(own, "window"),
                    member_of<std::optional<Homography>>(own, "matrix"),
                    member_of<double>(own, "pixel_aspect")};
        }
    }
    CallFrames call{target};
    call.add_all(sources, Role::read, "source");
    call.add(storage, is_filled ? Role::written : Role::updated, "out");
    std::vector<Placement> placements;
    call.run([&](const Stream& stream, Frames all) {
        std::vector<TensorItem> listed;
        listed.reserve(parts.size());
        for (const auto& [source, box, window, matrix, aspect] : parts) {
            listed.push_back({all[std::min(source, all.size() - 1)], box, window, matrix, aspect});
        }
        TensorCall made = to_tensor(stream, listed, Tensor{all.back(), tensor}, options);
        placements = std::move(made.placements);
        return made.done;
    });
    nb::list found;
    for (const Placement& own : placements) {
        const auto [x, y, width, height] = own.content;
        found.append(nb::make_tuple(nb::make_tuple(x, y, width, height), own.scale_x, own.scale_y,
                                    own.offset_x, own.offset_y,
                                    own.matrix ? nb::cast(own.matrix->values) : nb::none()));
    }
    return found;
}

/// An argument is bytes, or an operand that the kernel may also write.
void run_kernel(nb::handle target, const Handle<Kernel>& kernel,
                const std::array<std::size_t, 3>& items,
                const std::optional<std::array<std::size_t, 3>>& group, const nb::list& arguments) {
    CallFrames call{target};
    std::vector<std::variant<std::size_t, std::string>> given;
    for (const nb::handle argument : arguments) {
        if (nb::bytes value; nb::try_cast(argument, value)) {
            given.emplace_back(std::string{value.c_str(), value.size()});
        } else {
            const bool is_fixed =
                nb::isinstance<View>(argument) && !nb::cast<const View&>(argument).is_writable;
            given.emplace_back(
                call.add(argument, is_fixed ? Role::read : Role::updated, "an argument"));
        }
    }
    call.run([&](const Stream& stream, Frames all) {
        std::vector<KernelArgument> listed;
        for (const auto& own : given) {
            const auto* bytes = std::get_if<std::string>(&own);
            listed.push_back(bytes != nullptr
                                 ? KernelArgument::from_bytes(std::as_bytes(std::span{*bytes}))
                                 : all[std::get<std::size_t>(own)]);
        }
        return launch(stream, *kernel.value, {items, group}, listed);
    });
}

} // namespace

void bind_operations(nb::module_& module) {
    define<ResizeOptions>(module, "resize", clframe::resize);
    define<ScaleOptions>(module, "scale", clframe::scale);
    define<ConvertOptions>(module, "convert", clframe::convert);
    define<BlurOptions>(module, "blur", clframe::blur);
    define<MirrorOptions>(module, "mirror", clframe::mirror);
    define<FlipOptions>(module, "flip", clframe::flip);
    define<RotateOptions>(module, "rotate", clframe::rotate);
    define(module, "copy", run_copy);
    define(module, "invert", run_invert);
    define(module, "warp", "matrices", makes, run_warp);
    define(module, "remap", run_remap);
    define(module, "deinterlace", run_deinterlace);
    define(module, "fill", "color", overwrites, run_fill);
    define(module, "draw", "an item", changes, run_draw);
    define(module, "blur_rects", "a rectangle", changes, run_blur_rects);
    define(module, "overlay", "a layer", changes, run_overlay);
    module.def("transfer", transfer);
    module.def("transform", run_transform);
    module.def("to_tensor", run_to_tensor);
    module.def("launch", run_kernel, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
}

} // namespace clframe::python
