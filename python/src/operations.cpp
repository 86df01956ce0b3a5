// Each function takes a target, its operands, and a dictionary of the caller's keywords.

#include "operands.hpp"

namespace clframe::python {
namespace {

using Frames = std::span<const Frame>;

struct NoOptions {};

void for_each_option(NoOptions& /*to*/, auto /*row*/) {}

// The package passes the other arguments of fill() and warp() among their keywords.

struct FillKeywords {
    Color color;
};

void for_each_option(FillKeywords& to, auto row) {
    row(to.color, {"color", ""});
}

struct WarpKeywords {
    std::vector<Homography> matrices;
    WarpOptions options;
};

void for_each_option(WarpKeywords& to, auto row) {
    row(to.matrices, {"matrices", ""});
    for_each_option(to.options, row);
}

/// `operate` takes the stream, the sources, the destinations and the options.
template <typename Options>
void bind_paired(nb::module_& module, const char* name,
                 Event (*operate)(const Stream&, Frames, Frames, const Options&)) {
    module.def(name, [=](nb::handle target, const nb::list& sources, const nb::list& destinations,
                         const nb::dict& given) {
        const auto options = options_of<Options>(name, given);
        Call call{target};
        call.add_all(sources, Role::read, "source");
        const std::size_t count =
            call.add_all(destinations, Role::written, sources.size() != 0 ? "out" : "the picture");
        call.run([&](const Stream& stream, Frames all) {
            return operate(stream, all.first(count), all.subspan(count), options);
        });
    });
}

/// `operate` takes the frame that it changes, and the others that it reads.
template <typename Operate>
void run_in_place(nb::handle target, nb::handle frame, const nb::list& others,
                  const Operate& operate) {
    Call call{target};
    call.add(frame, Role::updated, "the picture");
    call.add_all(others, Role::read, "source");
    call.run(
        [&](const Stream& stream, Frames all) { return operate(stream, all[0], all.subspan(1)); });
}

Event run_copy(const Stream& stream, Frames from, Frames to, const NoOptions& /*options*/) {
    return clframe::copy(stream, from, to);
}

Event run_invert(const Stream& stream, Frames from, Frames to, const NoOptions& /*options*/) {
    return invert(stream, from, to);
}

Event run_fill(const Stream& stream, Frames /*from*/, Frames to, const FillKeywords& given) {
    return clframe::fill(stream, to, given.color);
}

Event run_warp(const Stream& stream, Frames from, Frames to, const WarpKeywords& given) {
    return warp(stream, from, to, given.matrices, given.options);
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
    Call call{target};
    call.add(nb::cast(frame, nb::rv_policy::copy), Role::updated, "frame");
    call.run([&](const Stream& stream, Frames all) {
        return is_upload ? upload(stream, view.pixels, all[0])
                         : download(stream, all[0], view.pixels);
    });
}

void run_transform(nb::handle target, const nb::list& first, const nb::list& second,
                   const nb::list& masks, const nb::list& destinations, const Function& function,
                   const nb::dict& parameters) {
    TransformOptions options{function};
    for (const auto [name, value] : parameters) {
        Parameter& parameter = options.parameters.emplace_back(
            Parameter{value_of<std::string>(name, "a parameter's name"), 0});
        read(value, parameter.name.c_str(), parameter.value);
    }
    Call call{target};
    call.add_all(first, Role::read, "a");
    const std::size_t b = call.add_all(second, Role::read, "b");
    const std::size_t mask = call.add_all(masks, Role::read, "mask");
    const std::size_t out =
        call.add_all(destinations, masks.size() == 0 ? Role::written : Role::updated, "out");
    call.run([&](const Stream& stream, Frames all) {
        TransformOptions own = options;
        own.mask = mask != out ? std::optional{all[mask]} : std::nullopt;
        return b == mask ? clframe::transform(stream, all.first(b), all.subspan(out), own)
                         : clframe::transform(stream, all.first(b), all.subspan(b, mask - b),
                                              all.subspan(out), own);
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
    Call call{target};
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

void run_overlay(nb::handle target, nb::handle frame, const nb::list& pictures,
                 const nb::list& layers, const nb::dict& given) {
    const auto options = options_of<OverlayOptions>("overlay", given);
    std::vector<std::tuple<int, int, double, bool, std::optional<Color>>> places;
    for (const nb::handle layer : layers) {
        places.emplace_back(member_of<int>(layer, "x"), member_of<int>(layer, "y"),
                            member_of<double>(layer, "opacity"),
                            member_of<bool>(layer, "premultiplied"),
                            member_of<std::optional<Color>>(layer, "color"));
    }
    run_in_place(
        target, frame, pictures, [&](const Stream& stream, const Frame& own, Frames frames) {
            std::vector<Layer> listed;
            for (const Frame& picture : frames) {
                const auto& [x, y, opacity, premultiplied, color] = places.at(listed.size());
                listed.push_back({picture, x, y, opacity, premultiplied, color});
            }
            return overlay(stream, own, listed, options);
        });
}

/// An argument is bytes, or an operand that the kernel may also write.
void run_kernel(nb::handle target, const Handle<Kernel>& kernel,
                const std::array<std::size_t, 3>& items,
                const std::optional<std::array<std::size_t, 3>>& group, const nb::list& arguments) {
    Call call{target};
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
    bind_paired<ResizeOptions>(module, "resize", clframe::resize);
    bind_paired<ScaleOptions>(module, "scale", clframe::scale);
    bind_paired<ConvertOptions>(module, "convert", clframe::convert);
    bind_paired<BlurOptions>(module, "blur", clframe::blur);
    bind_paired<MirrorOptions>(module, "mirror", clframe::mirror);
    bind_paired<FlipOptions>(module, "flip", clframe::flip);
    bind_paired<RotateOptions>(module, "rotate", clframe::rotate);
    bind_paired(module, "copy", run_copy);
    bind_paired(module, "invert", run_invert);
    bind_paired(module, "fill", run_fill);
    bind_paired(module, "warp", run_warp);
    bind_paired(module, "remap", run_remap);
    bind_paired(module, "deinterlace", run_deinterlace);
    module.def("transfer", transfer);
    module.def("transform", run_transform);
    module.def("to_tensor", run_to_tensor);
    module.def("overlay", run_overlay);
    module.def("launch", run_kernel, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
    module.def("blur_rects", [](nb::handle target, nb::handle frame, nb::handle rects,
                                const nb::dict& given) {
        const auto options = options_of<BlurOptions>("blur_rects", given);
        const auto listed = value_of<std::vector<Rect>>(rects, "a rectangle");
        run_in_place(target, frame, {}, [&](const Stream& stream, const Frame& own, Frames) {
            return blur_rects(stream, own, listed, options);
        });
    });
    module.def("draw", [](nb::handle target, nb::handle frame, const nb::list& items,
                          const nb::dict& given) {
        options_of<NoOptions>("draw", given);
        std::vector<DrawItem> listed;
        for (const nb::handle item : items) {
            listed.push_back({member_of<Rect>(item, "rect"),
                              member_of<std::optional<Color>>(item, "color").value_or(Color{}),
                              member_of<int>(item, "thickness")});
        }
        run_in_place(target, frame, {}, [&](const Stream& stream, const Frame& own, Frames) {
            return draw(stream, own, listed);
        });
    });
}

} // namespace clframe::python
